import { extname } from "node:path";
import { wellFormed } from "../../base/text/clip.js";
import { MINUTE } from "../../base/time/clock.js";
import { type ExtractionLimits, extractText, type Hints, isWebPage } from "../../files/extract.js";
import { listPages, type Reading } from "../../files/problem.js";
import { about } from "../indexing/overview.js";
import { addressInHtml, addressInText } from "./address.js";
import { REASONS } from "./reason-texts.js";

export const MAX_FILE_BYTES: number = 50 * 2 ** 20;
const HTML_HEAD_BYTES = 100_000;
const LIMITS: ExtractionLimits = { characters: MAX_FILE_BYTES, timeoutMs: 2 * MINUTE };

const HTML = /^\.(?:html?|xhtml)$/i;
const TABLE = /^\.(?:csv|tsv)$/i;
const JSON_FILE = /^\.jsonl?$/i;
const OFFICE = /^\.(?:docm?|xls[xmb]?|ppt[xm]?)$/i;

/** A file or a web page, as its source gives it. */
export interface DocumentFile {
  /** Within its source, with "/" between names. */
  path: string;
  bytes: Buffer;
  /** What a web server says of it, which counts for more than its name. */
  contentType?: string;
  /** Where readers find it, if its source knows. */
  link?: string;
  /** Reads another file of the same source by its path. Undefined if there is none, or it may not be shown. */
  include?(path: string): Promise<Buffer | undefined>;
}

/** What a reader sees of a file. It is stored as JSON. */
export interface Document extends Reading {
  title?: string;
  link?: string;
  /** The notice that the page opens with, which holds for all of it. */
  warning?: string;
}

export interface SkippedFile {
  file: string;
  reason: string;
}

/** Never rejects. */
export async function readDocument(source: DocumentFile): Promise<Document | SkippedFile> {
  const { path: file, bytes } = source;
  try {
    const isPage = /html/i.test(source.contentType ?? "");
    const format = isPage ? "html" : formatOf(extname(file), bytes);
    if (format === "old_format" || format === "unsupported") return { file, reason: REASONS[format] };
    const extraction = await extractText(bytes, LIMITS, { format });
    if (extraction.kind === "refused") return { file, reason: REASONS[extraction.problem] };
    if (extraction.truncated) return { file, reason: REASONS.too_large };
    const inHead = format === "html" ? addressInHtml(bytes.toString("utf8", 0, HTML_HEAD_BYTES)) : undefined;
    const text = JSON_FILE.test(extname(file)) ? withoutEscapes(extraction.text) : extraction.text;
    const link = source.link ?? inHead ?? addressInText(text);
    return { text, unreadPages: extraction.unreadPages, title: about(text).title, link };
  } catch (error) {
    return { file, reason: reasonOf(error) };
  }
}

export function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === undefined ? message : `it cannot be opened (${code})`;
}

/** The pages of an indexed file that are missing from the index. */
export function skippedPages(file: string, pages: readonly number[]): SkippedFile {
  const label = `${file} (${pages.length === 1 ? "page" : "pages"} ${listPages(pages)})`;
  return { file: label, reason: REASONS.needs_ocr };
}

/** Many programs write 长 as \u957f, which no search would find. */
function withoutEscapes(json: string): string {
  return wellFormed(
    json.replace(/\\\\|\\u(?!00[0-7])[\da-f]{4}/gi, (code) =>
      code === "\\\\" ? code : JSON.parse(`"${code.toLowerCase()}"`),
    ),
  );
}

/** Web sites export HTML, XML or tab-separated text under the names of Office files. */
function formatOf(extension: string, bytes: Buffer): Hints["format"] | "old_format" | "unsupported" {
  if (HTML.test(extension)) return "html";
  if (TABLE.test(extension)) return "csv";
  if (!OFFICE.test(extension) || bytes.length === 0) return undefined;
  const start = bytes.toString("utf8", 0, 2000);
  if (isWebPage(start)) return "html";
  if (/^\s*(?:<|MIME-Version:|\{\\rtf)/i.test(start)) return "old_format";
  // A real Office file is binary, and is known by its content.
  if (start.includes("\0")) return undefined;
  return /^\.xls$/i.test(extension) && /[\t,]/.test(start) ? "csv" : "unsupported";
}
