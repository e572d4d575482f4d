import { head, wellFormed } from "../base/text/clip.js";
import { decodeText } from "../base/text/decode.js";
import { type Extraction, refused } from "./problem.js";

export interface ExtractionLimits {
  characters: number;
  timeoutMs: number;
  /** Whose turn the file takes in the queue for a parser. */
  sender?: string | undefined;
}

const MAX_BYTES_PER_CHARACTER = 4;
const OFFICE_97_SIGNATURE = "\xD0\xCF\x11\xE0";

/** The text of a PDF, a Word document or a text file, whichever the content turns out to be. */
export async function extractText(bytes: Uint8Array, limits: ExtractionLimits): Promise<Extraction> {
  const found = await findText(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), limits);
  if (found.kind === "refused") return found;
  const text = wellFormed(head(found.text, limits.characters));
  if (!/\S/.test(text)) return refused("no_text");
  return { kind: "text", text, truncated: found.truncated || found.text.length > limits.characters };
}

async function findText(bytes: Buffer, limits: ExtractionLimits): Promise<Extraction> {
  const start = bytes.toString("latin1", 0, 1024);
  if (/^(?:\xEF\xBB\xBF)?%PDF-\d/m.test(start) && (start.startsWith("%PDF") || endsAsPdf(bytes))) {
    return parse("pdf", bytes, limits);
  }
  if (start.startsWith("PK\x03\x04")) {
    return bytes.includes("word/document") ? parse("word", bytes, limits) : refused("unsupported");
  }
  if (start.startsWith(OFFICE_97_SIGNATURE)) {
    // Word wraps a document that has a password in its old container format.
    return refused(bytes.includes("EncryptedPackage", 0, "utf16le") ? "encrypted" : "unsupported");
  }
  const enough = startOf(bytes, (limits.characters + 2) * MAX_BYTES_PER_CHARACTER);
  const text = decodeText(enough);
  if (text === undefined) return refused("unsupported");
  return { kind: "text", text, truncated: enough.length < bytes.length };
}

/** Cuts between two characters of UTF-8, so that the start of such a file is still valid. */
function startOf(bytes: Buffer, length: number): Buffer {
  const next = bytes.subarray(length, length + MAX_BYTES_PER_CHARACTER);
  const rest = next.findIndex((byte) => byte >> 6 !== 0b10);
  return bytes.subarray(0, length + (rest < 0 ? next.length : rest));
}

function endsAsPdf(bytes: Buffer): boolean {
  return bytes.subarray(-32).includes("%%EOF");
}

async function parse(format: "pdf" | "word", bytes: Buffer, limits: ExtractionLimits): Promise<Extraction> {
  const { parseInIsolation } = await import("./parser-pool.js");
  const found = await parseInIsolation(
    { format, bytes, characters: limits.characters },
    limits.timeoutMs,
    limits.sender,
  );
  return found.kind === "images" ? refused("unsupported") : found;
}
