import { isBudgetFault } from "../../agent/outcome.js";
import { conversationKey, memberKey } from "../../base/place.js";
import { preview } from "../../base/text/markdown.js";
import { MINUTE } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import { chat } from "../../conversation/chat/answer.js";
import type { Kind } from "../../conversation/run/kind.js";
import type { Request, Result } from "../../turn/turn.js";
import { JOBS } from "./job-texts.js";
import { Reminders } from "./table.js";

const LATE_AFTER_MS = 5 * MINUTE;

/** One run of a job: a chat turn that nobody waits for, of which the conversation remembers the result. */
export const jobKind: Kind = {
  name: "job",
  isUnattended: true,
  keeps: "result",
  async run(work): Promise<Result> {
    const { bot, journal } = work;
    const { request, createdAt } = journal.turn;
    const result = await chat.run(work);
    if (result.ending === "silent" || !request.schedule) return result;
    if (isBudgetFault(result.ending) && !result.text && (await knowsOfBudget(bot, request)))
      return { ...result, needsNoNotice: true };
    const { id, dueAt } = request.schedule;
    const texts = JOBS[request.locale];
    const signature = texts.signature(preview(request.text, 40), id);
    const late = createdAt - dueAt > LATE_AFTER_MS ? [texts.late] : [];
    return { ...result, notices: [signature, ...late, ...result.notices] };
  },
};

/** Repeating jobs tell a member once a day in each conversation. A single job has no other chance to. */
async function knowsOfBudget(
  { store, refusals, now }: Bot,
  { place, member, schedule }: Request,
): Promise<boolean> {
  const pending = await store.of(Reminders).pending(memberKey(place, member));
  const here = pending.filter((other) => other.place.channel === place.channel);
  if (!here.find(({ id }) => id === schedule?.id)?.repeat) return false;
  if (here.some(({ job }) => (job?.budgetToldUntil ?? 0) > now())) return true;
  // Jobs that fall due together run before the first one's ending is recorded.
  return !refusals.minutely.allows(`job_budget:${conversationKey(place)}:${member.id}`);
}
