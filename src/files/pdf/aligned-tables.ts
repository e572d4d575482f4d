// Tables without borders, which only the alignment of their text reveals.
import { runsOf } from "../../base/runs.js";
import { rowToLine } from "../table.js";
import { linesUp } from "./cells.js";
import { type Box, boundsOf, median, type Span, sharesWidth, width } from "./geometry.js";
import { isNumber, isWrapped, joinWrapped, type Line } from "./lines.js";

/** A line's text in each column. */
export type Slots = (Span | undefined)[];

/** A document's last table. On the next page it may go on without its header, and with a column empty. */
export interface LastTable {
  lines: readonly Line[];
  columns: readonly Box[];
  /** How many other lines have come since. */
  distance: number;
}

export function noTable(): LastTable {
  return { lines: [], columns: [], distance: 0 };
}

/** A line, and how it stands to the one above. */
interface Step {
  slots: Slots;
  /** In ems. */
  gap: number;
  /** Whether each of its cells could be the wrapped end of the one above. */
  mayWrap: boolean;
  /** Whether it looks like the rest of a row. */
  isRest: boolean;
}

/** In ems, between the lines of one cell. */
const MAX_LINE_GAP = 0.9;
const MAX_STRETCHED_LINES = 5;
const MAX_COLUMNS = 100;
const MAX_HEADER_LINES = 2;
/** How many lines in a row may have text in only one column. */
const MAX_LONE_LINES = 12;

/** How many lines from `start` on are one table. 0 if none starts there. */
export function lengthOfTable(lines: readonly Line[], start: number): number {
  const body = lines.slice(start);
  let model: Line | undefined;
  let rows = 0;
  let length = 0;
  for (const [at, line] of body.entries()) {
    const above = body[at - 1];
    const gap = above ? (line.top - above.bottom) / line.size : 0;
    const isRow = line.cells.length > 1;
    if (
      line.spans[0]?.isBlock ||
      line.cells.length > MAX_COLUMNS ||
      gap > (isRow ? 5 : 2) ||
      at - length > MAX_LONE_LINES
    )
      break;
    if (model && !fits(line, model, gap, rows)) break;
    if (isRow && !model && !body.slice(0, at).every((lead) => isLead(lead, line))) break;
    if (isRow && line.cells.length >= (model?.cells.length ?? 0)) model = line;
    if (isRow) rows++;
    if (isRow || (model && above && length === at && gap < 0.7 && endsRow(line, above, model)))
      length = at + 1;
  }
  return length;
}

/** A cell that is centred in its row may start above the first one, which is still drawn before it. */
function isLead(lead: Line, { cells: [first], top, size }: Line): boolean {
  return (
    first !== undefined &&
    top - lead.bottom < 4 * size &&
    lead.cells.every((cell) => cell.order > first.order && cell.left > first.right)
  );
}

/** The last row's cells may go on below it. If the first one does, it is drawn before the others. */
function endsRow({ left, size, cells: [cell] }: Line, above: Line, model: Line): boolean {
  return left > model.left + 2 * size || above.cells.some(({ order }) => order > (cell?.order ?? Infinity));
}

/** Whether the line keeps to the gaps between the cells of `model`. A heading or a total may span several columns. */
function fits(line: Line, model: Line, gap: number, rowsAbove: number): boolean {
  const bridges = (one: Line, other: Line): number =>
    one.cells.filter((cell) => other.cells.filter((under) => sharesWidth(cell, under)).length > 1).length;
  if (line.cells.length === 1) return bridges(line, model) === 0 && line.size < 1.15 * model.size;
  const [spanning, spanned] = [bridges(line, model), bridges(model, line)];
  if (spanning + spanned === 0) return true;
  const more = line.cells.length - model.cells.length;
  return (
    gap < 1.5 &&
    (more > 0
      ? spanning === 0 && rowsAbove <= MAX_HEADER_LINES && model.cells.every(isName)
      : more < 0 && spanning === 1 && spanned === 0)
  );
}

function isName(cell: Span): boolean {
  return width(cell) < 12 * cell.size;
}

