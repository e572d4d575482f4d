// No cap is passed, and none refuses a member who is within it.
import type { Part, Violation } from "../part.js";
import { DAY, MINUTE, SECOND } from "../world/clock.js";
import type { World } from "../world/world.js";

/** By the providers' count, and by the host's days. Shares of translations and summaries count only in the total. */
function* checkBudgets({ journal, settings }: World): Generator<Violation> {
  const spent = new Map<string, number>();
  for (const { wallTime, asked, dollars } of [...journal.modelCalls, ...journal.searches]) {
    const member = asked[0] && journal.sourceOf(asked[0]).message.author.name;
    const budgets = [["TOTAL_DAILY_USD", "everyone"], ...(member ? [["USER_DAILY_USD", member]] : [])];
    for (const [setting = "", payer] of budgets) {
      const key = `${payer} on day ${Math.floor(wallTime / DAY)}`;
      const total = (spent.get(key) ?? 0) + dollars;
      spent.set(key, total);
      if (total > Number(settings[setting]))
        yield { kind: `${setting} was passed`, detail: `$${total} by ${key}` };
    }
  }
}

function* checkRate({ journal, settings, faults }: World): Generator<Violation> {
  const rate = Number(settings.USER_MESSAGES_PER_MINUTE);
  for (const { text, replyToId, at } of journal.attempts) {
    const refused = journal.messages.find(({ id }) => id === replyToId);
    if (!refused || !text.includes("You are writing faster")) continue;
    // One that the bot read from the history may have reached it at any time since it was written.
    const isRecent = ({ takenAt = at, at: writtenAt }: { takenAt?: number; at: number }) =>
      writtenAt < at && takenAt > at - MINUTE - SECOND;
    const others = journal.messages.filter((one) => one.author === refused.author && one !== refused);
    const hasRestarted =
      journal.exits.some((exit) => exit < at) || faults.during(0, at, "database").length > 0;
    if (
      others.filter(
        ({ id, versions, at: writtenAt }) =>
          versions.some(isRecent) ||
          // A post that was opened just before its help desk is answered when the history is next read.
          journal.posts.some((post) => post.replyToId === id && post.at < at && post.at > at - MINUTE) ||
          (hasRestarted && writtenAt > at - 5 * MINUTE && writtenAt < at),
      ).length < rate
    )
      yield { kind: "a member within their rate was refused", detail: refused.id };
  }

  // A request that is answered apart from the others is one that counts.
  const begun = new Map<string, number[]>();
  const seen = new Set<string>();
  for (const { asked } of journal.modelCalls) {
    const last = asked.at(-1);
    if (!last?.startsWith("say") || asked.some((marker) => seen.has(marker))) continue;
    for (const marker of asked) seen.add(marker);
    const { message, version } = journal.sourceOf(last);
    const { takenAt = Infinity } = version;
    // A backlog says nothing of a member's rate, and a clock that jumps cannot measure a minute.
    if (
      takenAt - version.at > SECOND ||
      message.wasReadBack ||
      faults.during(takenAt - MINUTE, takenAt, "clock").length > 0
    )
      continue;
    const times = [...(begun.get(message.author.id) ?? []), takenAt];
    begun.set(message.author.id, times);
    if (times.filter((time) => time <= takenAt && time > takenAt - MINUTE + 10 * SECOND).length > rate)
      yield { kind: "USER_MESSAGES_PER_MINUTE was passed", detail: message.id };
  }
}

export const caps: Part = {
  *check({ world }) {
    yield* checkBudgets(world);
    yield* checkRate(world);
    const most = Math.max(0, ...world.journal.modelCalls.map(({ running }) => running));
    if (most > Number(world.settings.MODEL_CONCURRENCY))
      yield { kind: "MODEL_CONCURRENCY was passed", detail: `${most} calls at once` };
  },
};
