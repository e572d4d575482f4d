import { CsvError, type Options, parse } from "csv-parse/sync";
import { Refusal } from "./problem.js";
import { joinSheetLines, sheetRowToLine } from "./table.js";

/** On a tie the first wins: a comma is the likeliest to be part of a value, as in 1,5. */
const DELIMITERS = ["\t", ";", "|", ",", "，"];
const SAMPLE_ROWS = 100;
export const LENIENT: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: "\n" };

/** The delimiter, and the text without the first line in which Excel may declare it. */
export function dialectOf(csv: string): { body: string; delimiter: string } {
  const [hint = "", declared] = /^"?sep=(.)"?\n/i.exec(csv) ?? [];
  const body = csv.slice(hint.length);
  return { body, delimiter: declared ?? findDelimiter(body) };
}

export function csvToText(csv: string): string {
  const { body, delimiter } = dialectOf(csv);
  const lines: string[] = [];
  // Row by row, since all the cells of a large file would not fit in memory.
  const keep = (cells: string[]): null => {
    lines.push(sheetRowToLine(cells));
    return null;
  };
  try {
    parse(body, { ...LENIENT, delimiter, ltrim: true, on_record: keep });
  } catch (error) {
    throw error instanceof CsvError ? new Refusal("unclosed_quote") : error;
  }
  return joinSheetLines(lines);
}

/** The one that gives most rows the same number of cells. */
export function findDelimiter(csv: string): string {
  let best = { delimiter: ",", rows: 0 };
  for (const delimiter of DELIMITERS) {
    const options = { ...LENIENT, delimiter, ltrim: true, to: SAMPLE_ROWS, skip_records_with_error: true };
    const rowsByWidth = new Map<number, number>();
    for (const { length } of parse(csv.slice(0, 100_000), options)) {
      if (length > 1) rowsByWidth.set(length, (rowsByWidth.get(length) ?? 0) + 1);
    }
    const rows = Math.max(...rowsByWidth.values());
    if (rows > best.rows) best = { delimiter, rows };
  }
  return best.delimiter;
}
