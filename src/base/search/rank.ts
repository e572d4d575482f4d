import { setImmediate as nextTurnOfEventLoop } from "node:timers/promises";
import { head } from "../text/clip.js";
import { Bm25, type Postings, type Ranked } from "./bm25.js";

const MAX_TEXT_CHARACTERS = 100_000;
const SLICE_CHARACTERS = 2000;
const PAUSE_EVERY_MS = 5;

/** Ranks a list that has no index, as knowledge search would. Texts that match nothing are left out. */
export async function rankTexts(query: string, texts: readonly string[], limit: number): Promise<Ranked[]> {
  const { lengthOf, passageTerms, queryTerms } = await import("./terms.js");
  const wanted = Array.from(queryTerms(query), ([term, weight]) => {
    const postings: Postings<number[]> = { passages: [], counts: [] };
    return { term, weight, postings };
  });
  const lengths = new Uint32Array(texts.length);
  let pausedAt = performance.now();

  for (const [index, text] of texts.entries()) {
    for (const slice of slices(head(text, MAX_TEXT_CHARACTERS))) {
      const terms = passageTerms(slice);
      lengths[index] = (lengths[index] ?? 0) + lengthOf(terms);
      for (const { term, postings } of wanted) record(postings, index, terms.get(term));
      if (performance.now() - pausedAt > PAUSE_EVERY_MS) {
        await nextTurnOfEventLoop();
        pausedAt = performance.now();
      }
    }
  }

  const bm25 = new Bm25(lengths);
  for (const { weight, postings } of wanted) {
    bm25.addTerm(weight, {
      passages: Uint32Array.from(postings.passages),
      counts: Uint32Array.from(postings.counts),
    });
  }
  return bm25.best(limit);
}

/** Pieces small enough to analyse between two pauses, cut between words where there is a gap. */
function slices(text: string): string[] {
  const piece = `[^]{1,${SLICE_CHARACTERS}}(?:[\\s\\p{P}]|$)|[^]{1,${SLICE_CHARACTERS}}`;
  return text.match(new RegExp(piece, "gu")) ?? [];
}

function record({ passages, counts }: Postings<number[]>, index: number, count: number | undefined): void {
  if (count === undefined) return;
  if (passages.at(-1) === index) {
    counts.push((counts.pop() ?? 0) + count);
  } else {
    passages.push(index);
    counts.push(count);
  }
}
