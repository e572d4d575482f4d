// From the text of a CSV file to a glossary's terms. What could be read in two ways is refused with its line.

import { CsvError, parse } from "csv-parse/sync";
import { dialectOf, LENIENT } from "../../files/csv.js";

/** What a column may be called. A header has two of these kinds, and the earlier kind holds the term. */
const COLUMNS = [
  "terms?|words?|names?|source|original|[术術][语語]|[词詞][语語条條汇彙]|名[称稱]|原文",
  "english|en(us|gb)?|英[文语語]",
  "(simplified|traditional)?chinese|zh(cn|tw|hans|hant)?|cn|([简簡繁正][体體])?中文|[简簡繁][体體中]",
  "translations?|translated|target|.*[译譯][文名法]?",
].map((names) => new RegExp(`^(${names})(term|text|name|名[称稱]?)?$`));
/** A title or notes may stand above the header. */
const ROWS_BEFORE_HEADER = 20;
/** What a spreadsheet leaves of a broken formula, or of characters that its encoding lacks. */
const DAMAGED = /\uFFFD|^#(N\/A|[A-Z/0]+[!?])$|^[?\s]+$|\?\?/;

interface Row {
  /** Where it begins, from 1. */
  line: number;
  cells: string[];
}

export interface TermsInFile {
  terms: { line: number; term: string; translation: string }[];
  /** The line of the header, if there is one. */
  header: number | undefined;
  /** The lines above the header, and those with half a pair. */
  leftOut: number[];
}

export class LineError extends Error {
  constructor(
    readonly line: number,
    readonly fault: "unclosedQuote" | "whichColumns" | "extraCell" | "damaged",
  ) {
    super(`Line ${line}: ${fault}`);
  }
}

/** Throws a LineError. */
export function termsIn(csv: string): TermsInFile {
  const rows = rowsOf(csv);
  const header = rows
    .slice(0, ROWS_BEFORE_HEADER)
    .find((row) => new Set(namedIn(row).map(({ kind }) => kind)).size > 1);
  const above = header ? rows.slice(0, rows.indexOf(header)) : [];
  const body = rows.slice(above.length).filter(({ cells }) => cells.join() !== header?.cells.join());
  const columns = header ? namedColumns(header) : filledColumns(body);
  const read: TermsInFile = { terms: [], header: header?.line, leftOut: above.map(({ line }) => line) };
  const isWider = ({ cells }: Row): boolean => cells.length > (header?.cells.length ?? Infinity);
  // A delimiter that ends every row adds no cell.
  const isPadded = body.every((row) => isWider(row) && !row.cells.slice(header?.cells.length).some(Boolean));
  for (const row of body) {
    const { line, cells } = row;
    const [term, translation] = columns.map((column) => cells[column]);
    if (isWider(row) && !isPadded) throw new LineError(line, "extraCell");
    if (!term || !translation) read.leftOut.push(line);
    else if (DAMAGED.test(term) || DAMAGED.test(translation)) throw new LineError(line, "damaged");
    else read.terms.push({ line, term, translation });
  }
  return read;
}

/** The columns that a row names, the term's first. */
function namedIn({ cells }: Row): { column: number; kind: number }[] {
  const named = cells.map((cell, column) => {
    const bare = cell
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\(.*\)|\P{L}/gu, "");
    return { column, kind: COLUMNS.findIndex((names) => names.test(bare)) };
  });
  return named.filter(({ kind }) => kind >= 0).sort((a, b) => a.kind - b.kind);
}

function namedColumns(header: Row): number[] {
  const named = namedIn(header);
  if (named.length > 2) throw new LineError(header.line, "whichColumns");
  return named.map(({ column }) => column);
}

/** With no header, a third column may be a number, a note, or the rest of a term with a comma in it. */
function filledColumns(rows: readonly Row[]): number[] {
  const filled = new Set<number>();
  for (const { line, cells } of rows) {
    const own = cells.flatMap((cell, column) => (cell ? column : []));
    for (const column of own.length > 1 ? own : []) filled.add(column);
    if (filled.size > 2) throw new LineError(line, "whichColumns");
  }
  return [...filled].sort((a, b) => a - b);
}

/** Without the blank rows and the comments. */
function rowsOf(csv: string): Row[] {
  const { body, delimiter } = dialectOf(csv);
  const options = { ...LENIENT, delimiter, trim: true };
  const lines = body.split("\n");
  const linesAbove = body === csv ? 0 : 1;
  const rows: Row[] = [];
  let read = 0;
  const keep = (cells: string[], { lines: end }: { lines: number }): null => {
    // Read leniently, a quote that was left open would swallow the rows up to the next one.
    if (end > read + 1) parse(lines.slice(read, end).join("\n"), { ...options, relax_quotes: false });
    const row = { line: linesAbove + read + 1, cells: cells.map((cell) => cell.trim()) };
    if (row.cells.some(Boolean) && !/^(#|\/\/) /.test(lines[read] ?? "")) rows.push(row);
    read = end;
    return null;
  };
  try {
    parse(body, { ...options, on_record: keep });
  } catch (error) {
    throw error instanceof CsvError ? new LineError(linesAbove + read + 1, "unclosedQuote") : error;
  }
  return rows;
}
