import { Bm25, type Postings } from "./bm25.js";
import { fuseWordings, type Ranked } from "./ranking.js";
import { queryTerms, requiredTerms, type Terms, termFinder } from "./terms.js";

/** Ranks texts that have no index. It takes them one at a time, and keeps only the queries' terms of each. */
export class Ranker {
  readonly #postings = new Map<string, Postings<number[]>>();
  readonly #lengths: number[] = [];
  readonly #find: (text: string) => Terms;

  /** Takes every query that it will be asked. */
  constructor(queries: readonly string[]) {
    const wanted = new Set(queries.flatMap((query) => [...queryTerms(query).keys()]));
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

  /**
   * `wordings` ask for the same thing, as a query and its translation do. Texts are numbered in the order of
   * adding, and those that match nothing are left out.
   * @param isStrict leaves out a text that has none of a wording's `requiredTerms`
   */
  best(wordings: readonly string[], limit: number, isStrict = false): Ranked[] {
    const bm25 = new Bm25(Uint32Array.from(this.#lengths));
    const rankings = wordings.map((wording) => {
      bm25.clear();
      const terms = queryTerms(wording);
      const required = isStrict ? requiredTerms(terms) : terms;
      for (const [term, weight] of terms) {
        const { passages = [], counts = [] } = this.#postings.get(term) ?? {};
        bm25.addTerm(
          weight,
          { passages: Uint32Array.from(passages), counts: Uint32Array.from(counts) },
          required.has(term),
        );
      }
      return bm25.best(limit);
    });
    return fuseWordings(rankings).slice(0, limit);
  }
}
