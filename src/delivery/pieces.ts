import type { Locale } from "../base/locale/catalogue.js";
import type { Place } from "../base/place.js";
import { paragraphs } from "../base/text/markdown.js";
import { typedForm } from "../platforms/command-line.js";
import type { Outgoing } from "../platforms/message.js";
import { DeliveryError, type PlatformLimits } from "../platforms/platform.js";
import { splitMarkdown } from "./split.js";
import { DELIVERY } from "./texts.js";

/** A message as a platform can take it: its text, and what has to be sent before and after that. */
interface Pieces {
  /** First, so that no text speaks of a file that is then refused. */
  file?: Outgoing | undefined;
  main: Outgoing;
  overflow: Outgoing[];
}

/** Throws where there are no files, as a channel does that forbids them. */
export function piecesOf(
  { message, place, locale = "en" }: { message: Outgoing; place: Place; locale?: Locale | undefined },
  { files, buttons, messageLength }: PlatformLimits,
): Pieces {
  const pieces: Pieces = { main: message, overflow: [] };
  const { file, attachment, replyTo } = message;
  if ((file || attachment) && files !== "attached") {
    if (!files) throw new DeliveryError("blocked");
    pieces.file = { text: "", file, attachment, replyTo };
    pieces.main = { ...message, file: undefined, attachment: undefined };
  }
  if (buttons || !message.buttons?.length) return pieces;

  const where = message.actsOn ? "forGroup" : place.server === undefined ? "direct" : "group";
  const lines = message.buttons.map((button) => `- ${button.label} · \`${typedForm(button)}\``);
  const menu = [DELIVERY[locale].toType[where], ...lines].join("\n");
  const whole = paragraphs(message.text, menu);
  const fits = whole.length <= messageLength;
  return {
    file: pieces.file,
    main: { ...pieces.main, text: fits ? whole : message.text, buttons: undefined, actsOn: undefined },
    overflow: fits ? [] : splitMarkdown(menu, messageLength).map((text) => ({ text })),
  };
}
