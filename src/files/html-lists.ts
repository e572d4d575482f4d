import type { Attributes, HtmlElement } from "./html-tree.js";
import { type NumeralStyle, numeral } from "./numerals.js";

/** By the value of a `type` attribute or of CSS's list-style-type. */
const STYLES = new Map<string, NumeralStyle | "bullet">(
  Object.entries({
    1: "decimal",
    a: "lowerLetters",
    A: "upperLetters",
    i: "lowerRoman",
    I: "upperRoman",
    decimal: "decimal",
    "decimal-leading-zero": "twoDigits",
    "lower-alpha": "lowerLetters",
    "lower-latin": "lowerLetters",
    "upper-alpha": "upperLetters",
    "upper-latin": "upperLetters",
    "lower-roman": "lowerRoman",
    "upper-roman": "upperRoman",
    "lower-greek": "lowerGreek",
    "cjk-decimal": "chineseDigits",
    "cjk-ideographic": "chinese",
    "simp-chinese-informal": "chinese",
    "trad-chinese-informal": "chinese",
    "simp-chinese-formal": "simplifiedFinancial",
    "trad-chinese-formal": "traditionalFinancial",
    "japanese-informal": "japanese",
    "cjk-heavenly-stem": "heavenlyStems",
    "cjk-earthly-branch": "earthlyBranches",
    none: "bullet",
    disc: "bullet",
    circle: "bullet",
    square: "bullet",
  } as const),
);

/** Labels the items of one list. Style sheets are not read, so only the elements' own styles count. */
export class HtmlList {
  readonly #style: NumeralStyle | "bullet";
  readonly #step: number;
  #next: number;

  constructor(list: HtmlElement, attributes: Attributes) {
    const isReversed = attributes.reversed !== undefined;
    this.#style = styleOf(attributes) ?? (list.tagName === "ol" ? "decimal" : "bullet");
    this.#step = isReversed ? -1 : 1;
    this.#next = integer(attributes.start) ?? (isReversed ? countItems(list) : 1);
  }

  next(item: Attributes): string {
    const value = integer(item.value) ?? this.#next;
    this.#next = value + this.#step;
    const style = styleOf(item) ?? this.#style;
    if (style === "bullet") return "-";
    const label = numeral(value, style);
    return label + (/\p{sc=Han}/u.test(label) ? "、" : ".");
  }
}

function styleOf({ style = "", type = "" }: Attributes): NumeralStyle | "bullet" | undefined {
  const declared = [...style.toLowerCase().matchAll(/(?<![\w-])list-style(?:-type)?\s*:([^;]*)/g)].at(
    -1,
  )?.[1];
  const names = declared?.split(/[\s!]+/).filter((name) => STYLES.has(name)) ?? [];
  // In "none outside decimal", it is the marker's picture that is none.
  return STYLES.get(names.find((name) => name !== "none") ?? names[0] ?? type);
}

function integer(text = ""): number | undefined {
  const value = Number.parseInt(text, 10);
  return Number.isNaN(value) ? undefined : value;
}

function countItems({ childNodes }: HtmlElement): number {
  return childNodes.filter(({ nodeName }) => nodeName === "li").length;
}
