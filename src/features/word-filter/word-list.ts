import { SetupError } from "../../base/errors.js";
import { readTextFile } from "../../config/environment.js";

const MAX_WORDS = 50_000;
const MAX_LENGTH = 100;
/** What a spreadsheet, or a list pasted from elsewhere, leaves around a word. */
const WRAPPING = /^(?:[-•] )?["“'‘]?(.*?)["”'’]?[\s,，、;；]*$/;
const SEVERAL = /\t|、|[,，;；|][^,，;；|]+[,，;；|]|[,;|][^\s\d]/;

/** Throws a SetupError that says what to mend. No message quotes a word. */
export function readWords(path: string): string[] {
  const text = readTextFile(path);
  if (text === undefined) throw new SetupError(`BLOCKED_WORDS_FILE names ${path}, which does not exist.`);
  const words = text.split("\n").flatMap((line, index) => {
    const where = `Line ${index + 1} of ${path}`;
    if (line.trim().length > MAX_LENGTH)
      throw new SetupError(`${where} is over ${MAX_LENGTH} characters. Give one word or phrase a line.`);
    const word = line.trim().replace(WRAPPING, "$1").trim();
    // Read as one phrase, a row of words would block none of them.
    if (SEVERAL.test(word))
      throw new SetupError(`${where} looks like a list of several words. Give one word or phrase a line.`);
    return word || [];
  });
  if (words.length > MAX_WORDS) throw new SetupError(`${path} has over ${MAX_WORDS} words. Shorten it.`);
  return words;
}
