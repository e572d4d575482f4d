import { randomUUID } from "node:crypto";
import { type Clock, SECOND } from "../../base/time/clock.js";
import type { Store, Tables } from "../../store/store.js";
import type { Source, SourceState } from "../../store/tables/sources.js";

/** How long a killed sync keeps others from its source. */
export const LEASE_MS: number = 30 * SECOND;

/** The source has been removed, or another sync has taken it over. */
export class LeaseLost extends Error {}

/** The right to write one source's documents. Every write checks it, so two syncs never mix. */
export class Lease {
  readonly #token = randomUUID();

  constructor(
    private readonly store: Store,
    readonly id: string,
    private readonly now: Clock,
  ) {}

  /** Takes it from whoever has it, in the caller's transaction. */
  async take({ sources }: Tables, source: Source): Promise<void> {
    await sources.put({ ...source, state: { ...source.state, isPending: true } });
    await sources.setLease(this.id, this.#token, this.now() + LEASE_MS);
  }

  /** Takes it unless a live sync has it, or the source is no longer due. */
  takeIfFree(isDue: (source: Source) => boolean): Promise<boolean> {
    return this.#transaction(async (tables) => {
      const source = await tables.sources.get(this.id);
      const leftMs = (source?.leased_until ?? 0) - this.now();
      // One that ends far ahead was taken before a clock was set back.
      if (!source || !isDue(source) || (leftMs > 0 && leftMs <= 2 * LEASE_MS)) return false;
      await this.take(tables, source);
      return true;
    });
  }

  /** Renews it, and runs `work` while it is held. What that returns is stored as the source's state. */
  write(work?: (tables: Tables, state: SourceState) => Promise<SourceState | undefined>): Promise<Source> {
    return this.#holding(async (tables, source) => {
      const state = await work?.(tables, source.state);
      if (state) await tables.sources.put({ ...source, state });
      await tables.sources.setLease(this.id, this.#token, this.now() + LEASE_MS);
      return source;
    });
  }

  release(change: (state: SourceState) => SourceState): Promise<Source> {
    return this.#holding(async ({ sources }, source) => {
      const changed = { ...source, state: change(source.state) };
      await sources.put(changed);
      await sources.setLease(this.id, null, null);
      return changed;
    });
  }

  #holding<T>(work: (tables: Tables, source: Source) => Promise<T>): Promise<T> {
    return this.#transaction(async (tables) => {
      const source = await tables.sources.get(this.id);
      if (source?.lease !== this.#token) throw new LeaseLost();
      return work(tables, source);
    });
  }

  /** With a scope of its own, so that a long sync holds up no turn. */
  #transaction<T>(work: (tables: Tables) => Promise<T>): Promise<T> {
    return this.store.transaction(work, { conversation: `source:${this.id}` });
  }
}
