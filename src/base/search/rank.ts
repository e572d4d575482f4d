import { Bm25, type Postings } from "./bm25.js";
import { fuseWordings, type Ranked } from "./ranking.js";
import { queryTerms, type Terms, termFinder } from "./terms.js";

/** Ranks texts that have no index. It takes them one at a time, and keeps only the queries' terms of each. */
export class Ranker {
  readonly #queries: Terms[];
  readonly #postings = new Map<string, Postings<number[]>>();
  readonly #lengths: number[] = [];
  readonly #find: (text: string) => Terms;

  /** `wordings` ask for the same thing, as a query and its translation do. */
  constructor(wordings: readonly string[]) {
    this.#queries = wordings.map(queryTerms);
    const wanted = new Set(this.#queries.flatMap((terms) => [...terms.keys()]));
    for (const term of wanted) this.#postings.set(term, { passages: [], counts: [] });
    this.#find = termFinder(wanted);
  }

  add(text: string): void {
    for (const [term, count] of this.#find(text)) {
      const postings = this.#postings.get(term);
      postings?.passages.push(this.#lengths.length);
      postings?.counts.push(count);
    }
    // In either language, a text has about as many terms as bytes.
    this.#lengths.push(Buffer.byteLength(text));
  }

  /** Texts are numbered in the order of adding. Those that match nothing are left out. */
  best(limit: number): Ranked[] {
    const bm25 = new Bm25(Uint32Array.from(this.#lengths));
    const rankings = this.#queries.map((terms) => {
      bm25.clear();
      for (const [term, weight] of terms) {
        const { passages = [], counts = [] } = this.#postings.get(term) ?? {};
        bm25.addTerm(weight, { passages: Uint32Array.from(passages), counts: Uint32Array.from(counts) });
      }
      return bm25.best(limit);
    });
    return fuseWordings(rankings).slice(0, limit);
  }
}
