import type { Message, UserBlock } from "./messages.js";
import { type ModelRequest, messagesOf } from "./model.js";

// Past 20 images Claude refuses any that is over 2000 pixels a side, and a request may have 32 MB in all.
export const MAX_IMAGES = 20;
const MAX_IMAGE_BASE64 = 10_000_000;
const MAX_TOTAL_BASE64 = 24_000_000;

const CANNOT_SEE = "[An image was attached here, but you cannot see images.]";
const LEFT_OUT = "[An image was attached here, but is left out to keep the request within its limits.]";

export function hasImages(request: ModelRequest): boolean {
  return messagesOf(request).some(
    (message) => message.role === "user" && message.content.some(({ type }) => type === "image"),
  );
}

/** Given each image's length in base64, newest first, says whether one request still has room for it. */
export function imageAllowance(): (length: number) => boolean {
  let count = 0;
  let size = 0;
  return (length) => {
    if (length === 0 || length > MAX_IMAGE_BASE64) return false;
    count += 1;
    size += length;
    return count <= MAX_IMAGES && size <= MAX_TOTAL_BASE64;
  };
}

/** Keeps the newest images that fit in one request, and puts a note in the place of each other one. */
export function fitImages(turns: readonly (readonly Message[])[], canSee: boolean): Message[][] {
  const admit = imageAllowance();

  function fit(block: UserBlock): UserBlock {
    if (block.type === "text" || (canSee && admit(block.base64.length))) return block;
    return { type: "text", text: canSee ? LEFT_OUT : CANNOT_SEE };
  }

  return mapNewestFirst(turns, (turn) =>
    mapNewestFirst(turn, (message) =>
      message.role === "user" ? { ...message, content: mapNewestFirst(message.content, fit) } : message,
    ),
  );
}

function mapNewestFirst<From, To>(items: readonly From[], change: (item: From) => To): To[] {
  return items.toReversed().map(change).reverse();
}
