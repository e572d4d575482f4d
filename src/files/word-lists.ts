// Word stores no list's numbers, only how to count. A paragraph names a list (`num`) and a level. The list names a
// definition (`abstractNum`), and may override its levels. Lists that share a definition share its count.
import { type NumeralStyle, numeral } from "./numerals.js";
import { isOn, type WordStyles } from "./word-styles.js";
import { childOf, childrenOf, findAll, settingOf, type XmlElement } from "./xml.js";

const LEVELS = 9;
const FORMATS: Partial<Record<string, NumeralStyle>> = {
  decimalZero: "twoDigits",
  decimalFullWidth: "fullWidth",
  decimalFullWidth2: "fullWidth",
  ordinal: "ordinal",
  cardinalText: "cardinalWords",
  ordinalText: "ordinalWords",
  lowerRoman: "lowerRoman",
  upperRoman: "upperRoman",
  lowerLetter: "lowerRepeatedLetters",
  upperLetter: "upperRepeatedLetters",
  chineseCounting: "chineseBelowHundred",
  taiwaneseCounting: "chineseBelowHundred",
  chineseCountingThousand: "chinese",
  taiwaneseCountingThousand: "chinese",
  japaneseCounting: "japanese",
  ideographDigital: "chineseDigits",
  taiwaneseDigital: "chineseDigits",
  japaneseDigitalTenThousand: "chineseDigits",
  koreanDigital2: "chineseDigits",
  chineseLegalSimplified: "simplifiedFinancial",
  ideographLegalTraditional: "traditionalFinancial",
  ideographTraditional: "heavenlyStems",
  ideographZodiac: "earthlyBranches",
  ideographEnclosedCircle: "bracketedChinese",
  decimalEnclosedCircle: "circled",
  decimalEnclosedCircleChinese: "circled",
  decimalEnclosedParen: "bracketed",
  decimalEnclosedFullstop: "dotted",
};

interface Level {
  format: string;
  /** Such as 第%1条 or %1.%2. */
  pattern: string;
  start: number;
  /** Whether the list begins anew here, where it would otherwise go on from others of its definition. */
  overridesStart: boolean;
  /** It starts again after a paragraph of any of this many top levels. */
  restartAfter: number;
  /** Whether all of its label is in digits, as 1.1 is under 第一章. */
  isLegal: boolean;
  styleId: string | undefined;
}

interface List {
  definition: XmlElement;
  levels: Level[];
}

export interface Item {
  /** "-" for a bullet. */
  label: string;
  level: number;
}

export class WordLists {
  readonly #lists = new Map<string | undefined, List>();

  constructor(
    numbering: XmlElement | undefined,
    private readonly styles: WordStyles,
  ) {
    const definitions = new Map(
      childrenOf(numbering, "abstractNum").map((one) => [one.attribs.abstractNumId, one]),
    );
    const nums = new Map(childrenOf(numbering, "num").map((num) => [num.attribs.numId, num]));
    const definitionOf = (id?: string): XmlElement | undefined =>
      definitions.get(settingOf(nums.get(id), "abstractNumId"));
    for (const [id, num] of nums) {
      // A definition may only point to a list style, whose own list has the real one.
      const [listStyle] = styles.chain(settingOf(definitionOf(id), "numStyleLink"));
      const definition = definitionOf(settingOf(listStyle, "pPr", "numPr", "numId") ?? id);
      if (definition === undefined) continue;
      const levels = Array.from({ length: LEVELS }, (_, at) => levelOf(definition, num, at));
      this.#lists.set(id, { definition, levels });
    }
  }

  /** Returns a function that labels paragraphs in order, given their properties. Each call starts a new count. */
  counter(): (properties: XmlElement | undefined) => Item | undefined {
    const countsByDefinition = new Map<XmlElement, (number | undefined)[]>();
    const begun = new Set<Level>();
    return (properties): Item | undefined => {
      const { list, at } = this.#placeOf(properties);
      const level = list?.levels[at];
      if (list === undefined || level === undefined) return undefined;
      const counts = countsByDefinition.get(list.definition) ?? [];
      countsByDefinition.set(list.definition, counts);

      if (level.overridesStart && !begun.has(level)) counts[at] = undefined;
      begun.add(level);
      for (const [other, { start, restartAfter }] of list.levels.entries()) {
        // A level that was skipped counts as begun: 1.1 with no 1 before it is followed by 2.
        if (other < at) counts[other] ??= start;
        else if (other === at) counts[at] = (counts[at] ?? start - 1) + 1;
        else if (at < restartAfter) counts[other] = undefined;
      }
      return { label: labelOf(level, list, counts), level: at };
    };
  }

  /** What a paragraph does not say of its list and level, its styles may. */
  #placeOf(properties: XmlElement | undefined): { list: List | undefined; at: number } {
    const styles = this.styles.chain(settingOf(properties, "pStyle"));
    const sources = [properties, ...styles.map((style) => childOf(style, "pPr"))];
    const id = sources.map((source) => settingOf(source, "numPr", "numId")).find(Boolean);
    const list = id === undefined || id === "0" ? undefined : this.#lists.get(id);
    const places = sources.map((source, at) => {
      const styleId = styles[at - 1]?.attribs.styleId;
      const linked =
        list?.levels.findIndex((level) => styleId !== undefined && level.styleId === styleId) ?? -1;
      return linked >= 0 ? linked : Number(settingOf(source, "numPr", "ilvl") ?? -1);
    });
    return { list, at: places.find((place) => place >= 0) ?? 0 };
  }
}

function levelOf(definition: XmlElement, num: XmlElement, at: number): Level {
  const isAt = ({ attribs }: XmlElement): boolean => Number(attribs.ilvl ?? 0) === at;
  const override = childrenOf(num, "lvlOverride").find(isAt);
  const original = childrenOf(definition, "lvl").find(isAt);
  const level = childOf(override, "lvl") ?? original;
  const startOverride = settingOf(override, "startOverride");
  return {
    // A format that only new versions know is followed by one for the others.
    format: findAll(level, "numFmt").at(-1)?.attribs.val ?? "decimal",
    pattern: settingOf(level, "lvlText") ?? "",
    start: Number(startOverride ?? settingOf(level, "start") ?? settingOf(original, "start") ?? 0),
    overridesStart: startOverride !== undefined,
    restartAfter: Number(settingOf(level, "lvlRestart") ?? at),
    isLegal: isOn("isLgl", level),
    styleId: settingOf(level, "pStyle"),
  };
}

function labelOf(level: Level, { levels }: List, counts: readonly (number | undefined)[]): string {
  if (level.format === "bullet") return level.pattern.trim() === "" ? "" : "-";
  const label = level.pattern.replace(/%([1-9])/g, (_, digit: string) => {
    const value = counts[Number(digit) - 1];
    const format = levels[Number(digit) - 1]?.format ?? "none";
    if (value === undefined || format === "none" || format === "bullet") return "";
    return numeral(value, level.isLegal && format !== "decimalZero" ? "decimal" : FORMATS[format]);
  });
  return label.trim();
}
