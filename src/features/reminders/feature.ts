import { conversationKey, memberKey } from "../../base/place.js";
import { DAY } from "../../base/time/clock.js";
import { isoTime } from "../../base/time/iso.js";
import type { Bot } from "../../conversation/bot.js";
import type { Feature } from "../../conversation/feature.js";
import { runSchedule, type Schedule } from "../../conversation/scheduler.js";
import { remindersCommand } from "./command.js";
import { watchHolidays } from "./holiday-alert.js";
import { jobKind } from "./job-kind.js";
import { advanceJob, eraseRuns } from "./job-runs.js";
import { scheduleJobTool } from "./job-tool.js";
import { moveRemindersTool, offerToMove } from "./move.js";
import { isJob, type Reminder } from "./reminder.js";
import { sendReminder } from "./send.js";
import { justSent } from "./snooze.js";
import { Reminders } from "./table.js";
import { cancelReminderTool, listRemindersTool, setReminderTool } from "./tools.js";
import { correctDueDates } from "./workdays.js";

/** This share's reminders and jobs. */
function scheduleOf(bot: Bot): Schedule<Reminder> {
  const onDamaged = (reminder: string): void => bot.log.error({ reminder }, "a reminder is damaged");
  return {
    name: "reminder",
    due: (now, known) => bot.store.of(Reminders).due(bot.share, now, known, onDamaged),
    followHolidays: () => correctDueDates(bot),
    idOf: ({ place, member, id }) => `${memberKey(place, member)}:${id}`,
    act: (entry, occurrence) =>
      isJob(entry) ? advanceJob(bot, entry, occurrence) : sendReminder(bot, entry, occurrence),
  };
}

function exported({ id, text, place, dueAt, repeat, timeZone, job }: Reminder): object {
  const kind = job ? "job" : "reminder";
  return {
    id,
    kind,
    text,
    conversation: conversationKey(place),
    dueAt: isoTime(dueAt),
    repeat,
    timeZone,
    links: job?.links,
  };
}

export const reminders: Feature = {
  name: "reminders",
  commands: [remindersCommand],
  data: {
    async erase(erasure, tables): Promise<boolean> {
      if (erasure.kind !== "member") return false;
      await eraseRuns(erasure.member, tables);
      return tables.of(Reminders).deleteAllOf(erasure.member);
    },
    export: async (member, tables) => ({
      reminders: (await tables.of(Reminders).pending(member)).map(exported),
      endedReminders: (await tables.of(Reminders).ended(member)).map(exported),
    }),
    move: (from, to, tables) => tables.of(Reminders).move(from, to),
    tidy: ({ store, now }) => store.of(Reminders).deleteEnded(now() - DAY),
  },
  open: (services) => ({
    kinds: [jobKind],
    tools: (bot) => [
      setReminderTool(bot),
      scheduleJobTool(bot),
      { ...moveRemindersTool(bot), needsMember: true },
      listRemindersTool(bot.store),
      cancelReminderTool(bot.store, bot.platform),
    ],
    serve(bot, on): void {
      on("ready", () => runSchedule(scheduleOf(bot), bot, bot.stopping));
      on("context", (turn) => justSent(bot, turn));
      on("zoneSet", (asker) => offerToMove(bot, asker));
    },
    watch: (_platforms, signal) => watchHolidays(services, signal),
  }),
};