/** Undefined if the gaps are more likely those of justified text or of a formula. Updates `last`. */
export function alignedTableToText(lines: readonly Line[], last: LastTable): string | undefined {
  const own = columnsOf(lines);
  const continued = continuedColumns(own, last.columns);
  if (!continued && lines.length < 2) return undefined;
  const cells = lines.flatMap((line) => line.cells);
  if (cells.filter(({ isMonospace }) => isMonospace).length > 0.8 * cells.length) return typewritten(lines);
  const columns = continued ?? withNames(own, lines);
  const spans = (cell: Span): boolean => columns.filter((column) => sharesWidth(cell, column)).length > 1;
  const headerLength = Math.min(
    MAX_HEADER_LINES,
    lines.findIndex((line) => !line.cells.some(spans)),
  );
  const body = lines.slice(Math.max(0, headerLength));
  const rows = body.filter((line) => line.cells.length > 1 && !line.cells.some(spans));
  const isSpacious = ({ cells: [first, second], size }: Line): boolean =>
    first !== undefined && second !== undefined && second.left - first.right > 1.5 * size;
  const seconds = lines.flatMap(({ cells: [, second] }) => (second ? Math.round(second.left) : []));
  const isAligned = new Set(seconds).size < seconds.length;
  const isClear =
    continued !== undefined ||
    (isAligned && rows.length > 1) ||
    (!isJustified(lines) && (rows.length > 2 || (rows.length > 0 && rows.every(isSpacious))));
  if (
    columns.length < 2 ||
    !isClear ||
    body.filter((line) => line.cells.some(spans)).length > body.length / 3
  )
    return undefined;
  Object.assign(last, { lines, columns, distance: 0 });
  return rowsToText(
    lines.map((line, at) => slotsOf(line.cells, columns, at < headerLength)),
    columns,
  );
}

/** In a narrow column, a few lines in a row may be stretched far to reach its right edge. */
function isJustified(lines: readonly Line[]): boolean {
  const { right } = boundsOf(lines);
  const isStretched = (line: Line): boolean =>
    line.right > right - 0.5 * line.size && !line.cells.some(({ text }) => /^\W?\d/.test(text));
  return (
    lines.length <= MAX_STRETCHED_LINES &&
    lines.every(isStretched) &&
    width(boundsOf(lines)) < 20 * (lines[0]?.size ?? 0)
  );
}

/** The earlier table's columns, if each of these lines up with one of them. */
function continuedColumns(own: readonly Box[], earlier: readonly Box[]): Box[] | undefined {
  const homes = own.map((column) => earlier.filter((other) => sharesWidth(column, other)));
  const fitsOne = ([home, ...others]: Box[], at: number): boolean =>
    home !== undefined && others.length === 0 && linesUp(own[at] as Box, home);
  if (!homes.every(fitsOne) || new Set(homes.flat()).size < own.length) return undefined;
  return earlier.map((column) => boundsOf([column, ...own.filter((other) => sharesWidth(column, other))]));
}

/** This may be code, in which a bar would mean something. */
function typewritten(lines: readonly Line[]): string {
  const { left } = boundsOf(lines);
  const step = Math.max(
    1,
    median(lines.flatMap(({ cells }) => cells.map((cell) => width(cell) / cell.text.length))),
  );
  const place = (line: string, cell: Span): string =>
    `${line && `${line} `}`.padEnd(Math.round((cell.left - left) / step)) + cell.text;
  return lines.map(({ cells }) => cells.reduce(place, "")).join("\n");
}

/** The fullest lines set the columns. The others widen them, or add one. */
function columnsOf(lines: readonly Line[]): Box[] {
  const columns: Box[] = [];
  for (const { cells } of lines.toSorted((one, other) => other.cells.length - one.cells.length)) {
    for (const cell of cells) {
      const [column, ...others] = columns.filter((one) => sharesWidth(one, cell));
      if (column === undefined) columns.push(boundsOf([cell]));
      else if (others.length === 0) Object.assign(column, boundsOf([column, cell]));
    }
  }
  return columns.sort((one, other) => one.left - other.left);
}

