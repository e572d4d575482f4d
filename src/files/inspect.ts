import { type ExtractionLimits, extractText, isWebPage, UNTRUSTED_LIMITS } from "./extract.js";
import { fitsModels, MAX_SOURCE_PIXELS, type Size } from "./image-size.js";
import { SCRIPTS_MARK } from "./notation.js";
import type { Requester } from "./parser-pool.js";
import {
  type Extraction,
  type Image,
  type Inspection,
  type Recording,
  type Refused,
  refused,
} from "./problem.js";

const MAX_FILE_BYTES = 50 * 2 ** 20;
const MAX_UNTOUCHED_IMAGE_BYTES = 500_000;
/** The marks of EXIF, XMP, IPTC and PNG's notes, which can hold a place, a name or a rotation. */
const METADATA = /Exif\0|eXIf|EXIF|xmpmeta|Photoshop 3\.0|tEXt|iTXt|zTXt/;
const MAX_SOURCE_CHARACTERS = 20_000;

interface ImageFormat {
  mediaType: Image["mediaType"];
  /** The file's first bytes, in hexadecimal. */
  signature: RegExp;
  /** A provider rejects the whole request over an image that was cut short. */
  isWhole(bytes: Buffer): boolean;
}

const IMAGE_FORMATS: readonly ImageFormat[] = [
  {
    mediaType: "image/png",
    signature: /^89504e470d0a1a0a/,
    isWhole: (bytes: Buffer): boolean => bytes.includes("IEND"),
  },
  {
    mediaType: "image/jpeg",
    signature: /^ffd8ff/,
    isWhole: (bytes: Buffer): boolean => bytes.includes("ffd9", 0, "hex"),
  },
  {
    mediaType: "image/gif",
    signature: /^474946383[79]61/,
    isWhole: (bytes: Buffer): boolean => bytes.includes("003b", 0, "hex"),
  },
  {
    mediaType: "image/webp",
    signature: /^52494646.{8}57454250/,
    isWhole: (bytes: Buffer): boolean => bytes.length >= bytes.readUInt32LE(4) + 8,
  },
];

/** The first bytes of Ogg, FLAC, WAV, AIFF, CAF, AMR, SILK, and tagged or bare MP3 and AAC, in hexadecimal. */
const SOUND_SIGNATURE =
  /^(4f67675300|664c6143[08]0|52494646.{8}57415645|464f524d.{8}414946|6361666600|2321414d52|(02)?232153494c4b|4944330[234]|ff(e[23]|f[0-389ab]))/;

/** Whether a file is sound and nothing else. MP4 and WebM may hold either, and name their tracks' kinds. */
export function isRecording(bytes: Buffer): boolean {
  const start = bytes.toString("hex", 0, 12);
  if (/^.{8}66747970/.test(start)) {
    const boxes = bytes.toString("latin1");
    return /hdlr.{8}soun/s.test(boxes) && !/hdlr.{8}vide/s.test(boxes);
  }
  if (start.startsWith("1a45dfa3")) return !/V_(VP\d|AV1|MPEG)/.test(bytes.toString("latin1", 0, 8192));
  return SOUND_SIGNATURE.test(start);
}

export async function inspectRecording(
  bytes: Uint8Array,
  requester?: Requester,
): Promise<Recording | Refused> {
  const { parseInIsolation } = await import("./parser-pool.js");
  return parseInIsolation({ format: "recording", bytes }, UNTRUSTED_LIMITS.timeoutMs, requester);
}

/** Identifies an untrusted file by its content alone, since its name and declared type can say anything. */
export async function inspectFile(bytes: Uint8Array, requester?: Requester): Promise<Inspection> {
  if (bytes.length > MAX_FILE_BYTES) return refused("too_large");
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const format = IMAGE_FORMATS.find(({ signature }) => signature.test(buffer.toString("hex", 0, 12)));
  return format === undefined
    ? inspectDocument(bytes, { ...UNTRUSTED_LIMITS, ...requester })
    : inspectImage(buffer, format, requester);
}

/** A web page may be sent for what it says or for its code, so a short one is given both ways. */
async function inspectDocument(bytes: Uint8Array, limits: ExtractionLimits): Promise<Extraction> {
  const source = await extractText(bytes, limits);
  if (source.kind === "refused" || !isWebPage(source.text)) return source;
  const page = await extractText(bytes, limits, { format: "html" });
  if (page.kind === "refused") {
    if (page.problem !== "needs_scripts") return source;
    return { ...source, text: `${SCRIPTS_MARK}\n\n[The page's source follows.]\n${source.text}` };
  }
  const isCode = source.text.length <= MAX_SOURCE_CHARACTERS;
  const rest = isCode ? `[The page's source follows.]\n${source.text}` : "[The page's source is left out.]";
  return { ...page, text: `${page.text}\n\n${rest}` };
}

async function inspectImage(
  bytes: Buffer,
  { mediaType, isWhole }: ImageFormat,
  requester?: Requester,
): Promise<Inspection> {
  const size = await measure(bytes);
  if (size === undefined || !isWhole(bytes)) return refused("unreadable");
  if (size.width * size.height > MAX_SOURCE_PIXELS) return refused("too_large");
  const isSmall = bytes.length <= MAX_UNTOUCHED_IMAGE_BYTES && fitsModels(size);
  if (isSmall && !METADATA.test(bytes.toString("latin1"))) {
    return { kind: "images", images: [{ mediaType, bytes }] };
  }
  const { parseInIsolation } = await import("./parser-pool.js");
  return parseInIsolation({ format: "image", bytes }, UNTRUSTED_LIMITS.timeoutMs, requester);
}

/** From the header alone, so that nothing is unpacked in the bot's own process. */
async function measure(bytes: Buffer): Promise<Size | undefined> {
  const { imageMeta } = await import("image-meta");
  try {
    const { width, height } = imageMeta(bytes);
    return width > 0 && height > 0 ? { width, height } : undefined;
  } catch {
    return undefined;
  }
}
