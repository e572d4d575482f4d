// The program that parser-pool.ts starts.

import { MEBIBYTE } from "../base/bytes.js";
import { startWatchdog } from "../base/flow/watchdog.js";
import { decodeText } from "../base/text/decode.js";
import type { Parts } from "./archive.js";
import type { PagesRequest } from "./pages.js";
import {
  type ImageType,
  type Inspection,
  type PageHead,
  type PageImage,
  type Reading,
  type Recording,
  Refusal,
  refused,
} from "./problem.js";

export interface DocumentRequest {
  format: "pdf" | "office" | "xls" | "html" | "article" | "csv";
  bytes: Buffer;
  /** Reading may stop once it has more than this. */
  characters: number;
  encoding?: string;
}

export type RecordingRequest = { format: "recording"; bytes: Uint8Array };
export type ParseRequest =
  DocumentRequest | { format: "image"; type: ImageType; bytes: Uint8Array } | PagesRequest | RecordingRequest;
export type Pages = { kind: "pages"; images: PageImage[] };
export type Parsed = Inspection | Pages | Recording;

export interface ParseReply {
  extraction: Parsed;
  isReusable: boolean;
}

const MAX_MEMORY_BYTES = 512 * MEBIBYTE;
/** The decoder holds a photo several times over: about 700 MiB for 48 megapixels. */
const MAX_HEIC_MEMORY_BYTES = 2 ** 30;

async function parse(request: ParseRequest): Promise<Parsed> {
  try {
    if (request.format === "recording")
      return await (await import("./recording.js")).measureRecording(request.bytes);
    if (request.format === "image")
      return await (await import("./image.js")).shrinkImage(request.bytes, request.type);
    if (request.format === "pages")
      return { kind: "pages", images: await (await import("./pages.js")).drawPages(request) };
    const { text, unreadPages = [], head } = await read(request);
    const kept = { text: text.slice(0, request.characters + 1), truncated: text.length > request.characters };
    return { kind: "text", ...kept, ...(unreadPages.length > 0 && { unreadPages }), ...(head && { head }) };
  } catch (error) {
    if (error instanceof Refusal) return refused(error.problem, error.unreadPages);
    return refused(/^PasswordException|password-protected/.test(String(error)) ? "encrypted" : "unreadable");
  }
}

/** Each reader is loaded when a file first needs it. */
async function read(request: DocumentRequest): Promise<Reading & { head?: PageHead }> {
  const { format, bytes, characters, encoding } = request;
  if (format === "pdf") return (await import("./pdf/read.js")).pdfToText(bytes, characters);
  if (format === "office") return readOffice(bytes);
  if (format === "xls") return readSpreadsheet(bytes);

  const text = decodeText(bytes, encoding ?? (format === "csv" ? undefined : charsetOfPage(bytes)));
  if (typeof text !== "string") throw new Refusal(text.problem);
  if (format === "csv") return { text: (await import("./csv.js")).csvToText(text) };
  if (format === "html") return { text: (await import("./html.js")).htmlToText(text) };
  return (await import("./html-article.js")).htmlToArticle(text);
}

async function readOffice(bytes: Buffer): Promise<Reading> {
  const parts = await (await import("./archive.js")).unpack(bytes);
  const has = (start: string): boolean => [...parts.keys()].some((path) => path.startsWith(start));
  if (has("word/document")) return { text: (await import("./word.js")).wordToText(parts) };
  if (has("ppt/presentation")) return (await import("./slides.js")).slidesToText(parts);
  if (has("xl/workbook")) return readSpreadsheet(bytes, parts);
  throw new Refusal("unsupported");
}

async function readSpreadsheet(bytes: Buffer, parts?: Parts): Promise<Reading> {
  return { text: (await import("./spreadsheet.js")).spreadsheetToText(bytes, parts) };
}

function charsetOfPage(html: Buffer): string | undefined {
  return /<meta\b[^>]*charset\s*=\s*["']?([\w-]+)/i.exec(html.toString("latin1", 0, 4096))?.[1];
}

const limitMemory = startWatchdog(MAX_MEMORY_BYTES);
// PDF.js leaves promises rejected behind a damaged page, and still reads the others.
process.on("unhandledRejection", () => undefined);
process.on("message", async (request: ParseRequest) => {
  const isHeic = request.format === "image" && request.type === "heic";
  limitMemory(isHeic ? MAX_HEIC_MEMORY_BYTES : MAX_MEMORY_BYTES);
  const extraction = await parse(request);
  const reply: ParseReply = { extraction, isReusable: process.memoryUsage.rss() < MAX_MEMORY_BYTES / 3 };
  process.send?.(reply);
});
