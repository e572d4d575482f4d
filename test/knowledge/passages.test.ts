import fc from "fast-check";
import { expect, it } from "vitest";
import { splitIntoPassages } from "../../src/knowledge/documents/passages.js";

it("follows headings, but not into code", () => {
  const text = "intro\n# A\n## B\none\n```\n# code\n```\n\nC\n---\ntwo\n#退款\n";
  expect([...splitIntoPassages(text)]).toEqual([
    "intro",
    "A > B\none\n```\n# code\n```",
    "A > C\ntwo",
    "退款",
  ]);
});

it("cuts a list between its items, so that a clause keeps its number", () => {
  const clauses = Array.from({ length: 20 }, (_, at) => `第${at + 1}条 ${"会员每年缴费一次。".repeat(10)}`);
  const passages = [...splitIntoPassages(clauses.join("\n"))];
  expect(passages.length).toBeGreaterThan(2);
  expect(passages.flatMap((passage) => passage.split("\n"))).toEqual(clauses);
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

it.each([
  ["a plain table", "id | 名称 | price"],
  ["a Markdown table", "| id | 名称 | price |\n|---|---|---|"],
  ["a table with units", "id | 名称 | price\n|  | 元"],
  ["a table under unmerged groups", "Item |  | Cost\nid | 名称 | price"],
  ["a table under a title and groups", "Prices |\nItem | Item | Cost\nid | 名称 | price"],
])("cuts %s between rows, and repeats its header", (_name, header) => {
  const rows = Array.from({ length: 300 }, (_, at) => `${at} | 苹果。很甜。 | ${at}.50`);
  const [before, ...pieces] = splitIntoPassages(
    `# A\nBefore.\n\n${header}\n${rows.join("\n")}\n\n# B\nAfter.`,
  );
  expect([before, pieces.pop()]).toEqual(["A\nBefore.", "B\nAfter."]);
  expect(pieces.length).toBeGreaterThan(4);
  expect(pieces.flatMap((piece) => piece.split(`A\n${header}\n`)[1]?.split("\n"))).toEqual(rows);
  expect(pieces.filter((piece) => Buffer.byteLength(piece) > 2002)).toEqual([]);
});

it("finds the header under a long preamble", () => {
  const text = `${"账单说明 |\n".repeat(20)}time | shop | sum\n${"09:00 | 茶馆 | 12\n".repeat(300)}`;
  const passages = [...splitIntoPassages(text)];
  expect(passages.length).toBeGreaterThan(2);
  expect(passages.filter((passage) => !passage.includes("time | shop | sum\n09:00"))).toEqual([]);
});

it("loses nothing of tables of any shape", () => {
  const piece = fc.constantFrom(
    "a | b\n",
    "| \n",
    " x|y",
    `${"字".repeat(900)} | z\n`,
    "\n",
    "word ".repeat(90),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const kept = [...splitIntoPassages(pieces.join(""))].join("");
      let at = 0;
      const lost = [...pieces.join("").replace(/\s/g, "")].find((character) => {
        at = kept.indexOf(character, at) + 1;
        return at === 0;
      });
      expect(lost).toBeUndefined();
    }),
    { seed: 1 },
  );
});
