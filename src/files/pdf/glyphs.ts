// Places each character that a text operator shows.
import { type Box, isNear, type Matrix, multiply, pointAt, rotation, turned } from "./geometry.js";

/** Its box is on the page turned by its angle, so that all text runs from left to right. */
export interface Glyph extends Box {
  text: string;
  size: number;
  font: Font;
  /** The direction of writing, clockwise in degrees. Vertical Chinese has 90. */
  angle: number;
}

/** The parts of PDF.js's untyped fonts and glyphs that are read here. */
export interface Font {
  fontMatrix?: Matrix;
  bbox?: number[];
  isType3Font?: boolean;
  vertical?: boolean;
}

interface ShownGlyph {
  unicode: string;
  width: number;
  vmetric?: number[];
  isSpace: boolean;
}

export interface TextState {
  matrix: Matrix;
  /** The text matrix at the start of the line, and how far writing has moved from there. */
  line: Matrix;
  advance: number;
  font?: Font;
  size: number;
  charSpacing: number;
  wordSpacing: number;
  stretch: number;
  rise: number;
}

/** The share of a glyph's box that is above the baseline. */
export const ASCENT = 0.8;
/** Recognised text follows the skew of its scan. */
const MAX_SKEW_DEGREES = 8;

/** Moves `state.advance` on. A number among the glyphs is a step back, in thousandths of an em. */
export function glyphsOf(shown: readonly (ShownGlyph | number)[], state: TextState, page: Box): Glyph[] {
  const { font = {}, rise } = state;
  const { vertical = false, fontMatrix: [unit] = [0.001] } = font;
  const onPage = multiply(state.matrix, state.line);
  const stretch = vertical ? 1 : state.stretch;
  const [x, y] = vertical ? [-onPage[2], -onPage[3]] : [onPage[0], onPage[1]];
  const angle = snapped((Math.atan2(y * state.size, x * state.size) * 180) / Math.PI);
  const upright = multiply(rotation(angle), onPage);
  const size = Math.abs(state.size * emOf(font) * upright[vertical ? 0 : 3]);
  const pen = (advance: number): Box =>
    vertical ? pointAt(upright, 0, -advance) : pointAt(upright, advance, rise);
  const visible = turned(page, angle);
  const sign = vertical ? -1 : 1;

  const glyphs: Glyph[] = [];
  for (const item of shown) {
    if (typeof item === "number") {
      state.advance -= (sign * item * state.size * stretch) / 1000;
      continue;
    }
    const length =
      (vertical && item.vmetric ? -(item.vmetric[0] ?? 0) : item.width) * unit * state.size * stretch;
    const [start, end] = [pen(state.advance), pen(state.advance + length)];
    state.advance += length + sign * (state.charSpacing + (item.isSpace ? state.wordSpacing : 0)) * stretch;
    const top = start.top - size * (vertical ? 0.5 : ASCENT);
    const [left, right] = [Math.min(start.left, end.left), Math.max(start.left, end.left)];
    const glyph = { text: item.unicode, left, right, top, bottom: top + size, size, font, angle };
    if (size > 0 && isNear(glyph, visible)) glyphs.push(glyph);
  }
  return glyphs;
}

function snapped(angle: number): number {
  const square = Math.round(angle / 90) * 90;
  return (Math.round(Math.abs(angle - square) <= MAX_SKEW_DEGREES ? square : angle) + 360) % 360;
}

/** A font of bitmaps, as old TeX embeds, counts in pixels and not in ems. */
function emOf({ isType3Font, bbox = [], fontMatrix }: Font): number {
  const tallest = Math.abs(((bbox[3] ?? 0) - (bbox[1] ?? 0)) * (fontMatrix?.[3] ?? 0));
  return isType3Font && tallest > 4 ? tallest : 1;
}
