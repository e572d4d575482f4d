import { expect, it } from "vitest";
import { matcherOf } from "../../src/knowledge/sources/patterns.js";

it.each([
  ["old (2023)", "old (2023)/a.md", "old 2023/a.md"],
  ["内部（草稿）", "a/内部（草稿）/b.md", "内部/b.md"],
  ["a|b", "c/a|b", "a"],
  ['"x" c++*', '"x" c++.md', "x c.md"],
  ["staff", "Staff/a.md", "staffing/a.md"],
  ["ｄｒａｆｔｓ", "drafts/a.md", "draft/a.md"],
  ["café", "cafe\u0301/a.md", "cafe/a.md"],
  [".\\drafts\\*.{md,txt}", "drafts/a.txt", "b/drafts/a.txt"],
])("the pattern %s matches %s, and not %s", (pattern, ...paths) => {
  expect(paths.map(matcherOf([pattern]))).toEqual([true, false]);
});
