import { closeSync, openSync } from "node:fs";
import { Bm25, type Postings } from "../../search/bm25.js";
import { fuseByRank, fuseWordings, type Ranked, spread } from "../../search/ranking.js";
import { queryTerms, requiredTerms } from "../../search/terms.js";
import { bucketOf, COUNT_BITS, hashOf, MAX_COUNT, type Passage, readPassage, readRange } from "./segment.js";

/** How deep each ranking goes before they are joined. */
const CANDIDATES = 40;

export interface SearchResult extends Passage {
  score: number;
  /** The id of its source. */
  source: string;
  digest: number;
  /** Its score by words as a share of the best passage's. 0 if only its meaning is near, which some passage's always is. */
  wordShare: number;
}

/** What searching keeps in memory about a segment. Postings and text stay on disk. */
export interface SegmentView {
  path: string;
  bucketOffsets: Uint32Array;
  passageOffsets: Uint32Array;
  /** 0 for a passage whose file has changed or gone. */
  lengths: Uint32Array;
  /** 0 for those too. */
  digests: Float64Array;
  /** The hash of each passage's file name. */
  files: Uint32Array;
}

/** Its file is held open, so another process may delete it meanwhile. */
export interface OpenSegment extends SegmentView {
  source: string;
  descriptor: number;
  passageCount: number;
}

interface PlacedSegment extends OpenSegment {
  /** Its first passage's number in the whole index. */
  base: number;
}

export function openSegments(source: string, views: readonly SegmentView[]): OpenSegment[] {
  const open: OpenSegment[] = [];
  try {
    for (const view of views) {
      const passageCount = view.lengths.filter(Boolean).length;
      open.push({ ...view, source, passageCount, descriptor: openSync(view.path, "r") });
    }
  } catch (error) {
    closeSegments(open);
    throw error;
  }
  return open;
}

export function closeSegments(segments: readonly OpenSegment[]): void {
  for (const { descriptor } of segments) closeSync(descriptor);
}

/** Searches one state of the index. A search reads nothing of the sources that it is not given. */
export class Searcher {
  /** Changes with the passages' texts. */
  readonly fingerprint: number;
  readonly #segments: PlacedSegment[] = [];
  readonly #bm25: Bm25;
  readonly #files: Uint32Array;
  // Reused, because a query over a large index would otherwise leave megabytes of garbage.
  readonly #found: Postings;
  #scratch = new Uint32Array(2 ** 14);

  constructor(segments: readonly OpenSegment[]) {
    const lengths = new Uint32Array(segments.reduce((sum, segment) => sum + segment.lengths.length, 0));
    this.#files = new Uint32Array(lengths.length);
    this.fingerprint = fingerprintOf(segments);
    let base = 0;
    for (const segment of segments) {
      this.#segments.push({ ...segment, base });
      lengths.set(segment.lengths, base);
      this.#files.set(segment.files, base);
      base += segment.lengths.length;
    }
    this.#bm25 = new Bm25(lengths);
    this.#found = { passages: new Uint32Array(base), counts: new Uint32Array(base) };
  }

  /** `wordings` ask for the same thing. `byMeaning` ranks digests. */
  search(
    sources: ReadonlySet<string>,
    wordings: readonly string[],
    limit: number,
    byMeaning: readonly Ranked[] = [],
  ): SearchResult[] {
    const segments = this.#segmentsOf(sources);
    const byWords = fuseWordings(wordings.map((wording) => this.#rank(segments, wording, limit)));
    const near: Ranked[] = [];
    for (const { index: digest, score } of byMeaning) {
      const index = near.length < CANDIDATES ? indexOf(segments, digest) : -1;
      if (index >= 0) near.push({ index, score });
    }
    const ranking = near.length > 0 ? fuseByRank([byWords, near]) : byWords;
    const results = new Map<number, SearchResult>();
    for (const { index, score } of spread(ranking, (one) => this.#files[one])) {
      if (results.size === limit) break;
      const passage = this.#passageAt(index);
      const wordScore = byWords.find((other) => other.index === index)?.score;
      const wordShare = (wordScore ?? 0) / (byWords[0]?.score ?? 1);
      // A page that two sources hold would take two places.
      if (passage && !results.has(passage.digest))
        results.set(passage.digest, { ...passage, score, wordShare });
    }
    return [...results.values()];
  }

  has(sources: ReadonlySet<string>, digest: number): boolean {
    return indexOf(this.#segmentsOf(sources), digest) >= 0;
  }

  digests(): Set<number> {
    return new Set(this.#segments.flatMap(({ digests }) => [...digests.filter(Boolean)]));
  }

  textOf(digest: number): string | undefined {
    return this.#passageAt(indexOf(this.#segments, digest))?.text;
  }

  #segmentsOf(sources: ReadonlySet<string>): PlacedSegment[] {
    return this.#segments.filter(({ source }) => sources.has(source));
  }

  #rank(segments: readonly PlacedSegment[], query: string, perFile: number): Ranked[] {
    const bm25 = this.#bm25;
    bm25.clear(segments.reduce((sum, { passageCount }) => sum + passageCount, 0));
    const terms = queryTerms(query);
    const required = requiredTerms(terms);
    for (const [term, weight] of terms)
      bm25.addTerm(weight, this.#postingsOf(segments, hashOf(term)), required.has(term));
    return bm25.best(Math.max(CANDIDATES, perFile), { groups: this.#files, perGroup: perFile });
  }

  #passageAt(index: number): Omit<SearchResult, "score" | "wordShare"> | undefined {
    const segment = this.#segments.findLast(({ base }) => base <= index);
    if (!segment) return undefined;
    const { descriptor, passageOffsets, base, source, digests } = segment;
    return {
      ...readPassage(descriptor, passageOffsets, index - base),
      source,
      digest: digests[index - base] ?? 0,
    };
  }

  #postingsOf(segments: readonly PlacedSegment[], hash: number): Postings {
    const { passages, counts } = this.#found;
    let size = 0;
    for (const segment of segments) {
      const { base, lengths } = segment;
      const words = this.#readBucket(segment, bucketOf(hash));
      for (let at = 0; at < words.length; at += 2) {
        if (words[at + 1] !== hash) continue;
        const packed = words[at] ?? 0;
        const passage = packed >>> COUNT_BITS;
        if (lengths[passage] === 0) continue;
        passages[size] = base + passage;
        counts[size++] = packed & MAX_COUNT;
      }
    }
    return { passages: passages.subarray(0, size), counts: counts.subarray(0, size) };
  }

  #readBucket({ descriptor, bucketOffsets }: OpenSegment, bucket: number): Uint32Array {
    const start = bucketOffsets[bucket] ?? 0;
    const end = bucketOffsets[bucket + 1] ?? 0;
    const wordCount = (end - start) / Uint32Array.BYTES_PER_ELEMENT;
    if (wordCount > this.#scratch.length) this.#scratch = new Uint32Array(wordCount);
    readRange(descriptor, start, end, Buffer.from(this.#scratch.buffer));
    return this.#scratch.subarray(0, wordCount);
  }
}

export function fingerprintOf(segments: readonly SegmentView[]): number {
  return segments.reduce(
    (start, { digests }) => digests.reduce((sum, one) => (sum + one) % 2 ** 52, start),
    0,
  );
}

/** The number of the passage with this digest, or -1. */
function indexOf(segments: readonly PlacedSegment[], digest: number): number {
  for (const { digests, base } of segments) {
    const at = digests.indexOf(digest);
    if (at >= 0) return base + at;
  }
  return -1;
}
