import { head } from "../../base/text/clip.js";
import { estimateTokens, headTokens } from "../../models/tokens.js";
import { Ranker } from "../../search/rank.js";
import { giveWay } from "../../store/give-way.js";
import type { RememberedTurn } from "../../store/tables/history.js";
import { wordsOfRequest } from "../../turn/turn.js";
import { MAX_TEXT_LENGTH } from "./searched.js";

export interface Hit {
  position: number;
  /** The turn itself and its neighbours, oldest first. */
  turns: RememberedTurn[];
}

/** A text, and where in it the best match starts. */
interface Focused {
  text: string;
  focus: number;
}

interface Entry {
  turn: RememberedTurn;
  isMatch: boolean;
  said: Focused;
  answer: Focused;
}

/** For each text of a match. A neighbour's get half. */
const MOST_TOKENS = 1200;
const FEWEST_TOKENS = 80;
const CLAUSE = /[^。！？，；.!?,;\n]{1,30}\p{sc=Latin}{0,20}/gu;

/**
 * A line of JSON for each turn, and a paragraph for each hit, best first. To fit, long texts are shortened
 * around their match, and then the last hits go.
 */
export async function presentHits(
  hits: readonly Hit[],
  wordings: readonly string[],
  maxTokens: number,
): Promise<string> {
  const matches = new Set(hits.map(({ position }) => position));
  const shown = new Set<number>();
  const groups: Entry[][] = [];
  for (const { turns } of hits) {
    await giveWay();
    const fresh = turns.filter(({ position }) => !shown.has(position));
    for (const { position } of fresh) shown.add(position);
    const entries = fresh.map((turn) => ({
      turn,
      isMatch: matches.has(turn.position),
      said: focusOn(wordsOfRequest(turn.request), wordings),
      answer: focusOn(turn.reply?.text ?? "", wordings),
    }));
    if (entries.length > 0) groups.push(entries);
  }

  for (let tokens = MOST_TOKENS; ; ) {
    const text = groups.map((group) => group.map((entry) => lineOf(entry, tokens)).join("\n")).join("\n\n");
    if (estimateTokens(text) <= maxTokens || tokens < 1) return text;
    if (tokens <= FEWEST_TOKENS && groups.length > 1) groups.pop();
    else tokens *= 0.8;
  }
}

function lineOf({ turn: { request }, isMatch, said, answer }: Entry, tokens: number): string {
  const allowed = isMatch ? tokens : tokens / 2;
  return JSON.stringify({
    match: isMatch || undefined,
    speaker: request.member.name,
    id: request.member.id,
    date: request.localTime,
    said: excerpt(said, allowed),
    answer: excerpt(answer, allowed),
  });
}

function focusOn(whole: string, wordings: readonly string[]): Focused {
  const text = head(whole, MAX_TEXT_LENGTH);
  const clauses = [...text.matchAll(CLAUSE)];
  if (clauses.length < 2) return { text, focus: 0 };
  const ranker = new Ranker(wordings);
  for (const [clause] of clauses) ranker.add(clause);
  return { text, focus: clauses[ranker.best(wordings, 1)[0]?.index ?? 0]?.index ?? 0 };
}

/** What follows the focus gets most of the tokens, and what precedes it the rest. */
function excerpt({ text, focus }: Focused, tokens: number): string {
  const after = headTokens(text.slice(focus), tokens * 0.8);
  const before = tailTokens(text.slice(0, focus), tokens - estimateTokens(after));
  const start = focus - before.length;
  const kept = before + headTokens(text.slice(focus), tokens - estimateTokens(before));
  return `${start > 0 ? "…" : ""}${kept}${start + kept.length < text.length ? "…" : ""}`;
}

function tailTokens(text: string, tokens: number): string {
  let start = text.length;
  for (let left = tokens; start > 0 && left > 0; left -= estimateTokens(text.slice(start, start + 10))) {
    start = Math.max(0, start - 10);
  }
  return text.slice(start).replace(/^[\uDC00-\uDFFF]/, "");
}
