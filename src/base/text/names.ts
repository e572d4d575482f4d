import { UNSPACED } from "./unspaced.js";

/** A letter or digit of a script that puts spaces between its words. */
const SPACED = String.raw`[[\p{L}\p{N}_]--[${UNSPACED}]]`;
const ENDS_IN_WORD = new RegExp(`${SPACED}$`, "v");
const STARTS_IN_WORD = new RegExp(`^${SPACED}`, "v");
const LINK = /https?:\/\/[!-~]+/g;

const fold = (text: string): string => text.normalize("NFKC").toLowerCase();

function runTogether(before: string, after: string): boolean {
  return ENDS_IN_WORD.test(before) && STARTS_IN_WORD.test(after);
}

/**
 * Looks for any number of names in one text. "Liao" is in "liao你好" and not in "Liaoning". Chinese has no
 * word boundaries, so "小聊" is wherever it stands.
 */
export function nameFinder(text: string): (name: string) => boolean {
  const said = fold(text).replace(LINK, " ");
  return (name) => {
    const wanted = fold(name);
    for (let at = said.indexOf(wanted); at >= 0 && wanted; at = said.indexOf(wanted, at + 1)) {
      const end = at + wanted.length;
      if (!runTogether(said.charAt(at - 1), wanted) && !runTogether(wanted, said.charAt(end))) return true;
    }
    return false;
  };
}

export function holdsName(text: string, name: string): boolean {
  return nameFinder(text)(name);
}

/** For text that a regular expression is to match as it is. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Only the letters and digits, in one width and case. */
export function lettersOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");
}
