import { expect, it } from "vitest";
import { numeral } from "../../src/files/numerals.js";

it.each([
  [
    "chinese",
    [1, 10, 11, 20, 101, 110, 1001, 1260],
    "一 十 十一 二十 一百零一 一百一十 一千零一 一千二百六十",
  ],
  ["chineseBelowHundred", [12, 99, 101], "十二 九十九 一〇一"],
  ["japanese", [1, 11, 21, 100, 101, 211], "一 十一 二十一 百 百一 二百十一"],
  ["simplifiedFinancial", [3, 10, 102], "叁 壹拾 壹佰零贰"],
  ["upperRoman", [4, 14, 49, 1994], "IV XIV XLIX MCMXCIV"],
  ["lowerLetters", [1, 26, 27, 28, 703], "a z aa ab aaa"],
  ["upperRepeatedLetters", [26, 27, 28], "Z AA BB"],
  ["ordinal", [1, 2, 3, 4, 11, 12, 21, 113], "1st 2nd 3rd 4th 11th 12th 21st 113th"],
  ["cardinalWords", [1, 19, 40, 42, 100], "One Nineteen Forty Forty-two 100"],
  ["ordinalWords", [2, 20, 21], "Second Twentieth Twenty-first"],
  ["circled", [1, 20, 21], "① ⑳ 21"],
  ["lowerRepeatedLetters", [0, -1, 2_000_000_000], "0 -1 2000000000"],
] as const)("counts in %s", (style, values, expected) => {
  expect(values.map((value) => numeral(value, style)).join(" ")).toBe(expected);
});
