import { memberKey } from "../base/place.js";
import { MINUTE } from "../base/time/clock.js";
import type { Tables } from "../store/store.js";
import type { Refusal, Turn } from "../turn/turn.js";
import type { Bot } from "./bot.js";

export type Admission = "accepted" | "duplicate" | Refusal;

export interface Arrival {
  refusal?: Refusal | undefined;
  /** What was sent while the bot was away arrives all at once, which says nothing of the member's rate. */
  isBacklog?: boolean;
}

/** Counts a request against its member's rate and stores it. A refused one is stored without text. */
export async function record(bot: Bot, turn: Turn, { refusal, isBacklog }: Arrival = {}): Promise<Admission> {
  const { place, member, text } = turn.request;
  const key = memberKey(place, member);
  const rate =
    isBacklog || bot.access.isOperator(place, member) ? Infinity : bot.config.USER_MESSAGES_PER_MINUTE;
  const hasBlockedWords = bot.censor(text) !== text;
  const insert = async ({ turns }: Tables): Promise<Admission> => {
    const tooFast = rate < Infinity && (await turns.countAccepted(key, bot.now() - MINUTE)) >= rate;
    const ending = refusal ?? (tooFast ? "rate_limited" : hasBlockedWords ? "blocked_words" : undefined);
    const isNew =
      ending || bot.kindOf(turn).keeps === "nothing"
        ? await turns.insert({ ...turn, status: ending ? "dropped" : "delivered", ending }, undefined)
        : await turns.insert(turn, bot.owner);
    return isNew ? (ending ?? "accepted") : "duplicate";
  };
  // With nothing to count, it is one statement.
  const verdict = await (rate < Infinity
    ? bot.store.transaction(insert, { member: key })
    : insert(bot.store));
  if (verdict !== "accepted" && verdict !== "duplicate")
    bot.activity.emit("turn", { ...turn, ending: verdict }, 0);
  return verdict;
}
