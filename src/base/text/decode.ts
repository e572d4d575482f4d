import { isUtf8 } from "node:buffer";
import { guessEncoding, isMisreadGbk, isMostlyPrintable } from "./guess-encoding.js";

/**
 * Reads UTF-8, UTF-16, GBK (GB18030), Big5 or Windows-1252, with "\n" for every line ending and no
 * byte-order mark. Undefined if the bytes are not text.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  const marked = markedEncoding(bytes);
  if (marked !== undefined) return tidy(decodeAs(marked, bytes));
  if (isUtf8(bytes)) {
    const text = tidy(decodeAs("utf-8", bytes));
    if (text !== undefined) return isMisreadGbk(text, bytes) ? tidy(decodeAs("gb18030", bytes)) : text;
  }
  const guessed = guessEncoding(bytes);
  return guessed === undefined ? undefined : tidy(decodeAs(guessed, bytes));
}

function markedEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return "utf-8";
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return undefined;
}

function decodeAs(encoding: string, bytes: Uint8Array): string {
  const decoder = new TextDecoder(encoding);
  // Some Node versions read Windows-1252 as Latin-1 unless it is streamed.
  return decoder.decode(bytes, { stream: encoding === "windows-1252" });
}

function tidy(text: string): string | undefined {
  if (!isMostlyPrintable(text)) return undefined;
  return text.replace(/\r\n?/g, "\n").replace(/[\0\uFEFF]/g, "");
}
