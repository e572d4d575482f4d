import type { CellObject, WorkSheet } from "@e965/xlsx";
import { oneLine } from "../base/text/clip.js";
import type { Parts } from "./archive.js";
import { PICTURE_MARK, withoutMarks } from "./notation.js";
import { Part } from "./part.js";
import { Refusal } from "./problem.js";
import { type Drawings, drawingsOf } from "./sheet-drawings.js";
import { sheetJs, shownNumber } from "./sheetjs.js";
import { joinSheetLines, repeated, sheetRowToLine } from "./table.js";

/** PNG and JPEG. */
const PICTURE_SIGNATURES = ["89504e470d0a1a0a", "ffd8ffe000104a46", "457869660000"];

/** Text by row and column. A sheet may have three cells, a million rows apart. */
type Grid = Map<number, Map<number, string>>;

/** Each sheet as a table under its name. What its author hid is named, but not read. */
export function spreadsheetToText(bytes: Buffer, parts: Parts = new Map()): string {
  const book = sheetJs().read(bytes, { dense: true, cellNF: true, cellHTML: false, sheetStubs: true });
  const date1904 = book.Workbook?.WBProps?.date1904 ?? false;
  const bookPart = Part.main(parts, "xl/workbook.xml");
  const sheets = book.SheetNames.map((name, at) => {
    const sheet = book.Sheets[name];
    const entry: { Hidden?: number; id?: string; strRelID?: string } = book.Workbook?.Sheets?.[at] ?? {};
    const isHidden = Boolean(entry.Hidden);
    if (!sheet || isHidden) return { name: oneLine(name), isHidden, table: "" };
    const drawings = drawingsOf(bookPart?.linked(entry.id ?? entry.strRelID));
    const blocks = [sheetToText(sheet, date1904, drawings), ...drawings.floating];
    return { name: oneLine(name), isHidden, table: blocks.join("\n\n").trim() };
  });
  // An .xls file keeps the pictures of all its sheets in one place.
  const hasPictures = parts.size === 0 && PICTURE_SIGNATURES.some((start) => bytes.includes(start, 0, "hex"));
  if (!hasPictures && sheets.every(({ isHidden, table }) => !isHidden && table === ""))
    throw new Refusal("empty");
  if (sheets.every(({ table }) => /^[\s|]*$/.test(withoutMarks(table)))) return "";
  const sections = sheets.flatMap(({ name, isHidden, table }) => {
    if (isHidden) return `# ${name} (hidden, not read)`;
    return table === "" ? [] : `# ${name}\n\n${table}`;
  });
  return [...sections, ...(hasPictures ? [PICTURE_MARK] : [])].join("\n\n");
}

function sheetToText(sheet: WorkSheet, date1904: boolean, { pictures }: Drawings): string {
  const unsorted: Grid = new Map();
  const used = new Set<number>();
  const put = (row: number, column: number, text: string): void => {
    unsorted.set(row, (unsorted.get(row) ?? new Map<number, string>()).set(column, text));
    used.add(column);
  };
  for (const [row, cells] of Object.entries<CellObject[] | undefined>(sheet["!data"] ?? [])) {
    for (const [column, cell] of Object.entries(cells ?? [])) {
      const text = cell ? [shownValue(cell, date1904), ...notesOf(cell)].join(" ").trim() : "";
      if (text !== "") put(Number(row), Number(column), text);
    }
  }
  for (const { row, column, isValue } of pictures) {
    const merge = sheet["!merges"]?.find(
      ({ s, e }) => s.r <= row && row <= e.r && s.c <= column && column <= e.c,
    );
    const { r, c } = merge?.s ?? { r: row, c: column };
    put(r, c, `${isValue ? "" : withoutMarks(unsorted.get(r)?.get(c) ?? "")} ${PICTURE_MARK}`);
  }
  const grid: Grid = new Map([...unsorted].sort(([a], [b]) => a - b));
  const columns = [...used].sort((a, b) => a - b);
  repeatMerged(sheet, grid, columns);
  const lines = [...grid].flatMap(([row, texts]) => {
    const line = sheetRowToLine(columns.map((column) => texts.get(column) ?? ""));
    return grid.has(row - 1) ? [line] : ["", line];
  });
  return joinSheetLines(lines);
}

/** Copies a merged cell's text, only into rows and columns that hold something: a merge may span the whole sheet. */
function repeatMerged(sheet: WorkSheet, grid: Grid, columns: readonly number[]): void {
  const [rowsOf, columnsOf] = [spansOf([...grid.keys()]), spansOf(columns)];
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    const text = grid.get(start.r)?.get(start.c);
    if (text === undefined) continue;
    const [copy, covered] = [repeated(text), columnsOf(start.c, end.c)];
    for (const row of rowsOf(start.r, end.r)) {
      for (const column of covered) grid.get(row)?.set(column, copy);
    }
    grid.get(start.r)?.set(start.c, text);
  }
}

/** Returns a function that lists the numbers from `first`, which is one of them, up to `last`. */
function spansOf(ascending: readonly number[]): (first: number, last: number) => number[] {
  const positions = new Map(ascending.map((number, at) => [number, at]));
  return (first, last) => {
    const start = positions.get(first) ?? ascending.length;
    let end = start;
    while (end < ascending.length && (ascending[end] as number) <= last) end++;
    return ascending.slice(start, end);
  };
}

function shownValue(
  { t: type, v: value, w: shown, z: format, f: formula }: CellObject,
  date1904: boolean,
): string {
  // This is how WPS puts a picture in a cell.
  if (/DISPIMG\(/.test(formula ?? "") || /^=(?:_xlfn\.)?DISPIMG\(/.test(String(value))) return PICTURE_MARK;
  // Programs other than Excel may save a formula without its result.
  if (type === "z" || value === undefined) return formula ? `=${formula}` : "";
  if (type !== "n" || typeof value !== "number") return shown ?? String(value);
  // The built-in Chinese date formats come without a code, and are shown in American order.
  if (format === undefined && /^\d+\/\d+\/\d+$/.test(shown ?? "")) return shownNumber(value, "d", date1904);
  if (format === undefined && !/^[-+\d.E]*$/.test(shown ?? "")) return shown ?? "";
  return shownNumber(value, String(format ?? "General"), date1904, shown);
}

function notesOf({ c: comments = [] }: CellObject): string[] {
  return comments.flatMap(({ t: text }) => (text ? `(note: ${text})` : []));
}
