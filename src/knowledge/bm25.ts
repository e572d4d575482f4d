// The textbook constants: how soon repeats stop counting, and how much length is held against a passage.
const K1 = 1.2;
const B = 0.75;

export interface Ranked {
  index: number;
  score: number;
}

/** The passages that hold one term, and how often each does. */
export interface Postings {
  passages: number[];
  counts: number[];
}

/** Scores passages against one query, a term at a time. A passage of length 0 does not exist. */
export class Bm25 {
  readonly #lengths: Uint32Array;
  readonly #scores: Float64Array;
  readonly #passageCount: number;
  readonly #meanLength: number;

  constructor(lengths: Uint32Array) {
    let total = 0;
    let count = 0;
    for (const length of lengths) {
      total += length;
      if (length > 0) count++;
    }
    this.#lengths = lengths;
    this.#scores = new Float64Array(lengths.length);
    this.#passageCount = count;
    this.#meanLength = total / count;
  }

  addTerm(weight: number, { passages, counts }: Postings): void {
    const rarity = Math.log(1 + (this.#passageCount - passages.length + 0.5) / (passages.length + 0.5));
    for (let at = 0; at < passages.length; at++) {
      const passage = passages[at] ?? 0;
      const count = counts[at] ?? 0;
      const damping = K1 * (1 - B + (B * (this.#lengths[passage] ?? 0)) / this.#meanLength);
      const gain = (weight * rarity * count * (K1 + 1)) / (count + damping);
      this.#scores[passage] = (this.#scores[passage] ?? 0) + gain;
    }
  }

  /** The best passages that matched at all, best first. A tie goes to the earlier one. */
  best(limit: number): Ranked[] {
    const best: Ranked[] = [];
    this.#scores.forEach((score, index) => {
      if (score <= (best[limit - 1]?.score ?? 0)) return;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { index, score });
      if (best.length > limit) best.pop();
    });
    return best;
  }
}
