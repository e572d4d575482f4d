// Files are kept for as long as their turn is in the window.
import { giveWay } from "../store/give-way.js";
import type { Store } from "../store/store.js";

const PAGE = 100;

export async function deleteFilesOf({ attachments }: Store, turns: readonly string[]): Promise<void> {
  // Deleting overwrites, so half a window of photos is too much for one go.
  for (const turn of turns) {
    while (await attachments.deleteLastImage(turn)) await giveWay();
    await attachments.delete(turn);
  }
}

/** For those that a crash left behind, just after their window had moved. */
export async function deleteStrayFiles(store: Store): Promise<void> {
  for (let after: string | undefined = ""; after !== undefined; ) {
    const page = await store.attachments.owners(after, PAGE);
    for (const { id, conversation, position } of page) {
      const { windowStart } = await store.memories.get(conversation);
      if (position !== null && position < windowStart) await deleteFilesOf(store, [id]);
    }
    after = page[PAGE - 1]?.id;
    await giveWay();
  }
}
