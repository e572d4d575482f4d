import { SetupError } from "../../base/errors.js";
import { readTextFile } from "../../config/environment.js";
import { filterTexts } from "./texts.js";

const MAX_WORDS = 50_000;
const MAX_LENGTH = 100;
/** What a spreadsheet, or a list pasted from elsewhere, leaves around a word. */
const WRAPPING = /^(?:[-•] )?["“'‘]?(.*?)["”'’]?[\s,，、;；]*$/;
const SEVERAL = /\t|、|[,，;；|][^,，;；|]+[,，;；|]|[,;|][^\s\d]/;

/** Throws a SetupError that says what to mend. No message quotes a word. */
export function readWords(path: string): string[] {
  const text = readTextFile(path);
  if (text === undefined) throw new SetupError(filterTexts().absent(path));
  const words = text.split("\n").flatMap((line, index) => {
    const where = filterTexts().line(index + 1, path);
    if (line.trim().length > MAX_LENGTH) throw new SetupError(filterTexts().tooLong(where, MAX_LENGTH));
    const word = line.trim().replace(WRAPPING, "$1").trim();
    // Read as one phrase, a row of words would block none of them.
    if (SEVERAL.test(word)) throw new SetupError(filterTexts().several(where));
    return word || [];
  });
  if (words.length > MAX_WORDS) throw new SetupError(filterTexts().tooMany(path, MAX_WORDS));
  return words;
}
