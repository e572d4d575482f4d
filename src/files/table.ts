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
const MAX_HEADER_ROWS = 6;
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

/** Gives each cell its place, as a browser does, so that every value stays in its column. */
export function spreadCells(rows: readonly (readonly Cell[])[]): string[][] {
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

/** A row of a sheet, which has no right edge. Empty if the row is. */
export function sheetRowToLine(cells: readonly string[]): string {
  const length = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
  return length === 0 ? "" : rowToLine(length === 1 ? [cells[0] ?? "", ""] : cells.slice(0, length));
}

/** Empty rows are dropped, unless words between rows of numbers show that another table begins. */
export function joinSheetLines(lines: readonly string[]): string {
  const hasNumber = (line = ""): boolean =>
    cellsOf(line).some((cell) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell));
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

/** How many of a table's first lines say what its columns are: the names, and any title or groups above. */
export function countHeaderLines(lines: readonly string[]): number {
  if (/^[\s|:]*-[\s|:-]*$/.test(lines[1] ?? "")) return 2;
  const first = lines.slice(0, 2 * MAX_HEADER_ROWS);
  const fullest = Math.max(...first.map((line) => valuesOf(line).size));
  const names = first.slice(0, MAX_HEADER_ROWS).findIndex((line) => {
    const cells = cellsOf(line);
    const hasGroups = cells.some((cell, at) => cell !== "" && cell === cells[at - 1]);
    // The corner of a table that has names down its side too is often empty.
    const corner = cells[0] === "" && cells[1] !== "" ? 1 : 0;
    return !hasGroups && valuesOf(line).size + corner > fullest / 2;
  });
  return Math.max(names, 0) + 1;
}

function cellsOf(line: string): string[] {
  return line.split(BORDER).map((cell) => cell.trim());
}

function valuesOf(line: string): Set<string> {
  return new Set(cellsOf(line).filter((cell) => cell !== ""));
}
