import type { Place } from "../base/place.js";
import type { Outbox } from "./outbox.js";

/** An answer that begins sooner than this needs no announcement. */
const FIRST_AFTER_MS = 400;

/** Shows that the bot is typing while `isWanted` holds. Returns the function that ends it. */
export function keepTyping(outbox: Outbox, place: Place, isWanted: () => boolean): () => void {
  const show = (): void => {
    if (!isWanted()) return;
    outbox.showTyping(place);
    const { typingLastsMs } = outbox.platform.limits;
    if (typingLastsMs) timer = setTimeout(show, typingLastsMs * 0.9);
  };
  let timer = setTimeout(show, FIRST_AFTER_MS);
  return () => clearTimeout(timer);
}
