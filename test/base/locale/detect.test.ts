import { expect, it } from "vitest";
import { detectLocale } from "../../../src/base/locale/detect.js";

it.each([
  ["上海天气怎样？", "en", "zh-CN"],
  ["台北天氣怎麼樣？", "zh-CN", "zh-TW"],
  ["你好", "zh-TW", "zh-TW"],
  ["What does 你好 mean?", "zh-CN", "en"],
  ["帮我看看 ```const one = two + three + four + five + six```", "en", "zh-CN"],
  ["1 + 1 https://example.com", "zh-CN", "zh-CN"],
  ["今日はいい天気ですね", undefined, "en"],
] as const)("takes %s, from a client in %s, for %s", (text, hint, expected) => {
  expect(detectLocale(text, hint)).toBe(expected);
});
