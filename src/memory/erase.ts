import type { Store, Tables } from "../store/store.js";
import type { ErasedTurn, Erasure } from "../store/tables/history.js";

/** Turns are erased in batches, so that a long history does not hold up other writes. */
const BATCH = 500;

/** Deletes turns' text and files, and the summaries made from them. Returns the turns' ids. */
export async function erase(store: Store, erasure: Erasure, now: number): Promise<string[]> {
  const ids: string[] = [];
  for (let full = true; full; ) {
    const erased = await store.transaction(async (tables) => {
      const turns = await tables.history.erase(erasure, now, BATCH);
      await dropSummariesOf(turns, tables);
      return turns;
    });
    ids.push(...erased.map(({ id }) => id));
    full = erased.length === BATCH;
    if (full) await new Promise(setImmediate);
  }
  return ids;
}

async function dropSummariesOf(erased: readonly ErasedTurn[], { memories }: Tables): Promise<void> {
  for (const conversation of new Set(erased.map((turn) => turn.conversation))) {
    const { summary } = await memories.get(conversation);
    const isSource = ({ conversation: where, position }: ErasedTurn): boolean =>
      where === conversation &&
      !!summary &&
      position !== null &&
      position >= summary.first &&
      position <= summary.last;
    // The next summary is made anew from the turns that remain.
    if (erased.some(isSource))
      await memories.update(conversation, { summary: undefined, unsummarizedStart: 1 });
  }
}
