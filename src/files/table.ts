// Every reader writes a table alike: a row on a line, with " | " between its cells.
import { clip, oneLine } from "../base/text/clip.js";
import { Refusal } from "./problem.js";

export interface Cell {
  text: string;
  rows: number;
  columns: number;
}

const MAX_CELLS = 2_000_000;
const MAX_REPEATED_CHARACTERS = 200;
/** The exports of banks and shops put this many lines above the names of the columns. */
const MAX_TITLE_ROWS = 30;
const MAX_NAME_ROWS = 3;
const BORDER = /(?<!\\)\|/;

export function rowToLine(cells: readonly string[]): string {
  const line = cells.map((cell) => oneLine(cell).replaceAll("|", "\\|")).join(" | ");
  // A column named # must not start a section.
  return line.trim().replace(/^(?=#|```)/, "\\");
}

/** What a merged cell shows in the other places that it covers. */
export function repeated(text: string): string {
  return clip(text, MAX_REPEATED_CHARACTERS);
}

/** A table of HTML or Word, whose cells may span others. */
export function tableToText(rows: readonly Cell[][]): string {
  const texts = rows.flat().map(({ text }) => text);
  if (texts.every((text) => text === "")) return "";
  // Older pages lay everything out in a table: whole sections, or the real table, then stand in one cell.
  const holdsSections = texts.some((text) => /^#+ .*\n/m.test(text));
  const holdsTable = rows.length <= 3 && texts.some((text) => text.split("\n").filter(isRow).length >= 5);
  if (holdsSections || holdsTable || rows.every(({ length }) => length <= 1)) {
    return texts.filter((text) => text !== "").join("\n\n");
  }
  const grid = spreadCells(rows);
  // A colspan of 100 is a common way to say "the whole row".
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const isSpare = (at: number): boolean => grid.every((row) => row[at] === "" || row[at] === row[at - 1]);
  let used = grid[0]?.length ?? 0;
  while (used > width && isSpare(used - 1)) used--;
  return grid.map((row) => rowToLine(row.slice(0, used))).join("\n");
}

/** Gives each cell its place, as a browser does, so that every value stays in its column. */
function spreadCells(rows: readonly (readonly Cell[])[]): string[][] {
  const grid: (string | undefined)[][] = rows.map(() => []);
  let width = 0;
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const { text, rows: height, columns } of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      width = Math.max(width, left + columns);
      if (width * rows.length > MAX_CELLS) throw new Refusal("too_large");
      for (const [down, row] of grid.slice(top, top + height).entries()) {
        for (let across = 0; across < columns; across++) {
          row[left + across] = down + across === 0 ? text : repeated(text);
        }
      }
      left += columns;
    }
  }
  return grid.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? ""));
}

/** A sheet's row without its trailing empty cells. Empty if all of them are. */
export function sheetRowToLine(cells: readonly string[]): string {
  const length = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
  return length === 0 ? "" : rowToLine(length === 1 ? [cells[0] ?? "", ""] : cells.slice(0, length));
}

/** Empty rows are dropped, unless words between rows of numbers show that another table begins. */
export function joinSheetLines(lines: readonly string[]): string {
  const kept: string[] = [];
  for (const [at, line] of lines.entries()) {
    if (line === "") continue;
    const mayBeHeader = lines[at - 1] === "" && !hasNumber(line) && valuesOf(line).size > 1;
    if (mayBeHeader && hasNumber(kept.at(-1)) && hasNumber(lines[at + 1])) kept.push("");
    kept.push(line);
  }
  return kept.join("\n");
}

export function isRow(line: string): boolean {
  return BORDER.test(line);
}

/** How many of a table's first lines are not data: any title, the names of the columns, and their units. */
export function countHeaderLines(lines: readonly string[]): number {
  if (/^[\s|:]*-[\s|:-]*$/.test(lines[1] ?? "")) return 2;
  const filled = (line = ""): number => cellsOf(line).filter((cell) => cell !== "").length;
  const fullest = Math.max(...lines.slice(0, 2 * MAX_TITLE_ROWS).map((line) => filled(line)));
  const holdsNames = (line: string): boolean =>
    // The corner of a table that has names down its side too is often empty.
    line.startsWith("|")
      ? filled(line) >= fullest / 2
      : filled(line) > fullest / 2 && valuesOf(line).size > 1;
  const first = Math.max(0, lines.slice(0, MAX_TITLE_ROWS).findIndex(holdsNames));

  const goesOn = ([above = "", line, ...below]: readonly string[]): boolean => {
    const hasGroups = cellsOf(above).some((cell, at, cells) => cell !== "" && cell === cells[at - 1]);
    return hasGroups || (!hasNumber(line) && below.length === 2 && below.every((row) => hasNumber(row)));
  };
  let count = first + 1;
  while (count < first + MAX_NAME_ROWS && goesOn(lines.slice(count - 1, count + 3))) count++;
  return Math.min(count, lines.length - 1);
}

function hasNumber(line = ""): boolean {
  return cellsOf(line).some((cell) => /\d/.test(cell) && !/\p{L}/u.test(cell));
}

function cellsOf(line: string): string[] {
  return line.split(BORDER).map((cell) => cell.trim());
}

function valuesOf(line: string): Set<string> {
  return new Set(cellsOf(line).filter((cell) => cell !== ""));
}
