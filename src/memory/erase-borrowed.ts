import { giveWay } from "../store/give-way.js";
import type { Store, Tables } from "../store/store.js";
import type { Borrowed, StoredEntry } from "../store/tables/scenes.js";

const BATCH = 200;
const GONE = "[This message has since been erased.]";

/** Takes someone's words and files out of other members' turns. It writes only if it finds any, and says if it did. */
export async function eraseBorrowed(store: Store, which: Borrowed): Promise<boolean> {
  for (let hasFound = false; ; hasFound = true) {
    const found = await store.scenes.find(which, BATCH);
    if (found.length === 0) return hasFound;
    await store.transaction(async (tables) => {
      for (const stored of found) await eraseEntry(tables, stored);
    });
    await giveWay();
  }
}

async function eraseEntry({ scenes, history, attachments }: Tables, stored: StoredEntry): Promise<void> {
  const { turn, entry } = stored;
  await scenes.deleteEntry(stored);
  if (!entry || entry.kind === "place") return;
  if (entry.kind === "quote")
    await history.replaceQuote(turn, entry.index, { author: "(erased)", text: GONE });
  if (entry.files.length === 0) return;
  const files = (await attachments.get(turn)) ?? [];
  // A long picture is stored as slices, whose names go on with their numbers.
  const isBorrowed = (name: string): boolean =>
    entry.files.some((own) => name === own || name.startsWith(`${own} (`));
  await attachments.replace(
    turn,
    files.filter(({ name }) => !isBorrowed(name)),
  );
}
