import { MEBIBYTE } from "../base/bytes.js";
import { type ExtractionLimits, extractText, isPdf, isWebPage, UNTRUSTED_LIMITS } from "./extract.js";
import { fitsModels, MAX_SOURCE_PIXELS, type Size } from "./image-size.js";
import { SCRIPTS_MARK } from "./notation.js";
import type { Requester } from "./parser-pool.js";
import {
  type Extraction,
  type ImageType,
  type Inspection,
  type PageImage,
  type Recording,
  type Refused,
  refused,
} from "./problem.js";

const MAX_FILE_BYTES = 50 * MEBIBYTE;
/** These are unpacked whole, and must fit the parser's memory. Phones' "48" and "50" megapixels are up to 50.4. */
const MAX_UNPACKED_PIXELS: Partial<Record<ImageType, number>> = { heic: 51_000_000, bmp: 25_000_000 };
const MAX_UNTOUCHED_IMAGE_BYTES = 500_000;
/** The marks of EXIF, XMP, IPTC and PNG's notes, which can hold a place, a name or a rotation. */
const METADATA = /Exif\0|eXIf|EXIF|xmpmeta|Photoshop 3\.0|tEXt|iTXt|zTXt/;
/** Up to this length, an attached web page's HTML is given beside its text. */
const MAX_SOURCE_CHARACTERS = 20_000;
/** About as many as fit one request, with the default window. */
const MAX_DRAWN_PAGES = 10;

/** Each format's first bytes, in hexadecimal. */
const IMAGE_SIGNATURES: readonly [ImageType, RegExp][] = [
  ["png", /^89504e470d0a1a0a/],
  ["jpeg", /^ffd8ff/],
  ["gif", /^474946383[79]61/],
  ["webp", /^52494646.{8}57454250/],
  // "ftyp", and then the brands: avif or avis among them, or else heic, heix, hevc, hevx, mif1 or msf1 first.
  ["avif", /^.{8}66747970(.{8})*617669(66|73)/],
  ["heic", /^.{8}66747970(6865(69|76)(63|78)|6d(69|73)6631)/],
  // "BM" could start a text, but no text goes on with the length of a header.
  ["bmp", /^424d.{24}(28|34|38|6c|7c)000000/],
  ["tiff", /^(49492a00|4d4d002a)/],
];

/** For the formats that providers take. One rejects the whole request over an image that was cut short. */
const IS_WHOLE = {
  png: (bytes: Buffer): boolean => bytes.includes("IEND"),
  jpeg: (bytes: Buffer): boolean => bytes.includes("ffd9", 0, "hex"),
  gif: (bytes: Buffer): boolean => bytes.includes("003b", 0, "hex"),
  webp: (bytes: Buffer): boolean => bytes.length >= bytes.readUInt32LE(4) + 8,
};

function isNative(type: ImageType): type is keyof typeof IS_WHOLE {
  return type in IS_WHOLE;
}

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
  const type = imageTypeOf(buffer);
  return type === undefined
    ? inspectDocument(bytes, { ...UNTRUSTED_LIMITS, ...requester })
    : inspectImage(buffer, type, requester);
}

/** Pictures of the first of these pages. It is a request of its own, so that its failure costs no text. */
export async function picturesOfPages(
  bytes: Buffer,
  pages: readonly number[],
  requester?: Requester,
): Promise<PageImage[]> {
  const type = isPdf(bytes) ? "pdf" : imageTypeOf(bytes);
  if (pages.length === 0 || (type !== "pdf" && type !== "tiff")) return [];
  const { parseInIsolation } = await import("./parser-pool.js");
  const { timeoutMs } = UNTRUSTED_LIMITS;
  const drawn = await parseInIsolation(
    { format: "pages", type, bytes, pages: pages.slice(0, MAX_DRAWN_PAGES), ms: timeoutMs / 2 },
    timeoutMs,
    requester,
  );
  return drawn.kind === "pages" ? drawn.images : [];
}

function imageTypeOf(bytes: Buffer): ImageType | undefined {
  const start = bytes.toString("hex", 0, 32);
  return IMAGE_SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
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

async function inspectImage(bytes: Buffer, type: ImageType, requester?: Requester): Promise<Inspection> {
  const size = await measure(bytes);
  if (size === undefined || (isNative(type) && !IS_WHOLE[type](bytes))) return refused("unreadable");
  const maxPixels = MAX_UNPACKED_PIXELS[type] ?? MAX_SOURCE_PIXELS;
  if (size.width * size.height > maxPixels) return refused("too_large");
  const isSmall = bytes.length <= MAX_UNTOUCHED_IMAGE_BYTES && fitsModels(size);
  if (isNative(type) && isSmall && !METADATA.test(bytes.toString("latin1"))) {
    return { kind: "images", images: [{ mediaType: `image/${type}`, bytes }] };
  }
  const { parseInIsolation } = await import("./parser-pool.js");
  return parseInIsolation({ format: "image", type, bytes }, UNTRUSTED_LIMITS.timeoutMs, requester);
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
