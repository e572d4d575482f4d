// Puts what stands on a page into reading order.
import { PICTURE_MARK } from "../notation.js";
import { alignedTableToText, type LastTable, lengthOfTable, noTable } from "./aligned-tables.js";
import { withNarrowCells, withoutStagger } from "./cells.js";
import { CJK } from "./characters.js";
import { splitAtGutter } from "./columns.js";
import { withFractions } from "./fractions.js";
import {
  area,
  boundsOf,
  DEFAULT_SIZE,
  height,
  holdsCentreOf,
  intersection,
  isNear,
  median,
  middle,
  type Span,
  width,
} from "./geometry.js";
import { type Line, linesOf, STARTS_ITEM, textOf } from "./lines.js";
import type { Rules } from "./paths.js";
import type { Picture } from "./pictures.js";
import { withRuledTables } from "./ruled-tables.js";

/** How often a page is divided into columns, and those again. */
const MAX_DEPTH = 12;
/** In ems. Shorter lines are more likely a list than a paragraph. */
const MIN_WRAPPED_WIDTH = 10;
/** A picture up to this height may be a cell in a row. */
const MAX_INLINE_HEIGHT = 60;
/** In lines: a page's footer and the next one's header. */
const MAX_TABLE_BREAK = 8;
const CHINESE_JOINT = new RegExp(`[${CJK}”’]\n[${CJK}“‘\\d]|\\d\n[${CJK}]`, "u");

export function layOutPage(
  spans: readonly Span[],
  rules: Rules,
  pictures: readonly Picture[],
  last: LastTable,
): string {
  return layOut(
    withRuledTables(
      withMarks(withFractions(withSmallInitials(spans), rules.horizontal), pictures),
      rules,
      layOut,
    ),
    last,
  );
}

/** A large first letter or number that stands beside several lines belongs to the first of them. */
function withSmallInitials(spans: readonly Span[]): Span[] {
  return spans.map((initial) => {
    if (initial.size < 2 * DEFAULT_SIZE || !/^(?:\p{Lu}|\d\d?\.?) ?$/u.test(initial.text)) return initial;
    const beside = spans.filter(
      (span) =>
        span.size < 0.6 * initial.size &&
        span.left > initial.right - span.size &&
        span.left < initial.right + initial.size &&
        height(intersection(span, initial)) > 0,
    );
    const [first] = beside.sort((one, other) => Math.round(one.top - other.top) || one.left - other.left);
    if (!first || !beside.some(({ top, left }) => top > middle(first) && left < first.left + 1))
      return initial;
    const isInWord = /^\p{Lu}\p{Ll}/u.test(initial.text + first.text);
    return { ...first, left: initial.left, right: first.left, text: initial.text + (isInWord ? "" : " ") };
  });
}

/** A drawing's mark takes in the text that stands on it, such as a chart's labels. */
function withMarks(spans: readonly Span[], pictures: readonly Picture[]): Span[] {
  const size = median(spans.map((span) => span.size)) || DEFAULT_SIZE;
  const marked: Picture[] = [];
  const marks: Span[] = [];
  let rest = spans;
  for (const picture of pictures.toSorted((one, other) => area(other) - area(one))) {
    if (marked.some((larger) => holdsCentreOf(larger, picture))) continue;
    marked.push(picture);
    const [labels, others] = [true, false].map((isOn) =>
      rest.filter((span) => holdsCentreOf(picture, span) === isOn),
    ) as [Span[], Span[]];
    const distance = (span: Span): number => Math.hypot(span.left - picture.left, span.top - picture.top);
    const [nearest] = rest.toSorted((one, other) => distance(one) - distance(other));
    const mark = {
      ...boundsOf([picture]),
      size,
      order: nearest?.order ?? 0,
      text: PICTURE_MARK,
      isBlock: true,
    };
    // Text that runs on beyond a drawing is no label: the drawing is a seal.
    const runsBeyond = (label: Span): boolean =>
      others.some(
        (other) => isNear(label, other, 0.3 * size) && Math.abs(middle(label) - middle(other)) < 0.3 * size,
      );
    if (labels.length > 0 && picture.isDrawing && !labels.some(runsBeyond)) {
      marks.push({ ...mark, text: `${PICTURE_MARK}\n${layOut(labels)}` });
      rest = others;
    } else if (labels.length > 0) marks.push({ ...mark, top: picture.bottom });
    else if (height(picture) > MAX_INLINE_HEIGHT) marks.push(mark);
    else {
      const top = middle(picture) - size / 2;
      marks.push({ ...mark, top, bottom: top + size, text: ` ${PICTURE_MARK} `, isBlock: false });
    }
  }
  return [...rest, ...marks];
}

export function layOut(spans: readonly Span[], last: LastTable = noTable(), depth = 0): string {
  const lines = linesOf(spans);
  const parts = depth < MAX_DEPTH ? splitAtGutter(lines) : undefined;
  if (parts === undefined) return columnToText(withoutStagger(withNarrowCells(lines, last.lines)), last);
  return parts.flatMap((part) => (part.length > 0 ? layOut(part, last, depth + 1) : [])).join("\n");
}

/** Paragraphs and tables. A table has empty lines around it, so that two are not taken for one. */
function columnToText(lines: readonly Line[], last: LastTable): string {
  let text = "";
  for (let at = 0; at < lines.length; ) {
    const length = lengthOfTable(lines, at);
    const table = length > 0 ? alignedTableToText(lines.slice(at, at + length), last) : undefined;
    const end = at + (length || 1);
    if (table !== undefined) text += `\n\n${table}\n\n`;
    else
      for (const [offset, line] of lines.slice(at, end).entries()) {
        text += line.spans[0]?.isBlock
          ? `\n\n${line.spans[0].text}\n\n`
          : textOf(line) + (runsOn(lines, at + offset) ? "" : "\n");
      }
    if (table === undefined) last.distance += end - at;
    if (last.distance > MAX_TABLE_BREAK) Object.assign(last, noTable());
    at = end;
  }
  return text.replace(/\n{3,}/g, "\n\n").replace(/^\n+|\n+$/g, "");
}

/** Chinese wraps in the middle of a word, so a line that fills its column is joined to the next. */
function runsOn(lines: readonly Line[], at: number): boolean {
  const [line, next] = [lines[at], lines[at + 1]];
  if (!line || !next || next.cells.length > 1 || width(line) < MIN_WRAPPED_WIDTH * line.size) return false;
  const [text, nextText] = [textOf(line), textOf(next)];
  const { size } = line;
  const around = lines
    .slice(Math.max(0, at - 4), at + 5)
    .filter((other) => Math.abs(other.size - size) < 0.15 * size);
  const isFull = (other: Line): boolean =>
    other.right > boundsOf(around).right - (/^\w/.test(nextText) ? 5 : 2.2) * size;
  const isHanging = STARTS_ITEM.test(text) && next.left < line.left + 6 * size;
  return (
    CHINESE_JOINT.test(`${text.slice(-2)}\n${nextText.slice(0, 2)}`) &&
    isFull(line) &&
    (around.filter(isFull).length > 1 || isHanging || width(line) > 24 * size) &&
    around.includes(next) &&
    next.top - line.bottom < 1.3 * size &&
    (next.left < line.left + size || isHanging) &&
    !/[。！？；：][”’」』）]?$/.test(text) &&
    !STARTS_ITEM.test(nextText)
  );
}
