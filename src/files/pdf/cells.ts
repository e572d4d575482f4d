// One line alone does not show where its cells are. The lines around it do.
import { runsOf } from "../../base/runs.js";
import { type Box, boundsOf, type Span } from "./geometry.js";
import {
  cellsOf,
  changesScript,
  isNumber,
  type Line,
  MIN_CELL_GAP,
  MIN_NARROW_GAP,
  MIN_PLAIN_GAP,
} from "./lines.js";

/** How many lines up and down a gap is followed. */
const MAX_REACH = 100;
/** A list's marker, or one character of a word that is spread out. */
const LEADS_ON = /^(?:\w{1,3}[.)]|[^\w\s])$/u;

/** Whether two boxes share their left edge, their right edge or their centre. */
export function linesUp(one: Box, other: Box): boolean {
  const [left, right] = [one.left - other.left, one.right - other.right];
  return [left, right, (left + right) / 2].some((by) => Math.abs(by) < 0.5);
}

/**
 * A narrow gap parts two cells if it runs on through the lines around, which line up with what follows it.
 * @param earlier the lines of the last table, which these may continue
 */
export function withNarrowCells(lines: readonly Line[], earlier: readonly Line[]): Line[] {
  return lines.map((line, at) => {
    const isBorder = (span: Span, previous: Span): boolean => {
      const gap = span.left - previous.right;
      // A space ends a word, but a sheet's number formats also pad an amount with one.
      const isPadded =
        isNumber(previous.text) &&
        /\d $|^\W?\(.*\d\d\) $/.test(previous.text) &&
        gap > MIN_PLAIN_GAP * span.size;
      if ((previous.text.endsWith(" ") && !isPadded) || gap < MIN_NARROW_GAP * span.size) return false;
      const sides = [lines.slice(0, at).reverse(), lines.slice(at + 1)];
      return [gap / 2, 0.5].some((back) => isBorderAt(span.left - back, [previous, span], sides, earlier));
    };
    return line.spans.length > 1 ? { ...line, cells: cellsOf(line.spans, isBorder) } : line;
  });
}

/** @param sides the lines above and those below, the nearest first */
function isBorderAt(
  x: number,
  [previous, span]: [Span, Span],
  sides: Line[][],
  earlier: readonly Line[],
): boolean {
  const covers = ({ left, right }: Box): boolean => left < x && right > x;
  const untilCovered = (side: readonly Line[]): Line[] => {
    const near = side.slice(0, MAX_REACH);
    const end = near.findIndex(({ spans }) => spans.some(covers));
    return end < 0 ? near : near.slice(0, end);
  };
  const around = sides.flatMap(untilCovered);
  const isPlain = span.left - previous.right > MIN_PLAIN_GAP * span.size && !LEADS_ON.test(previous.text);
  if (isPlain && around.filter(covers).length > 1) return true;
  if (!around.some(({ spans }) => spans.some((other) => linesUp(span, other)))) return false;
  const parted = [...around, ...untilCovered(earlier)].filter(
    (line) => covers(line) && !line.cells.some(covers),
  );
  if (isPlain || !changesScript(previous.text, span.text)) return parted.length > 0;
  return parted.some(({ cells }) => cells.some(({ left }) => Math.abs(left - span.left) < 0.5));
}

/** Cells that are centred in their row stand half a line apart. Each goes up to the line that it overlaps. */
export function withoutStagger(lines: readonly Line[]): Line[] {
  const isBeside = (line: Line, above: Line, run: readonly Line[]): boolean => {
    const reach = MIN_CELL_GAP * line.size;
    const isApart = (cell: Span, other: Span): boolean =>
      !cell.isBlock && !other.isBlock && (cell.left > other.right + reach || other.left > cell.right + reach);
    return (
      line.top < above.bottom &&
      run.every(({ cells }) => cells.every((other) => line.cells.every((cell) => isApart(cell, other))))
    );
  };
  const fromLeft = (one: Box, other: Box): number => one.left - other.left;
  return runsOf(lines, isBeside).map((run) => ({
    ...run[0],
    ...boundsOf(run),
    spans: run.flatMap(({ spans }) => spans).sort(fromLeft),
    cells: run.flatMap(({ cells }) => cells).sort(fromLeft),
  }));
}
