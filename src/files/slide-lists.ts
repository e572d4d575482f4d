import { itemMarker } from "./notation.js";
import { type NumeralStyle, numeral } from "./numerals.js";
import { childOf, childrenOf, type XmlElement } from "./xml.js";

/** A scheme's name, such as romanLcParenBoth, starts with its numerals and ends with its punctuation. */
const NUMERALS: [RegExp, NumeralStyle][] = [
  [/^alphaLc/, "lowerRepeatedLetters"],
  [/^alphaUc/, "upperRepeatedLetters"],
  [/^romanLc/, "lowerRoman"],
  [/^romanUc/, "upperRoman"],
  [/^arabicDb/, "fullWidth"],
  [/^circleNumWdBlack/, "blackCircled"],
  [/^circleNum/, "circled"],
  [/^ea1/, "chineseBelowHundred"],
];
const PUNCTUATION: [RegExp, string][] = [
  [/ParenBoth$/, "(%)"],
  [/ParenR$/, "%)"],
  [/DbPeriod$/, "%．"],
  [/Period$/, "%."],
];
const BULLETS = /^bu(?:None|AutoNum|Char|Blip)$/;

/**
 * Returns a function that gives each paragraph of one shape or cell its number, or the mark of its bullet.
 * @param listStyles where a paragraph with no bullet of its own inherits one, nearest first
 */
export function listMarkers(
  listStyles: readonly (XmlElement | undefined)[],
): (paragraph: XmlElement) => string {
  const counts: ({ sequence: string; value: number } | undefined)[] = [];
  return (paragraph) => {
    const own = childOf(paragraph, "pPr");
    const level = Number(/^[0-8]$/.exec(own?.attribs.lvl ?? "") ?? 0);
    const inherited = listStyles.map((style) => childOf(style, `lvl${level + 1}pPr`));
    const bullet = [own, ...inherited]
      .flatMap((each) => childrenOf(each))
      .find(({ name }) => BULLETS.test(name));

    // A list runs on over deeper paragraphs. Any other that is not numbered in the same way ends it.
    const before = counts[level];
    counts.length = level;
    if (bullet === undefined || bullet.name === "buNone") return "";
    if (bullet.name !== "buAutoNum") return itemMarker("-", level);
    const { type = "arabicPeriod", startAt = "1" } = bullet.attribs;
    const sequence = `${type} ${startAt}`;
    const value = before?.sequence === sequence ? before.value + 1 : Number(startAt);
    counts[level] = { sequence, value };
    const style = NUMERALS.find(([start]) => start.test(type))?.[1];
    const pattern = PUNCTUATION.find(([end]) => end.test(type))?.[1] ?? "%";
    return itemMarker(pattern.replace("%", numeral(value, style)), level);
  };
}
