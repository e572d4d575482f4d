import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { wellFormed } from "../../base/text/clip.js";
import { MINUTE } from "../../base/time/clock.js";
import { type ExtractionLimits, extractText, type Hints, isWebPage } from "../../files/extract.js";
import { listPages, type Reading } from "../../files/problem.js";
import { MAX_FILE_BYTES, reasonOf, type SkippedFile } from "../sources/folder.js";
import { addressInHtml, addressInText } from "./address.js";
import { REASONS } from "./reason-texts.js";

const HTML_HEAD_BYTES = 100_000;
const LIMITS: ExtractionLimits = { characters: MAX_FILE_BYTES, timeoutMs: 2 * MINUTE };

const HTML = /^\.(?:html?|xhtml)$/i;
const TABLE = /^\.(?:csv|tsv)$/i;
const JSON_FILE = /^\.jsonl?$/i;
const OFFICE = /^\.(?:docm?|xls[xmb]?|ppt[xm]?)$/i;

export interface Document extends Reading {
  /** The address that it gives as its own. */
  link: string | undefined;
}

export async function readDocument(folder: string, file: string): Promise<Document | SkippedFile> {
  try {
    const bytes = readFileSync(join(folder, file));
    const format = formatOf(extname(file), bytes);
    if (format === "old_format" || format === "unsupported") return { file, reason: REASONS[format] };
    const extraction = await extractText(bytes, LIMITS, { format });
    if (extraction.kind === "refused") return { file, reason: REASONS[extraction.problem] };
    if (extraction.truncated) return { file, reason: REASONS.too_large };
    const inHead = format === "html" ? addressInHtml(bytes.toString("utf8", 0, HTML_HEAD_BYTES)) : undefined;
    const text = JSON_FILE.test(extname(file)) ? withoutEscapes(extraction.text) : extraction.text;
    return { ...extraction, text, link: inHead ?? addressInText(text) };
  } catch (error) {
    return { file, reason: reasonOf(error) };
  }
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
