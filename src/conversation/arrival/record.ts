import { memberKey } from "../../base/place.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { PlaceNames } from "../../platforms/message.js";
import type { Tables } from "../../store/store.js";
import { sourcesOfQuotes } from "../../turn/quotes.js";
import type { Refusal, Turn } from "../../turn/turn.js";
import type { Bot } from "../bot.js";

export type Admission = "accepted" | "duplicate" | Refusal;

export interface Arrival {
  refusal?: Refusal | undefined;
  /** What was sent while the bot was away arrives all at once, which says nothing of the member's rate. */
  isBacklog?: boolean;
  /** It only adds to a request that has been counted, and causes no further work. */
  isFree?: boolean;
  /** What its place is called, which is stored for the dashboard. */
  names?: PlaceNames | undefined;
  /** Claims an earlier turn's request, in the same transaction. If that fails, this one is a "duplicate". */
  takeOver?(tables: Tables): Promise<boolean>;
}

/** Counts a request against its member's rate and stores it. A refused one is stored without text. */
export async function record(bot: Bot, turn: Turn, arrival: Arrival = {}): Promise<Admission> {
  const { refusal, isBacklog, isFree, takeOver } = arrival;
  const { place, member, text } = turn.request;
  const key = memberKey(place, member);
  const rate =
    isBacklog || isFree || bot.access.isOperator(place, member)
      ? Infinity
      : bot.config.USER_MESSAGES_PER_MINUTE;
  const hasBlockedWords = bot.hooks.censor(text) !== text;
  const sources = sourcesOfQuotes(turn);
  const insert = async (tables: Tables): Promise<Admission> => {
    const { turns } = tables;
    // Another shard's clock may be a little ahead.
    const [since, until] = [bot.now() - MINUTE, bot.now() + 5 * SECOND];
    const tooFast =
      rate < Infinity && (await turns.countAccepted(key, since, until, bot.hooks.unratedKinds())) >= rate;
    const ending = refusal ?? (tooFast ? "rate_limited" : hasBlockedWords ? "blocked_words" : undefined);
    if (takeOver && !ending && ((await turns.has(turn.id)) || !(await takeOver(tables)))) return "duplicate";
    const keepsText = !ending && bot.hooks.kindOf(turn).keeps !== "nothing";
    const isNew = keepsText
      ? await turns.insert(turn, bot.owner)
      : await turns.insert({ ...turn, status: ending ? "dropped" : "delivered", ending }, undefined);
    if (isNew && keepsText) await tables.recentContexts.insert(turn, sources);
    return isNew ? (ending ?? "accepted") : "duplicate";
  };
  const verdict = await bot.store.transaction(insert, takeOver ? undefined : { member: key });
  if (verdict !== "accepted" && verdict !== "duplicate")
    bot.activity.emit("turn", { ...turn, ending: verdict }, 0);
  return verdict;
}
