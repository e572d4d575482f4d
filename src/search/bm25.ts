import type { Ranked } from "./ranking.js";

// The textbook constants: how soon repeats stop counting, and how much length is held against a passage.
const K1 = 1.2;
const B = 0.75;

/** The passages that hold one term, and how often each does. */
export interface Postings<List = Uint32Array> {
  passages: List;
  counts: List;
}

/** Says which group each passage is in, and how many of one group are wanted. */
interface Quota {
  groups: Uint32Array;
  perGroup: number;
}

/** Scores passages against a query, a term at a time. A passage of length 0 does not exist. */
export class Bm25 {
  readonly #damping: Float32Array;
  readonly #scores: Float64Array;
  /** 1 for a passage that may be a result. */
  readonly #isMatch: Uint8Array;
  #passageCount: number;

  constructor(lengths: Uint32Array) {
    let total = 0;
    let count = 0;
    for (const length of lengths) {
      total += length;
      if (length > 0) count++;
    }
    this.#damping = new Float32Array(lengths).map((length) => K1 * (1 - B + (B * length * count) / total));
    this.#scores = new Float64Array(lengths.length);
    this.#isMatch = new Uint8Array(lengths.length);
    this.#passageCount = count;
  }

  /** @param makesMatch false for a term that only adds to the score of a passage that has another */
  addTerm(weight: number, { passages, counts }: Postings, makesMatch: boolean): void {
    const rarity = Math.log(1 + (this.#passageCount - passages.length + 0.5) / (passages.length + 0.5));
    const most = weight * rarity * (K1 + 1);
    const scores = this.#scores;
    const damping = this.#damping;
    for (let at = 0; at < passages.length; at++) {
      const passage = passages[at] ?? 0;
      const count = counts[at] ?? 0;
      scores[passage] = (scores[passage] ?? 0) + (most * count) / (count + (damping[passage] ?? 0));
      if (makesMatch) this.#isMatch[passage] = 1;
    }
  }

  /** Makes ready for another query, which may be over only so many of the passages. */
  clear(passageCount: number = this.#passageCount): void {
    this.#passageCount = passageCount;
    this.#isMatch.fill(0);
    this.#scores.fill(0);
  }

  /** The best passages that matched at all, best first. A tie goes to the earlier one. */
  best(limit: number, quota?: Quota): Ranked[] {
    const best: Ranked[] = [];
    let toBeat = 0;
    for (let index = 0; index < this.#scores.length; index++) {
      const score = this.#scores[index] ?? 0;
      if (score <= toBeat || !this.#isMatch[index]) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { index, score });
      const peers = quota ? best.filter((other) => quota.groups[other.index] === quota.groups[index]) : [];
      const surplus = quota && peers[quota.perGroup];
      if (surplus) best.splice(best.indexOf(surplus), 1);
      if (best.length > limit) best.pop();
      toBeat = best[limit - 1]?.score ?? 0;
    }
    return best;
  }
}
