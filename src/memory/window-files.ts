// Files are kept for as long as their turn is in the window.
import { imageAllowance } from "../models/images.js";
import type { ImageBlock, Message } from "../models/messages.js";
import { giveWay } from "../store/give-way.js";
import type { Store } from "../store/store.js";
import type { Attachments } from "../store/tables/attachments.js";

const PAGE = 100;

/** Fills in the newest images that one request can carry. The rest stay empty, and go as a note. */
export async function loadImages(
  attachments: Attachments,
  turns: readonly { turn: { id: string }; messages: readonly Message[] }[],
): Promise<void> {
  const images = turns.flatMap(({ turn, messages }) =>
    messages.flatMap(imagesIn).map((block, ordinal) => ({ turn: turn.id, ordinal, block })),
  );
  const stored = await attachments.imageSizes([...new Set(images.map(({ turn }) => turn))]);
  const sizes = new Map(stored.map(({ turn, ordinal, size }) => [`${ordinal}:${turn}`, size]));
  const fits = imageAllowance();
  for (const image of images.toReversed()) {
    if (!fits(sizes.get(`${image.ordinal}:${image.turn}`) ?? 0)) continue;
    await giveWay();
    image.block.base64 = await attachments.image(image);
  }
}

function imagesIn(message: Message): ImageBlock[] {
  return message.role === "user" ? message.content.filter((block) => block.type === "image") : [];
}

export async function deleteFilesOf({ attachments }: Store, turns: readonly string[]): Promise<void> {
  // Deleting overwrites, so half a window of photos is too much for one go.
  for (const turn of turns) {
    while (await attachments.deleteLastImage(turn)) await giveWay();
    await attachments.delete(turn);
  }
}

/** Deletes the files that a crash left behind, just after their turns had left the window. */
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
