import { findFences } from "../base/text/fences.js";
import { SPOILER } from "../base/text/find-marks.js";
import { replaceMarked } from "../base/text/marks.js";

/** A row longer than this is shown one cell a line. */
const MAX_ONE_LINE = 100;
/** How many times its own length a table may spend on repeating its headings and indentation. */
const MAX_GROWTH = 10;
/** Indentation and quote marks. */
const LEAD = /^[ \t>]*/;

/**
 * Rewrites each table as a list in which every cell carries its heading. Chat apps render no tables,
 * and a monospace block does not help: Chinese does not align in it.
 */
export function flattenTables(markdown: string): string {
  if (!markdown.includes("|") || !/-:?[ \t]*\||\|[ \t]*:?-/.test(markdown)) return markdown;
  let flat = "";
  let from = 0;
  for (const { start, end } of findFences(markdown)) {
    flat += flattenProse(markdown.slice(from, start)) + markdown.slice(start, end);
    from = end;
  }
  return flat + flattenProse(markdown.slice(from));
}

function flattenProse(prose: string): string {
  const lines = prose.split("\n");
  const flat: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const headings = headingsOf(line, lines[index + 1] ?? "");
    if (!headings) {
      flat.push(line);
      continue;
    }
    const rows: string[] = [];
    for (index++; lines[index + 1]?.includes("|"); index++) rows.push(lines[index + 1] ?? "");
    flat.push(describeTable(line, headings, rows));
  }
  return flat.join("\n");
}

function describeTable(firstLine: string, headings: readonly string[], rows: readonly string[]): string {
  const lead = LEAD.exec(firstLine)?.[0] ?? "";
  const cells = rows.map((row) => cellsOf(row, headings.length));
  const written = rows.reduce((sum, row) => sum + row.length, firstLine.length);
  const repeated = cells
    .flatMap((row) => row.map((cell, column) => (cell ? lead.length + (headings[column]?.length ?? 0) : 0)))
    .reduce((sum, length) => sum + length, 0);
  const heading = lead + headings.join(" · ");
  if (repeated > written * MAX_GROWTH) {
    // The headings stand once, so an empty cell must keep its place.
    return [heading, ...cells.map((row) => `- ${row.map((cell) => cell || "–").join(" · ")}`)].join("\n");
  }
  const lines = cells.flatMap((row) => describeRow(headings, row));
  return lines.length > 0 ? lines.map((line) => lead + line).join("\n") : heading;
}

/** The headings, if these two lines start a table. */
function headingsOf(line: string, next: string): string[] | undefined {
  if (!line.includes("|") || !next.includes("|")) return undefined;
  const rules = cellsOf(next, Number.POSITIVE_INFINITY);
  if (!rules.every((rule) => /^:?-+:?$/.test(rule))) return undefined;
  const headings = cellsOf(line, rules.length);
  return headings.length === rules.length ? headings : undefined;
}

function cellsOf(line: string, columns: number): string[] {
  const split = (row: string): string[] =>
    row
      .replace(LEAD, "")
      .trimEnd()
      .replace(/^\||(?<!\\)\|$/g, "")
      .split(/(?<!\\)\|/);
  // In |a||b||c| the double bars are empty cells. In a row with spaces or too many cells, they are a spoiler.
  const hasSpoilers = /(^|\s)\|\|[^\s|]|\s\|\s/.test(line) || split(line).length > columns;
  const spaced = line.replace(/(?<!\|)\|\|\|([^|]+)\|\|(?=\|)/g, "| ||$1|| ");
  const row = hasSpoilers
    ? replaceMarked(spaced, SPOILER, (inside) => `||${inside}||`.replaceAll("|", "\0"))
    : line;
  let cells = split(row);
  // Models often leave a bar inside inline code unescaped.
  if (cells.length > columns) cells = split(row.replace(/`[^`]*`/g, (code) => code.replace(/\\?\|/g, "\\|")));
  return cells.map((cell) =>
    cell
      .replaceAll("\0", "|")
      .replace(/`[^`]*`|<br ?\/?>/gi, (found) => (found.startsWith("`") ? found.replaceAll("\\|", "|") : " "))
      .trim(),
  );
}

function describeRow(headings: readonly string[], cells: readonly string[]): string[] {
  const fields = cells.flatMap((cell, column) => {
    if (cell === "") return [];
    const value = column === 0 && !cell.includes("*") ? `**${cell}**` : cell;
    const heading = headings[column];
    return heading ? `${heading}${/\p{Script=Han}/u.test(heading) ? "：" : ": "}${value}` : value;
  });
  if (fields.length === 0) return [];
  const oneLine = fields.join(" · ");
  if (oneLine.length <= MAX_ONE_LINE) return [`- ${oneLine}`];
  return fields.map((field, index) => `${index === 0 ? "" : "  "}- ${field}`);
}
