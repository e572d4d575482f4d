// Finding what staff have taught.
import { type Place, serverKey } from "../../base/place.js";
import { head } from "../../base/text/clip.js";
import { lines, paragraphs } from "../../base/text/markdown.js";
import { withinReach } from "../../conversation/access/reach.js";
import type { Sights } from "../../conversation/access/visibility.js";
import type { Bot } from "../../conversation/bot.js";
import type { ContextBlock } from "../../memory/context.js";
import { giveWay } from "../../store/give-way.js";
import type { Turn } from "../../turn/turn.js";
import { wordsOfQuestion } from "./question.js";
import type { HelpDesks } from "./state.js";
import type { Taught } from "./taught-table.js";

const MOST_FOUND = 3;
/** One that scores under this share of the best is about something else. */
const NEAR_BEST = 0.5;
const ANSWER_SEARCHED = 300;
const READ_AT_ONCE = 100;
const CHAT_TOKENS = 4000;

/** Those that may be used in a place and fit one of these wordings, the best first. */
export async function findTaught(
  state: HelpDesks,
  platform: Sights,
  place: Place,
  wordings: readonly string[],
): Promise<Taught[]> {
  const server = serverKey(place);
  const stored = server === undefined ? [] : await state.taughtIn(server);
  if (stored.length === 0) return [];
  const usable = await withinReach(platform, place, stored);
  const { Ranker } = await import("../../search/rank.js");
  const ranker = new Ranker(wordings);
  for (const [index, taught] of usable.entries()) {
    if ((index + 1) % READ_AT_ONCE === 0) await giveWay();
    ranker.add(lines([taught.question, ...taught.wordings, head(taught.answer, ANSWER_SEARCHED)]));
  }
  const ranked = ranker.best(wordings, MOST_FOUND, true);
  return ranked.flatMap(
    ({ index, score }) => (score >= NEAR_BEST * (ranked[0]?.score ?? 0) && usable[index]) || [],
  );
}

/** As the model reads it. */
export function describeTaught({ question, answer, updated_at }: Taught): string {
  return lines([
    `Staff answer, of ${new Date(updated_at).toISOString().slice(0, 10)}`,
    question && `Q: ${question}`,
    `A: ${answer}`,
  ]);
}

/** Whether any of these has been removed or corrected since it was read. */
export async function hasAnyGone(state: HelpDesks, place: Place, read: readonly Taught[]): Promise<boolean> {
  if (read.length === 0) return false;
  const stored = await state.taughtIn(serverKey(place) ?? "");
  if (stored === read) return false;
  const standing = new Set(stored.map(describeTaught));
  return read.some((taught) => !standing.has(describeTaught(taught)));
}

/** For an ordinary turn, since a taught answer holds in the whole server. */
export async function taughtContext(
  state: HelpDesks,
  { platform }: Bot,
  { request }: Turn,
): Promise<ContextBlock[]> {
  const found = await findTaught(state, platform, request.place, [wordsOfQuestion(request)]);
  const about = "staff's answers; one that fits outranks documents, and you say that it is the staff's";
  const isOutdated = (): Promise<boolean> => hasAnyGone(state, request.place, found);
  return [{ about, text: paragraphs(...found.map(describeTaught)), maxTokens: CHAT_TOKENS, isOutdated }];
}
