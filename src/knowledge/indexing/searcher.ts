import { closeSync, openSync } from "node:fs";
import { Bm25, type Postings } from "../../search/bm25.js";
import { fuseByRank, fuseWordings, type Ranked, spread } from "../../search/ranking.js";
import { queryTerms } from "../../search/terms.js";
import { bucketOf, COUNT_BITS, hashOf, MAX_COUNT, type Passage, readPassage, readRange } from "./segment.js";

/** How deep each ranking goes before they are joined. */
export const CANDIDATES = 40;

export interface SearchResult extends Passage {
  score: number;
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

interface OpenSegment extends SegmentView {
  descriptor: number;
  /** Its first passage's number in the whole index. */
  base: number;
}

/** Searches one state of the index. It holds the files open, so another process may delete them meanwhile. */
export class Searcher {
  /** Changes with the passages' texts. */
  readonly fingerprint: number;
  readonly #segments: OpenSegment[] = [];
  readonly #bm25: Bm25;
  readonly #digests: Float64Array;
  readonly #files: Uint32Array;
  // Reused, because a query over a large index would otherwise leave megabytes of garbage.
  readonly #found: Postings;
  #scratch = new Uint32Array(2 ** 14);

  constructor(views: readonly SegmentView[]) {
    const lengths = new Uint32Array(views.reduce((sum, view) => sum + view.lengths.length, 0));
    this.#digests = new Float64Array(lengths.length);
    this.#files = new Uint32Array(lengths.length);
    let base = 0;
    try {
      for (const view of views) {
        this.#segments.push({ ...view, descriptor: openSync(view.path, "r"), base });
        lengths.set(view.lengths, base);
        this.#digests.set(view.digests, base);
        this.#files.set(view.files, base);
        base += view.lengths.length;
      }
    } catch (error) {
      this.close();
      throw error;
    }
    this.fingerprint = this.#digests.reduce((sum, digest) => (sum + digest) % 2 ** 52, 0);
    this.#bm25 = new Bm25(lengths);
    this.#found = { passages: new Uint32Array(base), counts: new Uint32Array(base) };
  }

  /** `wordings` ask for the same thing. `byMeaning` ranks digests. */
  search(wordings: readonly string[], limit: number, byMeaning: readonly Ranked[] = []): SearchResult[] {
    const byWords = fuseWordings(wordings.map((wording) => this.#rank(wording, limit)));
    const near = byMeaning
      .map(({ index: digest, score }) => ({ index: this.#digests.indexOf(digest), score }))
      .filter(({ index }) => index >= 0);
    const ranking = near.length > 0 ? fuseByRank([byWords, near]) : byWords;
    return spread(ranking, (index) => this.#files[index])
      .slice(0, limit)
      .flatMap(({ index, score }) => {
        const passage = this.#passageAt(index);
        return passage ? [{ ...passage, score }] : [];
      });
  }

  digests(): Set<number> {
    return new Set(this.#digests.filter((digest) => digest !== 0));
  }

  textOf(digest: number): string | undefined {
    return this.#passageAt(this.#digests.indexOf(digest))?.text;
  }

  close(): void {
    for (const { descriptor } of this.#segments.splice(0)) closeSync(descriptor);
  }

  #rank(query: string, perFile: number): Ranked[] {
    const bm25 = this.#bm25;
    bm25.clear();
    for (const [term, weight] of queryTerms(query)) bm25.addTerm(weight, this.#postingsOf(hashOf(term)));
    return bm25.best(Math.max(CANDIDATES, perFile), { groups: this.#files, perGroup: perFile });
  }

  #passageAt(index: number): Passage | undefined {
    const segment = this.#segments.findLast(({ base }) => base <= index);
    return segment && readPassage(segment.descriptor, segment.passageOffsets, index - segment.base);
  }

  #postingsOf(hash: number): Postings {
    const { passages, counts } = this.#found;
    let size = 0;
    for (const segment of this.#segments) {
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
