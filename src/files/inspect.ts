import { SECOND } from "../base/time/clock.js";
import type { ImageBlock } from "../models/messages.js";
import { type ExtractionLimits, extractText } from "./extract.js";
import { type Extraction, refused } from "./problem.js";

type MediaType = ImageBlock["mediaType"];

export type Inspection = Extraction | { kind: "image"; mediaType: MediaType; width: number; height: number };

const MAX_FILE_BYTES = 50 * 2 ** 20;
/** Providers take 10 MB of base64, and 8000 pixels a side. */
const MAX_IMAGE_BYTES = 7_500_000;
const MAX_IMAGE_SIDE = 8000;
const TEXT_LIMITS: ExtractionLimits = { characters: 400_000, timeoutMs: 20 * SECOND };

interface ImageFormat {
  mediaType: MediaType;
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

/** Judges a stranger's file by its content alone, since its name and declared type can say anything. */
export async function inspectFile(bytes: Uint8Array): Promise<Inspection> {
  if (bytes.length > MAX_FILE_BYTES) return refused("too_large");
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const format = IMAGE_FORMATS.find(({ signature }) => signature.test(buffer.toString("hex", 0, 12)));
  return format === undefined ? extractText(bytes, TEXT_LIMITS) : inspectImage(buffer, format);
}

async function inspectImage(bytes: Buffer, { mediaType, isWhole }: ImageFormat): Promise<Inspection> {
  if (bytes.length > MAX_IMAGE_BYTES) return refused("too_large");
  const { imageMeta } = await import("image-meta");
  try {
    const { width, height } = imageMeta(bytes);
    if (Math.max(width, height) > MAX_IMAGE_SIDE) return refused("too_large");
    if (!(width > 0 && height > 0 && isWhole(bytes))) return refused("unreadable");
    return { kind: "image", mediaType, width, height };
  } catch {
    return refused("unreadable");
  }
}
