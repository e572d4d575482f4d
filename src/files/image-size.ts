export interface Size {
  width: number;
  height: number;
}

/** How an image is scaled, and the strips that it is then cut into from top to bottom. */
interface Layout extends Size {
  strips: { top: number; height: number }[];
}

/** Above a phone's 108 megapixels. */
export const MAX_SOURCE_PIXELS = 120_000_000;
/** Providers scale anything larger down themselves, or refuse it. */
const MAX_SIDE = 2000;
const MAX_PIXELS = 2_250_000;

/** As many as fit one request, with the default window. */
const MAX_STRIPS = 8;
const MAX_STRIP_WIDTH = 1568;
const MAX_STRIP_PIXELS = 1_700_000;
/** A phone's text is still legible at this width. */
const MIN_STRIP_WIDTH = 480;
/** A line of text that one strip cuts through is whole in the next. */
const OVERLAP = 60;

export function fitsModels({ width, height }: Size): boolean {
  return Math.max(width, height) <= MAX_SIDE && width * height <= MAX_PIXELS;
}

/** Undefined if the image is too long to stay legible. */
export function layOut(source: Size): Layout | undefined {
  if (isLongScreenshot(source)) return layOutInStrips(source);
  const size = fitted(source, 1);
  return { ...size, strips: [{ top: 0, height: size.height }] };
}

/** A page goes as one image. Undefined if it is too long for that. */
export function sizeOfPage(source: Size, maxScale: number): Size | undefined {
  const size = fitted(source, maxScale);
  return size.height >= MAX_SIDE && size.width < MIN_STRIP_WIDTH ? undefined : size;
}

function fitted(source: Size, maxScale: number): Size {
  const { width, height } = source;
  return scaled(
    source,
    Math.min(maxScale, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height))),
  );
}

/** Longer than a phone's screen or, if it is wider than one, than a photo. */
function isLongScreenshot({ width, height }: Size): boolean {
  return height > MAX_SIDE && height / width > (width < 1500 ? 2.4 : 1.8);
}

function layOutInStrips(source: Size): Layout | undefined {
  const narrowest = Math.min(source.width, MIN_STRIP_WIDTH);
  for (let width = Math.min(source.width, MAX_STRIP_WIDTH); width >= narrowest; width -= 8) {
    const size = scaled(source, width / source.width);
    const tallest = Math.min(MAX_SIDE, Math.floor(MAX_STRIP_PIXELS / width));
    const count = Math.ceil((size.height - OVERLAP) / (tallest - OVERLAP));
    if (count > MAX_STRIPS) continue;
    const step = Math.ceil((size.height - OVERLAP) / count);
    const strips = Array.from({ length: count }, (_, index) => ({
      top: index * step,
      height: Math.min(step + OVERLAP, size.height - index * step),
    }));
    return { ...size, strips };
  }
  return undefined;
}

function scaled({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}
