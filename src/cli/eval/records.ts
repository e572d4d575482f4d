// From the text of a CSV or JSON file to its records.
import { CsvError, parse } from "csv-parse/sync";
import { getNodeValue, type ParseError, parseTree } from "jsonc-parser";
import { SetupError } from "../../base/errors.js";
import { findDelimiter, LENIENT } from "../../files/csv.js";
import { fileTexts } from "./file-texts.js";
import { fold } from "./judge.js";

/** As `fold` leaves them, so Traditional Chinese needs no entries. */
const NAMES = {
  question: /^(questions?|q|query|prompt|input|问题|提问|题目|问句)$/,
  source:
    /^(expected|预期|期望)?(sources?|links?|urls?|files?|docs?|documents?|pages?|citations?|来源|出处|链接|连结|网址|文件|档案|文档)$/,
  words:
    /^(expected|预期|期望)?((key)?words?|(must)?(contains?|includes?)|关键[词字]|词语|字词|(必须)?包含)$/,
  uncovered:
    /^(is)?(uncovered|notcovered|unanswerable|noanswer|outofscope|[未不](覆盖|涵盖|收录)|无答案|无法回答)$/,
};
/** A title or notes may stand above the header. */
const LINES_BEFORE_HEADER = 20;

export type Column = keyof typeof NAMES;

export interface QuestionRecord {
  /** Where it begins, from 1. */
  line: number;
  fields: [name: string, value: unknown][];
}

export function columnNamed(name: string): Column | undefined {
  const bare = fold(name).replace(/\(.*\)|[^\p{L}\p{N}]/gu, "");
  return (Object.keys(NAMES) as Column[]).find((column) => NAMES[column].test(bare));
}

export function faultAt(line: number, cause: string): SetupError {
  return new SetupError(fileTexts().atLine(line, cause));
}

export function recordsOf(saved: string): QuestionRecord[] {
  // As copied from a chat. The line ends stay, for the numbers in errors.
  const text = saved.replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, "$1$2");
  const entries = text
    .split("\n")
    .flatMap((line, index) => (/^\s*(#|\/\/|$)/.test(line) ? [] : { json: line.trim(), line: index + 1 }));
  const first = entries[0]?.json ?? "";
  if (!/^(\{|\[\s*([{\]"]|$))/.test(first)) return csvRecords(text);
  // A first line that is left open begins one value for the whole file.
  if (!/^\{.*\},?$/.test(first) || /\[\s*\{/.test(first)) return jsonRecords(text, 1);
  return entries.flatMap(({ json, line }) => jsonRecords(json.replace(/,$/, ""), line));
}

/** An array, by itself or as the only one in an object. */
function jsonRecords(text: string, firstLine: number): QuestionRecord[] {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  let [line, counted] = [firstLine, 0];
  const lineAt = (offset: number): number => {
    for (; counted < offset; counted++) if (text[counted] === "\n") line++;
    return line;
  };
  if (!root || errors[0]) throw faultAt(lineAt(errors[0]?.offset ?? 0), fileTexts().notJson);
  const values = root.type === "array" ? [root] : (root.children ?? []).map(({ children }) => children?.[1]);
  const lists = values.filter((node) => node === root || node?.children?.[0]?.type === "object");
  const items = (lists.length === 1 && lists[0]?.children) || [root];
  return items.map((item) => {
    if (item.type !== "object") throw faultAt(lineAt(item.offset), fileTexts().notAnObject);
    return { line: lineAt(item.offset), fields: Object.entries(getNodeValue(item)) };
  });
}

function csvRecords(text: string): QuestionRecord[] {
  const lines = text.split("\n");
  // The header alone decides the delimiter, since cells hold lists with delimiters of their own.
  const headers = lines.slice(0, LINES_BEFORE_HEADER).map((line) => {
    const options = { ...LENIENT, delimiter: findDelimiter(line), ltrim: true };
    const [names = []] = parse(line, { ...options, skip_records_with_error: true });
    return { options, names, columns: names.flatMap((name) => columnNamed(name) ?? []) };
  });
  const at = headers.findIndex(({ columns }) => columns.includes("question") && columns.length > 1);
  const header = headers[at];
  if (!header) throw faultAt(lines.findIndex((line) => line.trim()) + 1 || 1, fileTexts().noHeader);

  const { options, names } = header;
  const records: QuestionRecord[] = [];
  let line = at + 2;
  const keep = (cells: string[], { lines: read }: { lines: number }): null => {
    const next = at + 2 + read;
    // Read leniently, a quote that was left open would swallow the rows up to the next one.
    if (next > line + 1)
      parse(lines.slice(line - 1, next - 1).join("\n"), { ...options, relax_quotes: false });
    const isBlank = cells.every((cell) => cell.trim() === "");
    if (!isBlank && cells.length > names.length)
      throw faultAt(line, fileTexts().tooManyCells(options.delimiter));
    if (!isBlank && cells.join() !== names.join())
      records.push({ line, fields: cells.map((cell, index) => [names[index] ?? "", cell]) });
    line = next;
    return null;
  };
  try {
    parse(lines.slice(at + 1).join("\n"), { ...options, on_record: keep });
  } catch (error) {
    throw error instanceof CsvError ? faultAt(line, fileTexts().unclosedQuote) : error;
  }
  return records;
}
