import { head, wellFormed } from "../base/text/clip.js";
import { decodeText } from "../base/text/decode.js";
import { SECOND } from "../base/time/clock.js";
import { isGarbled } from "./garbled.js";
import { PICTURE_MARK } from "./notation.js";
import type { Requester } from "./parser-pool.js";
import type { DocumentRequest } from "./parser-process.js";
import { type Extraction, refused } from "./problem.js";

export interface ExtractionLimits extends Requester {
  characters: number;
  timeoutMs: number;
}

export const UNTRUSTED_LIMITS: ExtractionLimits = { characters: 400_000, timeoutMs: 20 * SECOND };

/** What a name or a web server says of a file. It counts only if the content turns out to be text. */
export interface Hints {
  /** An article is a web page without the site around it. */
  format?: "html" | "article" | "csv";
  encoding?: string;
}

const MAX_BYTES_PER_CHARACTER = 4;
const OFFICE_97_SIGNATURE = "\xD0\xCF\x11\xE0";
const OFFICE_PARTS = ["word/document", "xl/workbook", "ppt/presentation"];

/** The text of a PDF, an Office document or a text file, whichever the content turns out to be. */
export async function extractText(
  bytes: Uint8Array,
  limits: ExtractionLimits,
  hints: Hints = {},
): Promise<Extraction> {
  if (bytes.length === 0) return refused("empty");
  const found = await findText(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), limits, hints);
  if (found.kind === "refused") return found;
  const text = wellFormed(head(found.text, limits.characters));
  // A page that only redirects may well be empty.
  if (found.head?.isRedirect) return found;
  // The bars are those of a table that holds only pictures.
  if (!/[^\s|]/.test(text.replaceAll(PICTURE_MARK, ""))) return refused("no_text");
  if (isGarbled(text)) return refused("garbled");
  return { ...found, text, truncated: found.truncated || found.text.length > limits.characters };
}

/** Whether text starts as a web page does. Web sites often export "spreadsheets" that are HTML. */
export function isWebPage(text: string): boolean {
  const start = text.slice(0, 2000).replace(/<\?xml[^>]*>|<!--.*?-->/gs, "");
  return /^\s*<(?:!doctype html|html|head|meta|body|table)[\s>]/i.test(start);
}

async function findText(
  bytes: Buffer,
  limits: ExtractionLimits,
  { format, encoding }: Hints,
): Promise<Extraction> {
  const parseAs = (format: DocumentRequest["format"]): Promise<Extraction> =>
    parse({ format, bytes, encoding, characters: limits.characters }, limits);
  const start = bytes.toString("latin1", 0, 1024);
  if (isPdf(bytes)) return parseAs("pdf");
  if (start.startsWith("PK\x03\x04")) {
    return OFFICE_PARTS.some((part) => bytes.includes(part)) ? parseAs("office") : refused("unsupported");
  }
  if (start.startsWith(OFFICE_97_SIGNATURE)) {
    const has = (stream: string): boolean => bytes.includes(Buffer.from(`${stream}\0`, "utf16le"));
    // Office wraps a document that has a password in its old container format.
    if (has("EncryptedPackage")) return refused("encrypted");
    if (has("WordDocument") || has("PowerPoint Document")) return refused("old_format");
    return has("Workbook") || has("Book") ? parseAs("xls") : refused("unsupported");
  }
  if (start.startsWith("{\\rtf")) return refused("old_format");
  if (format !== undefined) return parseAs(format);
  const enough = startOf(bytes, (limits.characters + 2) * MAX_BYTES_PER_CHARACTER);
  const text = decodeText(enough, encoding);
  if (typeof text !== "string") return refused(text.problem);
  return { kind: "text", text, truncated: enough.length < bytes.length };
}

/** Cuts between two characters of UTF-8, so that the start of such a file is still valid. */
function startOf(bytes: Buffer, length: number): Buffer {
  const next = bytes.subarray(length, length + MAX_BYTES_PER_CHARACTER);
  const rest = next.findIndex((byte) => byte >> 6 !== 0b10);
  return bytes.subarray(0, length + (rest < 0 ? next.length : rest));
}

export function isPdf(bytes: Buffer): boolean {
  const start = bytes.toString("latin1", 0, 1024);
  return (
    /^(?:\xEF\xBB\xBF)?%PDF-\d/m.test(start) &&
    (start.startsWith("%PDF") || bytes.subarray(-32).includes("%%EOF"))
  );
}

async function parse(request: DocumentRequest, limits: ExtractionLimits): Promise<Extraction> {
  const { parseInIsolation } = await import("./parser-pool.js");
  const found = await parseInIsolation(request, limits.timeoutMs, limits);
  return found.kind === "images" ? refused("unsupported") : found;
}
