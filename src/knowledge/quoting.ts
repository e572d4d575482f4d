// How found passages are shown to the model, and taken from it again when they are gone.
import { basename } from "node:path/posix";
import { type Exchange, exchangesOf, type PassageRef, type Step } from "../agent/step.js";
import type { Place } from "../base/place.js";
import { clip, oneLine } from "../base/text/clip.js";
import { lines, paragraphs } from "../base/text/markdown.js";
import type { SearchResult } from "./indexing/searcher.js";
import { digestOf } from "./indexing/segment.js";
import type { Knowledge, Search } from "./knowledge.js";

export const SEARCH_TOOL = "search_knowledge";

const NOTHING_FOUND = "No passage matches. Try other words, or the other language (Chinese or English).";
const BY_MEANING_ALONE =
  "No passage has these words. The following are the nearest in meaning, and may be unrelated.";
const STILL_INDEXING = "Some documents are still being indexed, so these results may be incomplete.";
const GONE = "(These documents have since changed. Search again.)";
const MAX_TITLE_LENGTH = 100;
const PASSAGE_HEAD = /(?:^|\n\n)\[\d\] File: .*\n(?:Link: .*\n)?/;

/** @param headOf the line above a passage */
export function describeSearch(
  { results, isWhole }: Search,
  headOf: (result: SearchResult, rank: number) => string,
): string {
  const isByMeaning = results.length > 0 && results.every(({ wordShare }) => wordShare === 0);
  return paragraphs(
    !isWhole && STILL_INDEXING,
    results.length === 0 && NOTHING_FOUND,
    isByMeaning && BY_MEANING_ALONE,
    ...results.map((result, rank) => lines([headOf(result, rank), result.text])),
  );
}

export function refOf({ digest, file, title = basename(file), section, link }: SearchResult): PassageRef {
  return { digest, title: clip(oneLine(section ? `${title} › ${section}` : title), MAX_TITLE_LENGTH), link };
}

function digestsIn({ call, result }: Exchange): number[] {
  if (result?.passages) return result.passages.flatMap(({ digest }) => digest ?? []);
  // Turns stored before version 0.2 have only the text.
  if (call.name !== SEARCH_TOOL || !result || result.isError) return [];
  return result.content.split(PASSAGE_HEAD).slice(1).map(digestOf);
}

/** The steps without the results that quote what this place may no longer draw on. The same array if there are none. */
export function withoutGonePassages(
  knowledge: Knowledge,
  place: Place,
  steps: readonly Step[],
): readonly Step[] {
  const isGone = (exchange: Exchange): boolean =>
    digestsIn(exchange).some((digest) => !knowledge.holds(place, digest));
  const gone = new Set<unknown>(
    steps
      .flatMap(exchangesOf)
      .filter(isGone)
      .map(({ result }) => result),
  );
  return gone.size === 0 ? steps : withResultsEmptied(steps, gone);
}

/** The steps with a note in place of these results, which tells the model to search again. */
export function withResultsEmptied(steps: readonly Step[], gone: ReadonlySet<unknown>): Step[] {
  return steps.map((step) => ({
    ...step,
    results: step.results.map((result) =>
      typeof result === "object" && gone.has(result) ? { ...result, content: GONE, passages: [] } : result,
    ),
  }));
}