/** A column's cells need have no width in common, as when its name is centred and its numbers are not. */
function withNames(columns: readonly Box[], lines: readonly Line[]): Box[] {
  const [header, ...body] = lines as [Line, ...Line[]];
  const cellIn = (column: Box, { cells }: Line): Span | undefined =>
    cells.find((cell) => sharesWidth(cell, column));
  const isNameOf = (name: Box, column: Box): boolean =>
    column.left !== columns[0]?.left && !cellIn(column, header) && !body.some((line) => cellIn(name, line));
  const isOne = (one: Box, other: Box): boolean => {
    const both = lines.map((line) => [cellIn(one, line), cellIn(other, line)]).filter(([a, b]) => a && b);
    return both.length > 0 ? both.every(([a, b]) => a === b) : isNameOf(one, other) || isNameOf(other, one);
  };
  return runsOf(columns, (column, _, run) => isOne(boundsOf(run), column)).map(boundsOf);
}

/** A cell that spans columns stands in the first, and in a header in all of them. */
export function slotsOf(cells: readonly Span[], columns: readonly Box[], isHeader = false): Slots {
  const homes = cells.map((cell) => columns.findIndex((column) => sharesWidth(cell, column)));
  return columns.map((column, at) => {
    const inside = cells.filter((cell, index) =>
      isHeader && isName(cell) ? sharesWidth(cell, column) : homes[index] === at,
    );
    const [first] = inside;
    return first && { ...first, ...boundsOf(inside), text: inside.map(({ text }) => text).join(" ") };
  });
}

/** Joins the lines of wrapped cells, which are closer together than rows, or else look like the rest of a row. */
export function rowsToText(lines: readonly Slots[], columns: readonly Box[]): string {
  const rooms = columns.map(width);
  const steps = lines.map((slots, at) => stepOf(slots, lines[at - 1] ?? [], rooms));
  const gaps = steps
    .slice(1)
    .filter(({ mayWrap }) => !mayWrap)
    .map(({ gap }) => gap);
  const rowGap = gaps.length > 0 ? Math.min(...gaps) : Math.max(...steps.slice(1).map(({ gap }) => gap));
  const isClose = ({ gap, mayWrap }: Step): boolean => mayWrap && gap < Math.min(rowGap - 0.12, MAX_LINE_GAP);
  const isPadded = steps.slice(1).some((step) => isClose(step) && step.gap > -0.1);
  const rows = runsOf(
    steps,
    (step, _, row) =>
      (isClose(step) || (!isPadded && step.mayWrap && step.isRest)) &&
      step.slots.every((slot, column) => {
        const above = row.findLast(({ slots }) => slots[column])?.slots[column];
        return !slot || !above || slot.top - above.bottom < MAX_LINE_GAP * slot.size;
      }),
  );
  const cellOf = (row: Step[], column: number): string =>
    joinWrapped(
      row.flatMap(({ slots }) => slots[column] ?? []),
      rooms[column] ?? 0,
    );
  return rows.map((row) => rowToLine(columns.map((_, column) => cellOf(row, column)))).join("\n");
}

function stepOf(slots: Slots, above: Slots, rooms: readonly number[]): Step {
  const [filled, filledAbove] = [slots, above].map((line) => line.filter((slot) => slot !== undefined)) as [
    Span[],
    Span[],
  ];
  const size = filled[0]?.size ?? 1;
  const mayWrap = slots.every(
    (slot, column) => !slot || !above[column] || isWrapped(above[column], slot, rooms[column] ?? 0),
  );
  const isUnderText = (slot: Span | undefined, column: number): boolean =>
    slot !== undefined && above[column] !== undefined && width(above[column]) > 6 * size;
  // A wrapped first cell is drawn to its end before the next cell. Otherwise this is a new row.
  const [first] = slots;
  const isRest = first
    ? filledAbove.some(({ order }) => order > first.order) &&
      slots.slice(1).some((slot, column) => isUnderText(slot, column + 1)) &&
      hasNumbers(above) &&
      !hasNumbers(slots)
    : slots.every((slot, column) => !slot || isUnderText(slot, column));
  return { slots, gap: (boundsOf(filled).top - boundsOf(filledAbove).bottom) / size, mayWrap, isRest };
}

export function hasNumbers(slots: Slots): boolean {
  return slots.some((slot) => slot && isNumber(slot.text));
}
