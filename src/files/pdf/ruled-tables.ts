// Tables whose borders are drawn.
import { runsOf } from "../../base/runs.js";
import { PICTURE_MARK } from "../notation.js";
import { repeated, rowToLine } from "../table.js";
import { hasNumbers, rowsToText, type Slots, slotsOf } from "./aligned-tables.js";
import { type Box, boundsOf, groupBy, holdsCentreOf, isNear, middle, type Span, width } from "./geometry.js";
import { isWrapped, joinWrapped, type Line, linesOf } from "./lines.js";
import { RULE_REACH, type Rules } from "./paths.js";

/** A merged cell is the same object in each place that it covers. */
interface Cell extends Box {
  spans: Span[];
}

const MAX_PLACES = 50_000;
/** On both sides of a cell's text together, as Word has it. */
const PADDING = 11;

/** Replaces the spans in each table by one block. `layOut` reads a cell that is as wide as its table. */
export function withRuledTables(
  spans: readonly Span[],
  rules: Rules,
  layOut: (spans: Span[]) => string,
): Span[] {
  let rest = [...spans];
  // A table inside a frame goes first.
  for (const frame of framesOf(rules).sort((one, other) => width(one) - width(other))) {
    const inside = new Set(rest.filter((span) => holdsCentreOf(frame, span)));
    const [first] = inside;
    const grid = inside.size > 1 ? gridOf(frame, [...inside]) : undefined;
    if (!first || !grid) continue;
    const text = grid
      .map((row, at) => rowToText(row, grid[at - 1] ?? [], layOut))
      .filter((row) => /[^\s|]/.test(row));
    rest = [
      ...rest.filter((span) => !inside.has(span)),
      { ...first, ...boundsOf([frame]), text: text.join("\n"), isBlock: true },
    ];
  }
  return rest;
}

/** Each set of rules that touch one another. */
function framesOf({ horizontal, vertical }: Rules): (Box & Rules)[] {
  const [across, down] = [new Set(horizontal), new Set(vertical)];
  const frames: (Box & Rules)[] = [];
  for (const start of down) {
    const found = new Set([start]);
    for (const rule of found) {
      const [own, crossing] = across.has(rule) ? [across, down] : [down, across];
      own.delete(rule);
      for (const other of crossing) if (isNear(rule, other, RULE_REACH)) found.add(other);
    }
    const isFound = (rule: Box): boolean => found.has(rule);
    frames.push({
      ...boundsOf([...found]),
      horizontal: horizontal.filter(isFound),
      vertical: vertical.filter(isFound),
    });
  }
  return frames;
}

/** Undefined for a mere box, and where the rules leave too many columns undivided. */
function gridOf(frame: Box & Rules, spans: readonly Span[]): Cell[][] | undefined {
  const xs = edges([frame.left, frame.right, ...frame.vertical.map(({ left }) => left)]);
  const ys = edges([frame.top, frame.bottom, ...frame.horizontal.map(({ top }) => top)]);
  if (xs.length < 3 || ys.length < 2 || xs.length * ys.length > MAX_PLACES) return undefined;
  const indexIn = (all: number[], value: number): number =>
    Math.max(
      0,
      all.findLastIndex((edge) => edge <= value),
    );
  const walls = groupBy(frame.vertical, ({ left }) => indexIn(xs, left));
  const floors = groupBy(frame.horizontal, ({ top }) => indexIn(ys, top));

  const grid: Cell[][] = [];
  for (const [down, bottom] of ys.slice(1).entries()) {
    const row: Cell[] = [];
    for (const [across, right] of xs.slice(1).entries()) {
      const place = { left: xs[across] ?? 0, top: ys[down] ?? 0, right, bottom };
      const [x, y] = [(place.left + right) / 2, middle(place)];
      const hasWall = walls.get(across)?.some((rule) => rule.top < y && rule.bottom > y);
      const hasCeiling = floors.get(down)?.some((rule) => rule.left < x && rule.right > x);
      const cell = (hasWall ? undefined : row.at(-1)) ??
        (hasCeiling ? undefined : grid.at(-1)?.[across]) ?? { ...place, spans: [] };
      row.push(Object.assign(cell, boundsOf([cell, place])));
    }
    grid.push(row);
  }
  // A spreadsheet's text may run on over the next cell, so its start counts.
  for (const span of spans) {
    const row = grid[indexIn(ys, middle(span))] ?? grid.at(-1);
    (row?.[indexIn(xs, span.left + Math.min(width(span), span.size) / 2)] ?? row?.at(-1))?.spans.push(span);
  }
  const filled = [...new Set(grid.flat())].filter((cell) => cell.spans.length > 0);
  const isUndivided = (cell: Cell): boolean =>
    linesOf(cell.spans).every(
      ({ cells }) => cells.filter(({ text }) => !/^\p{sc=Han}$/u.test(text)).length > 1,
    );
  return filled.length > 1 && filled.filter(isUndivided).length <= filled.length / 3 ? grid : undefined;
}

function edges(values: number[]): number[] {
  const sorted = values.sort((one, other) => one - other);
  return runsOf(sorted, (value, previous) => value - previous < 1.5 * RULE_REACH).map(([first]) => first);
}

function rowToText(row: readonly Cell[], above: readonly Cell[], layOut: (spans: Span[]) => string): string {
  const [first] = row;
  if (first && row.every((cell) => cell === first)) return first === above[0] ? "" : layOut(first.spans);
  const isRepeat = (cell: Cell, at: number): boolean => cell === row[at - 1] || cell === above[at];
  const lines = row.map((cell) => linesOf(cell.spans).map(asSpan));
  if (row.every((cell) => cell.top === first?.top && cell.bottom === first.bottom) && !row.some(isRepeat)) {
    const columns = row.map((cell) => ({
      ...cell,
      right: cell.right - PADDING / 2,
      left: cell.left + PADDING / 2,
    }));
    const levels = linesOf(lines.flat()).map(({ spans }) => slotsOf(spans, row));
    if (holdsRows(levels, columns)) return rowsToText(levels, columns);
  }
  return rowToLine(
    row.map((cell, at) => {
      const text = joinWrapped(lines[at] ?? [], width(cell) - PADDING);
      return isRepeat(cell, at) ? repeated(text.replaceAll(PICTURE_MARK, "")) : text;
    }),
  );
}

function asSpan(line: Line): Span {
  return { ...line, order: line.spans[0]?.order ?? 0, text: line.cells.map(({ text }) => text).join(" ") };
}

/** Statements and invoices often have no rules between their rows. */
function holdsRows(levels: readonly Slots[], [firstColumn]: readonly Box[]): boolean {
  const full = levels.filter(([first, ...others]) => first && others.some((slot) => slot));
  const names = runsOf(
    full.flatMap(([first]) => first ?? []),
    (name, above) => isWrapped(above, name, width(firstColumn ?? name)),
  );
  return names.length > 2 || (full.length > 1 && full.every(hasNumbers));
}
