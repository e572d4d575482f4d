// Older Chinese programs write GBK bytes in fonts that they declare Western.
import iconv from "iconv-lite";

/** Two or more common characters of GBK in a row, which no Western word looks like. */
const GBK_RUN = /(?:[\xA1-\xD7] ?[\xA1-\xFE-] ?){2,}/g;
/** WinAnsi draws the byte AD as a hyphen. */
const GBK_CHARACTER = /([\x81-\xFE]) ?([\x40-\x7E\x80-\xFE-])/g;
const HAN_OR_MARK = "[\\p{sc=Han}\\u3000-\\u303F\\uFF00-\\uFFEF]";
const SPACE_IN_CHINESE = new RegExp(`(?<=${HAN_OR_MARK}) (?=${HAN_OR_MARK})`, "gu");

/** @param text all that one font writes on a page */
export function isGbk(text: string): boolean {
  if (!/[\xA1-\xFE]/.test(text) || /\p{sc=Han}/u.test(text)) return false;
  const highBytes = (bytes: string): string => bytes.replace(/[^\x81-\xFE]/g, "");
  const bytes = bytesOf(text);
  const inRuns = highBytes(bytes.match(GBK_RUN)?.join("") ?? "");
  return new Set(inRuns).size >= 4 && inRuns.length >= 0.75 * highBytes(bytes).length;
}

export function decodeGbk(text: string): string {
  const bytes = bytesOf(text).replace(
    GBK_CHARACTER,
    (_, lead, trail) => lead + (trail === "-" ? "\xAD" : trail),
  );
  return iconv.decode(Buffer.from(bytes, "latin1"), "gbk").replace(SPACE_IN_CHINESE, "");
}

function bytesOf(text: string): string {
  return iconv.encode(text.replaceAll("\u03BC", "\xB5"), "cp1252").toString("latin1");
}
