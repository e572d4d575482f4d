import { imageAllowance } from "../models/images.js";
import type { ImageBlock, Message } from "../models/messages.js";
import { giveWay } from "../store/give-way.js";
import type { Attachments } from "../store/tables/attachments.js";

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
