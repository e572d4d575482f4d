// One page, from its drawing to its text.
import type { PDFPageProxy } from "pdfjs-dist";
import { isGarbledPage } from "../garbled.js";
import type { LastTable } from "./aligned-tables.js";
import { ordinaryPage } from "./characters.js";
import { drawingOf } from "./drawing.js";
import { withFormValues } from "./form.js";
import { type Box, holdsCentreOf, multiply, rotation, type Span, turned } from "./geometry.js";
import type { Font } from "./glyphs.js";
import { layOut, layOutPage } from "./layout.js";
import { joinRules, type Rules } from "./paths.js";
import { isStampedScan, looksScanned, type Picture, picturesOf } from "./pictures.js";
import { byDirection, spansOf } from "./spans.js";

export interface Page {
  kind: "plain" | "scan" | "garbled";
  /** On a scan, a few words count only if they are as large as a title. */
  hasText: boolean;
  pictures: Picture[];
  /** Its text, with a mark for each of these pictures. */
  toText(pictures: readonly Picture[], last: LastTable): string;
}

/** A scan may carry this much real text: a page number, or the scanner's name. */
const MAX_STAMP_BYTES = 80;
const MIN_TITLE_SIZE = 16;
const NO_RULES: Rules = { horizontal: [], vertical: [] };

export async function readPage(source: PDFPageProxy, gbkFonts: Set<Font>): Promise<Page> {
  const drawing = await drawingOf(source);
  const [[angle, glyphs] = [0, []], ...otherDirections] = byDirection(drawing.glyphs);
  // The page is turned so that most of its text is upright.
  const turn = <Placed extends Box>(box: Placed): Placed => turned(box, angle);
  const rules = joinRules(drawing.rules.map(turn));
  const matrix = multiply(rotation(angle), drawing.matrix);
  const spans = withFormValues(
    spansOf(glyphs, rules, gbkFonts),
    await source.getAnnotations(),
    matrix,
    rules,
  );

  // Text in another direction stays in its cell of a table. A watermark or a note in the margin comes last.
  const asides = otherDirections.map(([own, others]) =>
    spansOf(others, NO_RULES, gbkFonts).filter((span) => {
      const placed = turned(span, angle - own);
      const isInCell = (own - angle) % 90 === 0 && isBetweenWalls(placed, rules);
      if (isInCell) spans.push(placed);
      return !isInCell;
    }),
  );

  const { page, images, shapes } = drawing;
  const words = [...spans, ...asides.flat()].map(({ text }) => text.trim()).join("\n");
  const isBrief = Buffer.byteLength(words) <= MAX_STAMP_BYTES;
  const level = angle % 90 === 0 ? spans : [];
  const hasTitle = level.some(({ size }) => size >= MIN_TITLE_SIZE);
  const isScan = isBrief ? looksScanned(drawing) : !hasTitle && isStampedScan(drawing, level);
  const isGarbled = isGarbledPage(words);
  return {
    kind: isGarbled ? "garbled" : isScan ? "scan" : "plain",
    hasText: !isGarbled && (isScan ? hasTitle || !isBrief : words !== ""),
    pictures: picturesOf({ page: turn(page), images: images.map(turn), shapes: shapes.map(turn) }, spans),
    toText(pictures: readonly Picture[], last: LastTable): string {
      const parts = [layOutPage(spans, rules, pictures, last), ...asides.map((aside) => layOut(aside))];
      return ordinaryPage(parts.filter((part) => part !== "").join("\n"));
    },
  };
}

function isBetweenWalls(span: Span, { vertical }: Rules): boolean {
  const walls = vertical.filter((rule) => holdsCentreOf({ ...rule, left: -Infinity, right: Infinity }, span));
  return walls.some(({ left }) => left <= span.left) && walls.some(({ right }) => right >= span.right);
}
