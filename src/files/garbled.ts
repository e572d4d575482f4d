/** Lost bytes, control codes, private codes, and what lost bytes become after a second wrong decoding. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the colour codes of a log are text
const MEANINGLESS = /[\uFFFD\p{Co}]|[^\P{Cc}\s\u001B]|锟斤拷/gu;
/** Bullets in a symbol font, and dotted lines. */
const ORNAMENTS = /^ *\p{Co} |([\p{Co}\u00A1-\u00BF])(?: ?\1){3,}/gmu;
const ACCENTS = /[\u00A1-\u00FFŒœŠšŽžŸƒˆ˜‚„†‡‰‹›]/g;
const OTHER_SCRIPTS = /[\u0180-\u1DFF\u2C00-\u2DFF\u3400-\u4DBF]/g;
const SAMPLE_CHARACTERS = 100_000;

/** Chinese that was decoded as Western is mostly accents, which no language is. */
export function isGarbled(text: string): boolean {
  const sample = text.slice(0, SAMPLE_CHARACTERS).replace(ORNAMENTS, "");
  return shareOf(MEANINGLESS, sample) > 0.1 || shareOf(ACCENTS, sample) > 0.5;
}

/** A PDF's font may not say which characters it draws. Its codes then come out from all over Unicode. */
export function isGarbledPage(text: string): boolean {
  const blocks = new Set(text.match(OTHER_SCRIPTS)?.map((letter) => letter.charCodeAt(0) >> 8));
  return (blocks.size >= 6 && shareOf(OTHER_SCRIPTS, text) > 0.3) || isGarbled(text);
}

/** A few such characters are never enough. */
function shareOf(pattern: RegExp, text: string): number {
  const count = text.length - text.replace(pattern, "").length;
  return count < 4 ? 0 : count / text.replace(/\s/g, "").length;
}
