// Made-up text, the same in every run.
const VOCABULARY = 40_000;

let seed = 1;
function random(): number {
  seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
  return seed / 2 ** 32;
}

/** Zipf's law, as in real text: the item of rank n is picked in proportion to 1/n. */
function pick(items: readonly string[]): string {
  return items[Math.floor((items.length + 1) ** random()) - 1] ?? "";
}

function vocabulary(alphabet: readonly string[], shortest: number, longest: number): string[] {
  return Array.from({ length: VOCABULARY }, () => {
    const length = shortest + Math.floor(random() * (longest - shortest + 1));
    return Array.from({ length }, () => pick(alphabet)).join("");
  });
}

const han = Array.from({ length: 4000 }, (_, at) => String.fromCodePoint(0x4e00 + at * 5));
const chinese = vocabulary(han, 1, 3);
const english = vocabulary([..."etaoinshrdlcumwfgypbvkjxqz"], 2, 9);

export function proseIn(isChinese: boolean, wordCount: number): string {
  const [words, space, stop] = isChinese ? [chinese, "", "。"] : [english, " ", ". "];
  return Array.from({ length: wordCount }, (_, at) => pick(words) + (at % 10 === 9 ? stop : space)).join("");
}
