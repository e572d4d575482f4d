import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

const MULTI_BYTE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs"];
const BYTE_ORDER_MARK = /^(?:\xFF\xFE|\xFE\xFF|\xEF\xBB\xBF)/;
/** Western text never has four such bytes in a row. */
const NOT_WESTERN = /[\x80-\xFF]{4}/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: tabs, line ends and colour codes are not among them
const STRAY_CONTROL = /[\0-\x06\x0E-\x19\x1C-\x1F]/g;
const ASCII = /[\t-~]+/g;
/** How many times as confident the detector must be of its best encoding as of the next. */
const MIN_LEAD = 1.5;
const MAX_LOST_SHARE = 0.1;

/** The bytes are not text, or are text that could be in several encodings. */
export interface Undecoded {
  problem: "unsupported" | "unknown_encoding";
}

/**
 * Reads UTF-8, UTF-16, GBK (GB18030), Big5 (with Hong Kong's characters), Windows-1252 or a declared encoding,
 * with "\n" for every line ending and no byte-order mark.
 * @param label what a web server or a page declares. It may be stale, so valid UTF-8 and a byte-order mark win.
 */
export function decodeText(bytes: Uint8Array, label?: string): string | Undecoded {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const raw = buffer.toString("latin1");
  const { text, isSure } =
    isUtf8(buffer) && isText(raw)
      ? { text: buffer.toString(), isSure: true }
      : decodeOther(buffer, raw, label);
  if (text === undefined || !isText(text)) return { problem: "unsupported" };
  if (!isSure) return { problem: "unknown_encoding" };
  return text.replace(/\r\n?/g, "\n").replace(/[\0\uFEFF]/g, "");
}

function decodeOther(bytes: Buffer, raw: string, label?: string): { text?: string; isSure: boolean } {
  const iconv: typeof import("iconv-lite") = require("iconv-lite");
  const declared = label && !BYTE_ORDER_MARK.test(raw) ? standardName(label) : "utf-8";
  // A declared UTF-8 has just proved wrong.
  if (declared !== "utf-8" && iconv.encodingExists(declared)) {
    return { text: iconv.decode(bytes, declared), isSure: true };
  }
  const [best, next] = detect(bytes, raw);
  if (!best?.encoding) return { isSure: false };
  const text = iconv.decode(bytes, best.encoding.replace("-sig", ""));
  return { text, isSure: best.confidence > MIN_LEAD * (next?.confidence ?? 0) && !isDamaged(text) };
}

/** What a browser takes a label for: "iso-8859-1" means Windows-1252, for example. */
function standardName(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return label;
  }
}

/** The possible encodings, likeliest first. */
function detect(bytes: Buffer, raw: string): { encoding: string | null; confidence: number }[] {
  // Loaded here, because its models take tens of megabytes.
  const { chardet }: typeof import("jschardet") = require("jschardet");
  // It weighs ASCII too, which would drown a few words of Chinese. So it starts where ASCII ends, at an even
  // offset to suit UTF-16, and reads on only in proportion to what there is to judge.
  const offset = Math.max(0, raw.search(/[^\t-~]/) - 1) & ~1;
  return chardet.detectAll(bytes.subarray(offset), {
    maxBytes: 8 + 2 * raw.slice(offset, offset + 100_000).replace(ASCII, "").length,
    // Given the choice, it takes English with a few lines of Chinese for Windows-1252.
    includeEncodings: NOT_WESTERN.test(raw) ? MULTI_BYTE : [...MULTI_BYTE, "cp1252"],
    noMatchEncoding: "utf-8",
    compatNames: false,
    ignoreThreshold: true,
  });
}

/** Whether many of the characters beyond ASCII were lost. The last may just have been cut off. */
function isDamaged(text: string): boolean {
  const others = text.slice(0, -1).replace(ASCII, "");
  return others.length - others.replaceAll("\uFFFD", "").length > MAX_LOST_SHARE * others.length;
}

/** Text has one stray control character at most, and one more for every 200 characters. */
function isText(text: string): boolean {
  let allowed = 1 + Math.floor(text.length / 200);
  for (const _ of text.matchAll(STRAY_CONTROL)) if (allowed-- === 0) return false;
  return true;
}
