// Reads the operator's file of questions. Whatever is wrong with it is found here, before anything is spent.
import { readFileSync, statSync } from "node:fs";
import { SetupError } from "../../base/errors.js";
import { clip, wellFormed } from "../../base/text/clip.js";
import { decodeText } from "../../base/text/decode.js";
import { fileTexts } from "./file-texts.js";
import { type Case, fold } from "./judge.js";
import { type Column, columnNamed, faultAt, type QuestionRecord, recordsOf } from "./records.js";

const MAX_MEGABYTES = 5;
const MAX_QUESTIONS = 2000;
const MAX_CELL_LENGTH = 4000;

const YES = /^(yes|y|true|t|1|1\.0|x|uncovered|是|对|真|[✓✔√✅]\uFE0F?)$/u;
const NO = /^(no|n|false|f|0|0\.0|covered|否|不是|假|)$/;
/** What people and spreadsheets put in a cell that has nothing. */
const NOTHING = /^\s*([-–—]|#?n\/a)\s*$/i;
/** The comma of 1,000 is part of its word. */
const BETWEEN_WORDS = /[;；，、\n]|(?<!\d),|,(?!\d{3}(?!\d))/;

export interface CaseFile {
  cases: Case[];
  /** The names of the columns that were not read. */
  ignored: string[];
}

/** Throws a SetupError. */
export function readCases(path: string): CaseFile {
  const texts = fileTexts();
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new SetupError(texts.noFile(path));
  if (stats.size > MAX_MEGABYTES * 1e6) throw new SetupError(texts.tooLarge(MAX_MEGABYTES));
  const text = decodeText(readFileSync(path));
  if (typeof text !== "string") throw new SetupError(texts[text.problem]);
  const records = text.trim() ? recordsOf(text) : [];
  if (records.length === 0) throw new SetupError(texts.empty);
  if (records.length > MAX_QUESTIONS) throw new SetupError(texts.tooMany(MAX_QUESTIONS));
  const names = new Set(records.flatMap(({ fields }) => fields.map(([name]) => name.trim())));
  return { cases: records.map(caseOf), ignored: [...names].filter((name) => name && !columnNamed(name)) };
}

function caseOf(record: QuestionRecord): Case {
  const { line } = record;
  const texts = fileTexts();
  const cells = cellsOf(record);
  const question = cells.question?.join("\n").trim() ?? "";
  if (!/[\p{L}\p{N}?]/u.test(question)) throw faultAt(line, texts.noQuestion);
  const mark = cells.uncovered?.join().trim() ?? "";
  const isUncovered = YES.test(fold(mark));
  if (!isUncovered && !NO.test(fold(mark))) throw faultAt(line, texts.notYesOrNo(clip(mark, 40)));
  const sources = (cells.source ?? []).flatMap((cell) => cell.split("\n")).flatMap(alternativesOf);
  const words = (cells.words ?? []).map(alternativesOf).filter(({ length }) => length > 0);
  if (isUncovered === sources.length + words.length > 0)
    throw faultAt(line, isUncovered ? texts.contradiction : texts.noExpectation);
  return { line, question, sources, words, isUncovered };
}

function alternativesOf(text: string): string[] {
  return text.split(/[|｜]/).flatMap((one) => (fold(one) ? one.trim() : []));
}

/** Each cell as a list. One that JSON gives as a list is split no further. */
function cellsOf({ line, fields }: QuestionRecord): Partial<Record<Column, string[]>> {
  const texts = fileTexts();
  const cells: Partial<Record<Column, string[]>> = {};
  for (const [name, value] of fields) {
    const column = columnNamed(name);
    if (!column) continue;
    const given: unknown[] = [value ?? []].flat();
    if (given.some((item) => typeof item === "object")) throw faultAt(line, texts.notText(name));
    const items = given
      .map((item) => wellFormed(String(item)))
      .filter((item) => item.trim() && !NOTHING.test(item));
    const whole = items.join("");
    if (whole === "") continue;
    if (cells[column]) throw faultAt(line, texts.twice(column));
    if (whole.length > MAX_CELL_LENGTH) throw faultAt(line, texts.tooLong(name, MAX_CELL_LENGTH));
    // Excel saves a character that its encoding lacks as a question mark.
    if (/\uFFFD|^\W*\?\?\W*$/.test(whole) && !/[^\0-~\uFFFD]/.test(whole))
      throw faultAt(line, texts.lostCharacters);
    cells[column] = column === "words" && !Array.isArray(value) ? whole.split(BETWEEN_WORDS) : items;
  }
  return cells;
}
