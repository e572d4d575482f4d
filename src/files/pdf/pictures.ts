// Tells pictures and charts from backgrounds, bullets and logos.
import type { Drawing } from "./drawing.js";
import {
  area,
  type Box,
  boundsOf,
  clusters,
  groupBy,
  height,
  holdsCentreOf,
  type Span,
  width,
} from "./geometry.js";
import type { Shape } from "./paths.js";

const MIN_SCAN_SHARE = 0.25;
const FULL_PAGE_SHARE = 0.8;
const MAX_STAMP_SHARE = 0.015;
/** What more text stands on is a background. */
const MAX_LABEL_SHARE = 0.2;
/** Text that was converted to outlines is drawn as one shape for each letter. */
const MIN_OUTLINES = 200;
/** The parts of one drawing are at most this far apart. */
const DRAWING_REACH = 15;
const MIN_DRAWING_SIDE = 40;
/** Of a page's shapes, or of its images. A map's further ones would only add to the same picture. */
const MAX_PARTS = 5000;

/** Whether images or outlines take up enough of a page that has hardly any text. */
export function looksScanned({ page, images, shapes }: Drawing): boolean {
  return (
    areaOf(images) > MIN_SCAN_SHARE * area(page) ||
    shapes.filter(({ bends }) => bends > 0).length >= MIN_OUTLINES
  );
}

/** Whether images fill the page, and the text is no more than a line or two that was added to the scan. */
export function isStampedScan({ page, images }: Drawing, spans: readonly Span[]): boolean {
  return areaOf(images) > FULL_PAGE_SHARE * area(page) && areaOf(spans) < MAX_STAMP_SHARE * area(page);
}

function areaOf(boxes: readonly Box[]): number {
  return boxes.reduce((sum, box) => sum + area(box), 0);
}

export interface Picture extends Box {
  /** What it has in common with its copies on other pages, if it could be a logo or an ornament. */
  likeness: string | undefined;
  /** The text on a drawing is part of it. An image under text is a seal or a watermark. */
  isDrawing: boolean;
}

export function picturesOf(
  { page, images, shapes }: Pick<Drawing, "page" | "images" | "shapes">,
  spans: readonly Span[],
): Picture[] {
  const textOn = (box: Box): number => areaOf(spans.filter((span) => holdsCentreOf(box, span)));
  const isInFront = (box: Box): boolean =>
    textOn(box) < (area(box) > FULL_PAGE_SHARE * area(page) ? 1 : MAX_LABEL_SHARE * area(box));
  const parts = <Part extends Box>(all: readonly Part[]): Part[] =>
    all.filter((part) => width(part) > 0 && height(part) > 0).slice(0, MAX_PARTS);
  const placeOf = ({ left, top, right, bottom }: Box): string =>
    [left, top, right, bottom].map(Math.round).join();
  // Images are not unpacked, and a catalogue has different ones in the same place. A logo is in the margin.
  const margin = height(page) / 8;
  const isInMargin = (box: Box): boolean => box.bottom < page.top + margin || box.top > page.bottom - margin;

  // One image may come in strips.
  const photos = clusters(parts(images).filter(isInFront), 0.5)
    .map(boundsOf)
    .filter((box) => Math.min(width(box), height(box)) >= 10 && Math.max(width(box), height(box)) >= 30)
    .map((box) => ({
      ...box,
      isDrawing: false,
      likeness: isInMargin(box) || textOn(box) > 0 ? placeOf(box) : undefined,
    }));
  const boxes = parts(shapes.filter(({ bends }) => bends === 0));
  const bent = parts(shapes.filter(({ bends }) => bends > 0));
  const drawings = clusters([...bent, ...barCharts(boxes, spans)], DRAWING_REACH).flatMap((members) => {
    const box = boundsOf(members);
    const bends = members.reduce((sum, shape) => sum + shape.bends, 0);
    const isDrawing = bends >= 3 && Math.min(width(box), height(box)) >= MIN_DRAWING_SIDE;
    return isDrawing ? { ...box, isDrawing, likeness: `${placeOf(box)} ${bends}` } : [];
  });
  return [...photos, ...drawings].filter(isInFront);
}

/** Bars are equally thick, start from one axis, differ in length, and unlike shaded cells hold no text. */
function barCharts(boxes: readonly Shape[], spans: readonly Span[]): Shape[] {
  const chartsAlong = (axis: "bottom" | "left", thickness: typeof width, length: typeof width): Shape[] =>
    [
      ...groupBy(boxes, (box) => `${Math.round(box[axis])} ${Math.round(thickness(box) / 2)}`).values(),
    ].flatMap((group) => {
      const bars =
        group.length < 3 ? [] : group.filter((box) => !spans.some((span) => holdsCentreOf(box, span)));
      return new Set(bars.map((bar) => Math.round(length(bar)))).size >= 3
        ? { ...boundsOf(bars), bends: bars.length }
        : [];
    });
  return [...chartsAlong("bottom", width, height), ...chartsAlong("left", height, width)];
}
