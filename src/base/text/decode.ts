import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

const ENCODINGS = [
  "utf-8",
  "utf-8-sig",
  "utf-16",
  "utf-16-le",
  "utf-16-be",
  "gb18030",
  "big5hkscs",
  "cp1252",
];
/** The middle of a run of ASCII, in pairs of bytes so that UTF-16 stays in step without it. */
const AMID_ASCII = /(?<=[\t-~]{4})(?:[\t-~][\t-~])+(?=[\t-~]{4})/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: tabs, line ends and colour codes are not among them
const STRAY_CONTROL = /[\0-\x06\x0E-\x19\x1C-\x1F]/g;

/**
 * Reads UTF-8, UTF-16, GBK (GB18030), Big5 (with Hong Kong's characters) or Windows-1252, with "\n" for
 * every line ending and no byte-order mark. Undefined if the bytes are not text.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const encoding = isUtf8(buffer) && isText(buffer.toString("latin1")) ? "utf-8" : detectEncoding(buffer);
  if (encoding === undefined) return undefined;
  const text = encoding === "utf-8" ? buffer.toString() : decodeOther(buffer, encoding);
  return isText(text) ? text.replace(/\r\n?/g, "\n").replace(/[\0\uFEFF]/g, "") : undefined;
}

function decodeOther(bytes: Buffer, encoding: string): string {
  const iconv: typeof import("iconv-lite") = require("iconv-lite");
  return iconv.decode(bytes, encoding);
}

function detectEncoding(bytes: Buffer): string | undefined {
  // Loaded here, because its models take tens of megabytes.
  const { chardet }: typeof import("jschardet") = require("jschardet");
  // ASCII reads the same in GBK, Big5 and Windows-1252, and pages of it would outweigh a line of Chinese.
  const sample = Buffer.from(bytes.toString("latin1").replace(AMID_ASCII, ""), "latin1");
  const options = { includeEncodings: ENCODINGS, noMatchEncoding: "utf-8", compatNames: false };
  return chardet.detect(sample, options).encoding?.replace("-sig", "");
}

/** Text has one stray control character at most, and one more for every 200 characters. */
function isText(text: string): boolean {
  let allowed = 1 + Math.floor(text.length / 200);
  for (const _ of text.matchAll(STRAY_CONTROL)) if (allowed-- === 0) return false;
  return true;
}
