// Follows a page's drawing operators, to learn where everything is. PDF.js's own text content would not
// do: it joins the text of neighbouring cells, and knows nothing of rules and pictures.
import type { PDFPageProxy } from "pdfjs-dist";
import {
  area,
  type Box,
  IDENTITY,
  intersection,
  isNear,
  type Matrix,
  multiply,
  transformed,
} from "./geometry.js";
import { type Font, type Glyph, glyphsOf, type TextState } from "./glyphs.js";
import { AnnotationMode, OPS } from "./library.js";
import { type Shape, tracePath } from "./paths.js";

/** What a page shows, as it is displayed. */
export interface Drawing {
  page: Box;
  /** From the file's coordinates to these. */
  matrix: Matrix;
  glyphs: Glyph[];
  rules: Box[];
  shapes: Shape[];
  images: Box[];
}

const UNIT_SQUARE: Box = { left: 0, top: 0, right: 1, bottom: 1 };
const MIN_IMAGE_AREA = 100;
const FILLS: readonly number[] = [OPS.fill, OPS.eoFill];

export async function drawingOf(source: PDFPageProxy): Promise<Drawing> {
  const { fnArray, argsArray } = await source.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const { width, height, transform } = source.getViewport({ scale: 1 });
  const page = { left: 0, top: 0, right: width, bottom: height };
  const matrix = transform as unknown as Matrix;
  const drawing: Drawing = { page, matrix, glyphs: [], rules: [], shapes: [], images: [] };
  const text = { size: 0, charSpacing: 0, wordSpacing: 0, stretch: 1, rise: 0, line: IDENTITY, advance: 0 };
  let state: TextState & { leading: number; clip: Box } = { ...text, matrix, leading: 0, clip: page };
  const saved: (typeof state)[] = [];
  let isClipping = false;
  let isUnusedTransform = false;

  // Images are never unpacked, so they are not in the list. What is there is the transform that would have
  // stretched one from the unit square, and that ends before anything else is drawn with it.
  const noteImage = (): void => {
    const image = intersection(transformed(UNIT_SQUARE, state.matrix), state.clip);
    if (isUnusedTransform && area(image) > MIN_IMAGE_AREA) drawing.images.push(image);
    isUnusedTransform = false;
  };
  const transformBy = (inner: Matrix): void => {
    const isUndoing = area(transformed(UNIT_SQUARE, inner)) < 1 / MIN_IMAGE_AREA;
    if (isUndoing) noteImage();
    state.matrix = multiply(state.matrix, inner);
    isUnusedTransform = true;
  };
  const startLine = (line: Matrix): void => void Object.assign(state, { line, advance: 0 });
  const moveLine = (x: number, y: number): void => startLine(multiply(state.line, [1, 0, 0, 1, x, y]));
  const setFont = async ([name, size]: [string, number]): Promise<void> => {
    state.font = await new Promise<Font>((resolve) => source.commonObjs.get(name, resolve));
    state.size = size;
  };

  for (const [at, operator] of fnArray.entries()) {
    const args = argsArray[at];
    switch (operator) {
      case OPS.save:
        saved.push({ ...state });
        break;
      case OPS.paintFormXObjectBegin:
        saved.push({ ...state });
        transformBy(args[0] ?? IDENTITY);
        break;
      case OPS.transform:
        transformBy(args);
        break;
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        noteImage();
        state = saved.pop() ?? state;
        break;
      case OPS.shadingFill:
        isUnusedTransform = false;
        break;
      case OPS.clip:
      case OPS.eoClip:
        isClipping = true;
        break;
      case OPS.constructPath: {
        const [paint, [path], bounds] = args;
        if (path && paint !== OPS.endPath) {
          isUnusedTransform = false;
          const { rules, shapes } = tracePath(path, state.matrix, !FILLS.includes(paint));
          for (const rule of rules)
            if (isNear(rule, state.clip, 1)) drawing.rules.push(intersection(rule, page));
          for (const shape of shapes) drawing.shapes.push({ ...shape, ...intersection(shape, state.clip) });
        }
        if (isClipping && bounds) {
          const [left, top, right, bottom] = bounds;
          state.clip = intersection(state.clip, transformed({ left, top, right, bottom }, state.matrix));
        }
        isClipping = false;
        break;
      }
      case OPS.setFont:
        await setFont(args);
        break;
      case OPS.setGState:
        for (const [key, value] of args[0]) if (key === "Font") await setFont(value);
        break;
      case OPS.setCharSpacing:
        state.charSpacing = args[0];
        break;
      case OPS.setWordSpacing:
        state.wordSpacing = args[0];
        break;
      case OPS.setHScale:
        state.stretch = args[0] / 100;
        break;
      case OPS.setTextRise:
        state.rise = args[0];
        break;
      case OPS.setLeading:
        state.leading = args[0];
        break;
      case OPS.beginText:
        startLine(IDENTITY);
        break;
      case OPS.setTextMatrix:
        startLine(args[0]);
        break;
      case OPS.setLeadingMoveText:
        state.leading = -args[1];
        moveLine(args[0], args[1]);
        break;
      case OPS.moveText:
        moveLine(args[0], args[1]);
        break;
      case OPS.nextLine:
        moveLine(0, -state.leading);
        break;
      case OPS.showText:
        isUnusedTransform = false;
        for (const glyph of glyphsOf(args[0], state, page)) drawing.glyphs.push(glyph);
        break;
    }
  }
  noteImage();
  return drawing;
}
