/** Lost bytes, control codes, private codes, and what lost bytes become after a second wrong decoding. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the colour codes of a log are text
const MEANINGLESS = /[\uFFFD\p{Co}]|[^\P{Cc}\s\u001B]|锟斤拷/gu;
/** Symbol fonts draw bullets and dotted lines with private codes. */
const ORNAMENTS = /^ *\p{Co} |(\p{Co})(?: ?\1){3,}/gmu;
const ACCENTS = /[\u00A1-\u00FF]/g;
const OTHER_SCRIPTS = /[\u0180-\u1DFF\u2C00-\u2DFF\u3400-\u4DBF]/g;
const SAMPLE_CHARACTERS = 100_000;

export function isGarbled(text: string): boolean {
  return shareOf(MEANINGLESS, text.slice(0, SAMPLE_CHARACTERS).replace(ORNAMENTS, "")) > 0.1;
}

/**
 * A PDF's font may not say which characters it draws. Its codes then come out as a run of accented
 * letters, or as letters from all over Unicode, which no language has.
 */
export function isGarbledPage(text: string): boolean {
  const blocks = new Set(text.match(OTHER_SCRIPTS)?.map((letter) => letter.charCodeAt(0) >> 8));
  const isScattered = blocks.size >= 6 && shareOf(OTHER_SCRIPTS, text) > 0.3;
  return isScattered || isGarbled(text) || shareOf(ACCENTS, text.replace(/(.)(?: ?\1){3,}/g, "")) > 0.5;
}

/** A few such characters are never enough. */
function shareOf(pattern: RegExp, text: string): number {
  const count = text.length - text.replace(pattern, "").length;
  return count < 4 ? 0 : count / text.replace(/\s/g, "").length;
}
