import fc from "fast-check";
import { expect, it } from "vitest";
import { splitIntoPassages } from "../../../src/features/knowledge/passages.js";

it("follows headings, but not into code", () => {
  const text = "intro\n# A\n## B\none\n```\n# code\n```\n\nC\n---\ntwo\n#退款\n";
  expect([...splitIntoPassages(text)]).toEqual([
    "intro",
    "A > B\none\n```\n# code\n```",
    "A > C\ntwo",
    "退款",
  ]);
});

it("cuts a long section to size and loses nothing", () => {
  const piece = fc.constantFrom("字".repeat(300), "word ".repeat(90), "。", "\n\n", "😀".repeat(333), "x");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const passages = [...splitIntoPassages(pieces.join(""))];
      expect(passages.join("").replace(/\s/g, "")).toBe(pieces.join("").replace(/\s/g, ""));
      expect(passages.filter((text) => Buffer.byteLength(text) > 2000 || /\p{Cs}/u.test(text))).toEqual([]);
    }),
  );
});
