import { giveWay } from "../../store/give-way.js";
import type { Store } from "../../store/store.js";

/** The source leaves every search at once. Its text follows in pieces, which a later call finishes after a kill. */
export async function removeSource(store: Store, id: string): Promise<void> {
  await store.transaction(({ sources }) => sources.delete(id));
  await deleteOrphans(store);
}

export async function deleteOrphans(store: Store): Promise<void> {
  let hasDeleted = false;
  while (await store.documents.deleteOrphans()) {
    hasDeleted = true;
    await giveWay();
  }
  if (hasDeleted) await store.database.scrub("soon");
}
