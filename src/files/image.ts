import sharp, { type Sharp } from "sharp";
import { layOut, MAX_SOURCE_PIXELS, type Size, sizeOfPage } from "./image-size.js";
import { type Image, type ImageType, type Inspection, refused } from "./problem.js";

const MAX_PNG_BYTES = 400_000;
// Cameras write files with harmless flaws, which the default would refuse.
const OPTIONS = { autoOrient: true, failOn: "error", limitInputPixels: MAX_SOURCE_PIXELS } as const;

// A cache and more threads would only add to the memory of the parser process.
sharp.cache(false);
sharp.concurrency(1);

/** Upright, without metadata, and no larger than models use. Of an animation, the first frame. */
export async function shrinkImage(bytes: Uint8Array, type: ImageType): Promise<Inspection> {
  const source = await open(bytes, type);
  const { autoOrient: upright, pages = 1 } = await source.metadata();
  // Scanners and fax machines write these, so they are treated as a scanned PDF is.
  if (type === "tiff" && pages > 1)
    return refused(
      "no_text",
      Array.from({ length: pages }, (_, at) => at + 1),
    );
  const layout = layOut(upright);
  if (layout === undefined) return refused("too_large");

  const pixels = await resized(source, layout);
  const isPhoto = type === "jpeg" || type === "heic";
  const images: Image[] = [];
  for (const strip of layout.strips) {
    images.push(await encode(pixels.clone().extract({ left: 0, width: layout.width, ...strip }), !isPhoto));
  }
  return { kind: "images", images };
}

/** sharp reads neither HEIC nor BMP. */
async function open(bytes: Uint8Array, type: ImageType): Promise<Sharp> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (type === "heic") return fromPixels(await (await import("heic-decode")).default({ buffer }));
  if (type !== "bmp") return sharp(bytes, OPTIONS);
  const bitmap = (await import("bmp-ts")).decode(buffer, { toRGBA: true });
  // Most BMP files leave the fourth byte of a pixel at zero, and do not mean transparency by it.
  for (let at = 3; at < bitmap.data.length; at += 4) bitmap.data[at] = 255;
  return fromPixels(bitmap).removeAlpha();
}

export function fromPixels({ data, width, height }: Size & { data: Uint8Array | Uint8ClampedArray }): Sharp {
  return sharp(data, { raw: { width, height, channels: 4 } });
}

/** Counted from 1. */
export function pageOfTiff(bytes: Uint8Array, page: number): Sharp {
  return sharp(bytes, { ...OPTIONS, page: page - 1 });
}

/** Undefined if it would be illegible, or if nothing came of drawing it. */
export async function encodePage(source: Sharp): Promise<Image | undefined> {
  const size = sizeOfPage((await source.metadata()).autoOrient, 1);
  const pixels = size && (await resized(source, size));
  if (!pixels || (await pixels.stats()).channels.every(({ min, max }) => min === max)) return undefined;
  return encode(pixels, true);
}

/** Unpacks the source once, however often the result is encoded. */
async function resized(source: Sharp, { width, height }: Size): Promise<Sharp> {
  const { data, info } = await source
    .resize(width, height, { fit: "fill" })
    .raw()
    .toBuffer({ resolveWithObject: true });
  return sharp(data, { raw: { width, height, channels: info.channels } });
}

/** Screenshots and drawings stay lossless if that is small enough. Otherwise they keep full colour resolution. */
async function encode(pixels: Sharp, mayBeDrawn: boolean): Promise<Image> {
  const png = mayBeDrawn ? await pixels.clone().png().toBuffer() : undefined;
  if (png && png.length <= MAX_PNG_BYTES) return { mediaType: "image/png", bytes: png };
  const jpeg = pixels
    .flatten({ background: "white" })
    .jpeg({ quality: 80, chromaSubsampling: mayBeDrawn ? "4:4:4" : "4:2:0" });
  return { mediaType: "image/jpeg", bytes: await jpeg.toBuffer() };
}
