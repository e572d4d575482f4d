import type { Logger } from "../../base/log.js";
import type { Embedder } from "../../budget/embedder.js";
import type { AnyPayer } from "../../budget/payer.js";
import type { Ranked } from "../../search/ranking.js";
import { VectorSet } from "../../search/vectors.js";
import { giveWay } from "../../store/give-way.js";
import type { Store } from "../../store/store.js";
import type { Keyed, Space } from "../../store/tables/vectors.js";
import type { LiveIndex } from "./live-index.js";

const PAGE = 500;

/** Search by meaning: a vector for each passage of the index. They go by the text's digest, so only new text is embedded. */
export class Meaning {
  /** Passages that the model refuses. They are tried again at the next start. */
  readonly #refused = new Set<number>();
  #vectors: VectorSet | undefined;
  /** The index's fingerprint when all of it last had vectors. */
  #doneFor: number | undefined;

  constructor(
    private readonly index: LiveIndex,
    private readonly embedder: Embedder,
    private readonly store: Store,
    private readonly log: Logger,
  ) {}

  /** How many passages have a vector. */
  get size(): number {
    return this.#vectors?.keys().length ?? 0;
  }

  /** Each `index` is a passage's digest. Empty if the model cannot be asked. */
  async rank(
    wordings: readonly string[],
    limit: number,
    payer: AnyPayer,
    signal: AbortSignal,
  ): Promise<Ranked[]> {
    if (!this.#vectors) return [];
    const queries = await this.embedder.embedQueries(wordings, payer, signal);
    return this.#vectors?.nearest(queries, limit) ?? [];
  }

  /** Returns early if the documents change meanwhile. */
  async catchUp(signal: AbortSignal): Promise<void> {
    if (this.#hasModelChanged()) [this.#vectors, this.#doneFor] = [undefined, undefined];
    const { fingerprint } = this.index.searcher;
    // Until the index is whole, a passage that it lacks may only be waiting.
    if (!this.index.isCurrent || fingerprint === this.#doneFor) return;

    const wanted = this.index.searcher.digests();
    await this.#matchStore(wanted, signal);
    // Processes that share the store take the passages in different orders, and so seldom pay for one twice.
    const missing = [...wanted]
      .filter((digest) => !this.#vectors?.has(digest) && !this.#refused.has(digest))
      .map((digest) => ({ digest, order: Math.random() }))
      .sort((a, b) => a.order - b.order)
      .map(({ digest }) => digest);
    while (missing.length > 0) {
      await giveWay();
      await this.#embed(missing.splice(-this.embedder.batchSize), signal);
      if (this.index.searcher.fingerprint !== fingerprint || this.#hasModelChanged()) return;
    }
    this.#doneFor = fingerprint;
    this.log.info({ passages: wanted.size, model: this.embedder.id }, "The knowledge is embedded");
  }

  /** Loads the stored vectors that are wanted, and deletes the others. */
  async #matchStore(wanted: ReadonlySet<number>, signal: AbortSignal): Promise<void> {
    const { passageVectors } = this.store;
    for (const digest of this.#vectors?.keys() ?? []) if (!wanted.has(digest)) this.#vectors?.delete(digest);
    for (let last: number | undefined = 0; last !== undefined; ) {
      await giveWay();
      signal.throwIfAborted();
      const digests = await passageVectors.digestsAfter(last, PAGE);
      await passageVectors.delete(digests.filter((digest) => !wanted.has(digest)));
      await this.#load(digests.filter((digest) => wanted.has(digest) && !this.#vectors?.has(digest)));
      last = digests.at(-1);
    }
  }

  async #embed(digests: readonly number[], signal: AbortSignal): Promise<void> {
    await this.#load(digests);
    const passages = digests.flatMap((digest) => {
      const text = this.#vectors?.has(digest) ? undefined : this.index.searcher.textOf(digest);
      return text === undefined ? [] : [{ digest, text }];
    });
    if (passages.length === 0) return;
    const vectors = await this.embedder.embedDocuments(
      passages.map(({ text }) => text),
      signal,
    );
    const made: Keyed[] = [];
    for (const [at, { digest }] of passages.entries()) {
      const vector = vectors[at];
      if (vector) made.push([digest, vector]);
      else this.#refused.add(digest);
    }
    await this.store.passageVectors.put(this.embedder.id, made);
    this.#keep(made);
  }

  async #load(digests: readonly number[]): Promise<void> {
    const space: Space = { model: this.embedder.id, dimensions: this.embedder.dimensions };
    this.#keep(await this.store.passageVectors.get(digests, space));
  }

  #keep(vectors: readonly Keyed[]): void {
    for (const [digest, vector] of vectors) {
      this.#vectors ??= new VectorSet(vector.length);
      this.#vectors.add(digest, vector);
    }
  }

  #hasModelChanged(): boolean {
    const [ours, latest] = [this.#vectors?.dimensions, this.embedder.dimensions];
    return ours !== undefined && latest !== undefined && ours !== latest;
  }
}
