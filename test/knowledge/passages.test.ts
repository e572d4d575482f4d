import fc from "fast-check";
import { expect, it } from "vitest";
import { passagesOf } from "../../src/knowledge/documents/passages.js";

const textsOf = (text: string) => [...passagesOf({ text })].map((passage) => passage.text);

import { read } from "../support/read-document.js";

it("follows headings, but not into code", () => {
  const text = "intro\n# A\n## B\none\n```\n# code\n```\n\nC\n---\ntwo\n#退款\n";
  expect(textsOf(text)).toEqual(["intro", "A > B\none\n```\n# code\n```", "A > C\ntwo", "退款"]);
});

it("cuts a list between its items, so that a clause keeps its number", () => {
  const clauses = Array.from({ length: 20 }, (_, at) => `第${at + 1}条 ${"会员每年缴费一次。".repeat(10)}`);
  const passages = textsOf(clauses.join("\n"));
  expect(passages.length).toBeGreaterThan(2);
  expect(passages.flatMap((passage) => passage.split("\n"))).toEqual(clauses);
});

it("cuts a long section to size and loses nothing", () => {
  const piece = fc.constantFrom("字".repeat(300), "word ".repeat(90), "。", "\n\n", "😀".repeat(333), "x");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const passages = [...textsOf(pieces.join(""))];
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
  const [before, ...pieces] = textsOf(`# A\nBefore.\n\n${header}\n${rows.join("\n")}\n\n# B\nAfter.`);
  expect([before, pieces.pop()]).toEqual(["A\nBefore.", "B\nAfter."]);
  expect(pieces.length).toBeGreaterThan(4);
  expect(pieces.flatMap((piece) => piece.split(`A\n${header}\n`)[1]?.split("\n"))).toEqual(rows);
  expect(pieces.filter((piece) => Buffer.byteLength(piece) > 2002)).toEqual([]);
});

it("finds the header under a long preamble", () => {
  const text = `${"账单说明 |\n".repeat(20)}time | shop | sum\n${"09:00 | 茶馆 | 12\n".repeat(300)}`;
  const passages = textsOf(text);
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
      const kept = [...textsOf(pieces.join(""))].join("");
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

it.each([
  ":::danger Removed\nUse B.\n:::",
  ":::warning[Removed]\n\n::: tip\nOnce\n:::\n\nUse B.\n\n:::",
  "> [!WARNING]\n> Use B.",
  '!!! warning "Removed"\n\n    Use B.',
  "<Warning>\n  Use B.\n</Warning>",
  '<Callout type="warning">Use B.</Callout>',
  '{% hint style="danger" %}\nUse B.\n{% endhint %}',
  "{{< hint warning >}}Use B.{{< /hint >}}",
  "> **Deprecated**: Use B.",
  "> 本页已废弃。Use B.",
  ":::tip\nHello\n:::\n\n:::caution\nUse B.\n:::",
])("gives each passage the opening warning %j once", async (box) => {
  const { passages, warning } = await read(
    "a.md",
    `# A\n\n${box}\n\nIntro\n\n## C\n\n${"Text. ".repeat(500)}`,
  );
  expect(passages.map(({ text }) => text.split("Use B.").length - 1)).toEqual([1, 1, 1]);
  expect(warning).toMatch(/Use B\.$/);
});

it.each([
  "# A\n:::tip Warning signs\nB\n:::",
  "# A\n> [!NOTE]\n> Deprecated",
  "# A\n> Wise words",
  "# A\n## B\n:::danger\nC\n:::",
  "## A\n:::danger\nC\n:::\n## B",
  "# A\n```\n:::danger\nC\n:::\n```",
  `# A\n${"Text. ".repeat(100)}\n\n:::danger\nC\n:::`,
])("takes nothing in %j for the page's warning", async (markdown) => {
  expect((await read("a.md", markdown)).warning).toBeUndefined();
});

it("cuts a long warning short", async () => {
  const { passages } = await read("a.md", `# A\n:::danger\n${"很危险。".repeat(100)}\n:::\n## B\nC`);
  expect(passages[1]?.text).toMatch(/^A > B\n> Danger: .{291}…\n\nC$/);
});

it.each([
  ['---\ndescription: x\ntitle: "Tea: \\"A\\""\n---\n## B\nC', 'Tea: "A"', 'Tea: "A" > B\nC'],
  ["---\ntitle: >-\n  Green\n  tea\n---\n# B\nC", "Green tea", "Green tea > B\nC"],
  ["---\ntitle: Tea\n---\n# Tea\nC", "Tea", "Tea\nC"],
  ["---\ntitle: Tea\n---\n", "Tea", "Tea"],
  ["---\nseo:\n  title: x\n---\n<!--\n# y\n-->\n### `Tea` {#t}\nC", "Tea", "`Tea`\nC"],
  ['<h1 align="center">\n<b>Tea</b>\n</h1>\nC', "Tea", "Tea\nC"],
  ["```\n# code\n```", undefined, "```\n# code\n```"],
])("finds the title of %j", async (markdown, title, text) => {
  const document = await read("a.md", markdown);
  expect([document.title, document.passages.map((passage) => passage.text)]).toEqual([title, [text]]);
});
