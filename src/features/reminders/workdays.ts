import { CHINA_WORKDAYS } from "../../base/time/repeat/rule.js";
import type { Bot } from "../../conversation/bot.js";
import type { Schedule } from "../../conversation/scheduler.js";
import type { Reminder } from "./reminder.js";
import { Reminders } from "./table.js";

/** Corrects the due dates of "china workdays" before any is acted on: at the start, and when the holidays change. */
export function followingHolidays(schedule: Schedule<Reminder>, bot: Bot): Schedule<Reminder> {
  let corrected: number | undefined;
  return {
    ...schedule,
    async due(now, known): Promise<Reminder[]> {
      const { edition } = bot.holidays;
      if (corrected !== edition) await correctDueDates(bot, now);
      corrected = edition;
      return schedule.due(now, known);
    },
  };
}

async function correctDueDates({ store, share, holidays, log }: Bot, now: number): Promise<void> {
  for await (const reminder of store.of(Reminders).withRepeat(CHINA_WORKDAYS, share)) {
    const { nextOccurrence } = await import("../../base/time/repeat/occurrences.js");
    // One that is overdue stays so, if its day is still worked.
    const dueAt = nextOccurrence(reminder, Math.min(now, reminder.dueAt - 1), holidays);
    if (dueAt === undefined || dueAt === reminder.dueAt) continue;
    if (await store.of(Reminders).changeTimes(reminder, { dueAt }))
      log.info({ reminder: reminder.id }, "corrected a due date by the holidays");
  }
}
