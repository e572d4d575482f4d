// Finds text that is set in columns. Taking a table for columns would part its rows, so in doubt it is a table.
import { runsOf } from "../../base/runs.js";
import { boundsOf, groupBy, height, median, type Span, width } from "./geometry.js";
import { type Line, linesOf, MIN_CELL_GAP, STARTS_WITH_BULLET } from "./lines.js";

/** How many of the commonest left edges are tried as the start of a column. */
const MAX_EDGES = 12;
/** In ems. */
const MIN_COLUMN_WIDTH = 9;

/** What stands above the columns, the left one, the rest of them, and what stands below. */
export function splitAtGutter(lines: readonly Line[]): Span[][] | undefined {
  const em = median(lines.map(({ size }) => size));
  const bands = edgesOf(lines, em).flatMap((edge) => {
    const x = edge - 0.4 * MIN_CELL_GAP * em;
    const isClear = ({ spans }: Line): boolean => !spans.some(({ left, right }) => left < x && right > x);
    const runs = runsOf(lines, (line, above) => isClear(line) && isClear(above));
    return runs.flatMap((run) => (run.length > 1 ? { x, run } : []));
  });
  for (const { x, run } of bands.sort((one, other) => other.run.length - one.run.length)) {
    const columns = columnsIn(run, x);
    if (columns === undefined) continue;
    // The short last line of a paragraph above stays with it.
    const band = columns.slice(columns.findIndex(({ right }) => right > x));
    const start = lines.indexOf(band[0] as Line);
    return [spansIn(lines.slice(0, start)), ...sidesOf(band, x), spansIn(lines.slice(start + band.length))];
  }
  return undefined;
}

function edgesOf(lines: readonly Line[], em: number): number[] {
  const leftmost = boundsOf(lines).left;
  const lefts = lines
    .flatMap(({ cells }) => cells.map(({ left }) => left))
    .filter((left) => left > leftmost + 4 * em);
  const groups = [...groupBy(lefts, (left) => Math.round(left / 2)).values()];
  const commonest = groups.sort((one, other) => other.length - one.length).slice(0, MAX_EDGES);
  return commonest.map(median).sort((one, other) => one - other);
}

/** Of lines that leave a gutter at `x`, those that are columns. */
function columnsIn(run: readonly Line[], x: number): Line[] | undefined {
  // Programs draw a column to its end before the next, and a table or a page's header from side to side.
  const drawn = spansIn(run).sort((one, other) => one.order - other.order);
  const visits = runsOf(drawn, (span, previous) => span.left < x === previous.left < x);
  const pairs = visits.slice(1).map((visit, at) => new Set([...(visits[at] ?? []), ...visit]));
  const inOrder = pairs.sort((one, other) => other.size - one.size)[0];
  if (inOrder === undefined) return undefined;
  const isOurs = ({ spans }: Line): boolean => spans.every((span) => span.isBlock || inOrder.has(span));
  const isDrawnAsColumns = visits.length <= 3 || run.filter(isOurs).length > 0.6 * run.length;
  const band = withoutMargins(
    isDrawnAsColumns ? run.slice(run.findIndex(isOurs), run.findLastIndex(isOurs) + 1) : run,
  );

  // The narrow gaps of justified Chinese may line up by chance.
  const narrow = band.filter(({ cells }) => cells.some(({ left, right }) => left < x && right > x));
  if (narrow.length > band.length / 3) return undefined;

  const [left = [], right = []] = sidesOf(band, x).map(linesOf);
  if (left.length === 0 || right.length === 0) return undefined;
  const both = (test: (side: readonly Line[]) => boolean): boolean => test(left) && test(right);
  if (both(isList)) return band;
  // Cells of several lines, as in a contract in two languages, are drawn in turns.
  if (!isDrawnAsColumns) return both(isProse) && visits.length > band.length ? band : undefined;
  if (both((side) => side.length >= 3 && isWide(side))) return band;
  // The last few lines of a text.
  if (left.length > 1 && left.every((line) => isWide([line])) && isWide(right)) return band;
  const isText = (side: readonly Line[]): boolean =>
    isOneCellWide(side) && (side.length >= 3 || isWide(side));
  if (both(isText) && hasOwnLines(left, right) && hasOwnLines(right, left)) return band;
  const isBlock = ({ spans: [first] }: Line): boolean => first?.isBlock === true && height(first) > 0;
  const isBesideBlock = [left, right].some(
    (side) => side.every(isBlock) || (side.some(isBlock) && both(isOneCellWide)),
  );
  return isBesideBlock || (isProse(left) && isWide(right)) ? band : undefined;
}

function isOneCellWide(lines: readonly Line[]): boolean {
  return median(lines.map(({ cells }) => cells.length)) === 1;
}

/** Whether some lines have nothing level with them on the other side. */
function hasOwnLines(lines: readonly Line[], others: readonly Line[]): boolean {
  const isOwn = (line: Line): boolean =>
    !others.some(({ bottom }) => Math.abs(bottom - line.bottom) < 0.15 * line.size);
  return lines.filter(isOwn).length >= 2;
}

/** Without a page's header and footer, which stand off from the columns. */
function withoutMargins(lines: readonly Line[]): Line[] {
  const isApart = (above?: Line, below?: Line): boolean =>
    above !== undefined &&
    below !== undefined &&
    !above.spans[0]?.isBlock &&
    !below.spans[0]?.isBlock &&
    below.top - above.bottom > 1.8 * below.size;
  return lines.slice(
    isApart(lines[0], lines[1]) ? 1 : 0,
    isApart(lines.at(-2), lines.at(-1)) ? -1 : undefined,
  );
}

function isWide(lines: readonly Line[]): boolean {
  return (
    median(lines.map(({ cells: [first], size }) => (first ? width(first) / size : 0))) >= MIN_COLUMN_WIDTH
  );
}

/** Most lines of running text fill their column, and end in mid-sentence. */
function isProse(lines: readonly Line[]): boolean {
  const firsts = lines.flatMap(({ cells }) => cells.slice(0, 1));
  const usual = median(firsts.map(width));
  const full = firsts.filter(
    (cell) => Math.abs(width(cell) - usual) < 0.2 * usual && !/[.。!！?？;；]$/.test(cell.text),
  );
  return isWide(lines) && full.length >= Math.max(3, lines.length / 2);
}

function isList(lines: readonly Line[]): boolean {
  const items = lines.filter(({ cells: [first] }) => STARTS_WITH_BULLET.test(first?.text ?? ""));
  return items.length >= Math.max(2, lines.length / 3);
}

function sidesOf(lines: readonly Line[], x: number): Span[][] {
  const spans = spansIn(lines);
  return [spans.filter(({ left }) => left < x), spans.filter(({ left }) => left >= x)];
}

function spansIn(lines: readonly Line[]): Span[] {
  return lines.flatMap(({ spans }) => spans);
}
