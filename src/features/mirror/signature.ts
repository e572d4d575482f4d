// How a copy shows whose words it holds, and that it is not their own message.
import { LOCALES } from "../../base/locale/catalogue.js";
import { clip, oneLine } from "../../base/text/clip.js";
import { plain } from "../../base/text/markdown.js";
import type { Content } from "./message.js";
import { MIRROR } from "./texts.js";

const MARK = "🌐";
const BOT_NAME = "liaobot";
const NAME_LENGTH = 40;
/** Left free in each message, for the name before it or the link to what it replies to. */
export const SIGNATURE_LENGTH = 150;

/** Without what could hide the mark, turn it round or pass for it. */
function nameOf({ author, isAnswer }: Content): string {
  const visible = (author?.member.name ?? "").replaceAll(MARK, "").replace(/[\p{Cc}\p{Cf}]/gu, "");
  return `${isAnswer ? `${BOT_NAME} → ` : ""}${clip(oneLine(visible), NAME_LENGTH) || "?"}`;
}

/** For the model that translates. */
export function speakerOf({ author, isAnswer }: Content): string {
  return isAnswer ? BOT_NAME : (author?.member.name ?? "");
}

/** "Mirrored" is true of any copy, so it stays true if an edit is translated later. */
function labelOf({ locale, isTranslated, isAnswer }: Content): string {
  return MIRROR[locale].labels[isAnswer ? "answer" : isTranslated ? "translated" : "mirrored"];
}

export function aliasOf(content: Content): string {
  return `${nameOf(content)} ${MARK} ${labelOf(content)}`;
}

/** The name before the text. No line of the text can pass for the start of someone else's message. */
export function signed(content: Content, text: string): string {
  const name = plain(nameOf(content).replaceAll("://", ":／／"), 2 * NAME_LENGTH);
  return `${MARK} **${name}** · ${labelOf(content)}\n${text.replaceAll(MARK, "🌍")}`;
}

export function untranslatedMark({ locale }: Content): string {
  return `_${MIRROR[locale].untranslated}_`;
}

export function isSigned(text: string): boolean {
  const labels = LOCALES.flatMap((locale) => Object.values(MIRROR[locale].labels));
  const [first = ""] = text.split("\n", 1);
  return first.startsWith(`${MARK} **`) && labels.some((label) => first.endsWith(`** · ${label}`));
}
