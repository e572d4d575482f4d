import { z } from "zod";
import { defineTool } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import type { Place } from "../../base/place.js";
import { memberKey } from "../../base/place.js";
import { wellFormed } from "../../base/text/clip.js";
import { code } from "../../base/text/markdown.js";
import { hasSpoiler, hidden } from "../../base/text/marks.js";
import { shortId } from "../../base/text/short-id.js";
import { HOUR } from "../../base/time/clock.js";
import { repeatSchema } from "../../base/time/repeat/rule.js";
import type { Bot } from "../../conversation/bot.js";
import type { PlacedTool } from "../../conversation/feature.js";
import type { Tables } from "../../store/store.js";
import { lineForModel, scheduleLine } from "./describe.js";
import { JOBS } from "./job-texts.js";
import { isJob, type Job, type Reminder } from "./reminder.js";
import { requireRight } from "./rights.js";
import { Reminders } from "./table.js";

const MAX_JOBS = { perMember: 5, perServer: 20 };
const MAX_GOAL_LENGTH = 1000;
const MAX_LINKS = 10;
const MODERATORS_ONLY =
  "Not scheduled: in a shared channel only moderators may. The member can ask one, or set a reminder.";
const ONLY_THIS_CHAT =
  "Not scheduled: a job can read only this chat. A manager can set up a summary of other channels with /digest.";

export function scheduleJobTool(bot: Bot): PlacedTool {
  const { store, platform, hooks } = bot;
  const tool = defineTool({
    name: "schedule_job",
    description:
      "Have yourself run later with your tools, once or at most hourly, and post the result in this chat: a daily " +
      "forecast, a status check. For a fixed text use set_reminder. Jobs are listed and cancelled as reminders are.",
    input: z.object({
      goal: z
        .string()
        .trim()
        .min(1)
        .max(MAX_GOAL_LENGTH)
        .describe(
          "What to do on each run, in their language, without the schedule. It must make sense alone.",
        ),
      run_at_iso: z.string().describe("As set_reminder's time."),
      repeat: repeatSchema.describe("As set_reminder's.").nullish(),
      reads_other_channels: z
        .boolean()
        .describe("Whether the goal needs messages from outside this chat.")
        .nullish(),
    }),
    recovery: "keyed",
    async run(
      { goal, run_at_iso, repeat, reads_other_channels },
      { place, member, locale, timeZone, effectId, turnId = "", signal },
    ) {
      // The id follows from the call, so a call that runs again after a crash finds its own job.
      const id = shortId(effectId, 6);
      const asked = (await store.turns.get(turnId))?.request.text ?? "";
      // The model's word decides, as a goal may name a channel that it does not read.
      if (reads_other_channels ?? (await namesOtherChannel(bot, goal, place)))
        return { content: ONLY_THIS_CHAT, display: JOBS[locale].onlyThisChat };
      const create = async (): Promise<Job> => {
        await requireRight(bot, place, member, MODERATORS_ONLY);
        if (hooks.censor(goal) !== goal)
          throw new ToolError("Not scheduled: the goal holds a word that is blocked here.");
        const { planSchedule } = await import("./schedule.js");
        const plan = planSchedule({ iso: run_at_iso, repeat, timeZone }, bot);
        const links = linksIn(asked);
        const job = {
          ...plan,
          id,
          text: wellFormed(goal),
          place,
          member,
          locale,
          job: { links, failures: 0 },
        };
        await checkFrequency(bot, job);
        await store.transaction(async (tables) => {
          // After `/forget`, nothing may be left behind.
          signal.throwIfAborted();
          await checkRoom(tables, job);
          await tables.of(Reminders).insert(job);
        });
        return job;
      };
      const job = (await store.of(Reminders).find(memberKey(place, member), id)) ?? (await create());
      // The whole goal, and hidden only on the member's word, so that a page cannot slip in an instruction unseen.
      const whole = code(job.text, MAX_GOAL_LENGTH);
      const shown = hasSpoiler(asked) ? hidden(whole) : whole;
      const receipt = {
        content: `Job scheduled: ${lineForModel(job)}`,
        display: JOBS[locale].set(shown, scheduleLine(job, platform, locale)),
      };
      return (await import("./notes.js")).withNotes(receipt, job, run_at_iso, bot);
    },
  });
  return { ...tool, needsMember: true };
}

async function namesOtherChannel({ platform }: Bot, goal: string, here: Place): Promise<boolean> {
  const named = (await platform.channelsNamedIn?.(goal, here)) ?? [];
  return named.some(({ place }) => place.channel !== here.channel);
}

/** Only what a member wrote may be fetched, and a job outlives the turn in which they wrote it. */
function linksIn(text: string): string[] {
  return (text.match(/(https?:\/\/|www\.)\S{1,2000}/gi) ?? []).slice(0, MAX_LINKS).map(wellFormed);
}

async function checkFrequency({ holidays }: Bot, job: Reminder): Promise<void> {
  const { firstGaps } = await import("../../base/time/repeat/occurrences.js");
  if (firstGaps(job, job.dueAt, holidays).some((gap) => gap < HOUR))
    throw new ToolError("Not scheduled: a job cannot run more often than once an hour.");
}

async function checkRoom(tables: Tables, { place, member }: Job): Promise<void> {
  const reminders = tables.of(Reminders);
  const { perMember, perServer } = MAX_JOBS;
  if ((await reminders.pending(memberKey(place, member))).filter(isJob).length >= perMember)
    throw new ToolError(`The member already has ${perMember} jobs, the limit. They must cancel one first.`);
  if (place.server !== undefined && (await reminders.countJobsInServer(place)) >= perServer)
    throw new ToolError(`This server already has ${perServer} jobs, the limit. "/reminders all" lists them.`);
}
