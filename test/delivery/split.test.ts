import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitMarkdown } from "../../src/delivery/split.js";

const FAMILY = "👨‍👩‍👧‍👦";
const visible = (text: string) => text.replace(/\s/g, "");
const withoutFences = (text: string) => visible(text.replace(/^```(ts)?$/gm, ""));
const joined = (pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 120, size: "max" }).map((all) => all.join(""));

describe("splitMarkdown", () => {
  it("leaves a text that fits as it is, and gives no part for a blank one", () => {
    expect(splitMarkdown("```ts\nlet a", 2000)).toEqual(["```ts\nlet a"]);
    expect(splitMarkdown("a".repeat(9000), Number.POSITIVE_INFINITY)).toHaveLength(1);
    expect(splitMarkdown(" \n", 2000)).toEqual([]);
    expect(splitMarkdown(" \n".repeat(3000), 2000)).toEqual([]);
  });

  it("refuses a limit that holds no character", () => {
    expect(() => splitMarkdown("abc", 0)).toThrow(RangeError);
  });

  it("keeps all of 2,001 Chinese characters", () => {
    expect(splitMarkdown("字".repeat(2001), 2000)).toEqual(["字".repeat(2000), "字"]);
  });

  it("closes and reopens a block that is one long line", () => {
    const parts = splitMarkdown(`\`\`\`json\n${"x".repeat(3000)}\n\`\`\``, 2000);
    expect(parts).toEqual([1988, 1012].map((count) => `\`\`\`json\n${"x".repeat(count)}\n\`\`\``));
  });

  it("cuts code between lines and keeps its indentation", () => {
    const parts = splitMarkdown(`\`\`\`py\n${"    print(1)\n".repeat(4)}\`\`\``, 40);
    expect(parts).toEqual(Array(2).fill("```py\n    print(1)\n    print(1)\n```"));
  });

  it("reopens a long fence that holds a shorter one", () => {
    const parts = splitMarkdown(`\`\`\`\`md\n${"```\ntext\n```\n".repeat(9)}\`\`\`\``, 60);
    for (const part of parts) expect(part).toMatch(/^````md\n.*\n````$/s);
  });

  it.each(["😀", FAMILY, "🇹🇼", "e\u0301"])("keeps %s whole across the limit", (grapheme) => {
    expect(splitMarkdown("a".repeat(1999) + grapheme, 2000)).toEqual(["a".repeat(1999), grapheme]);
  });

  it.each([
    ["aaaaaaaaaaaa\n\nbb\ncc. dddddd", "aaaaaaaaaaaa"],
    ["aaaaaaaaaaaa\nbb. cc dddddd", "aaaaaaaaaaaa"],
    ["aaaaaaaaaaaa. b 3.14 dddddd", "aaaaaaaaaaaa."],
    ["他说：“今天的天气真的很好。”然后，我们就出门去了", "他说：“今天的天气真的很好。”"],
  ])("takes the best break in %j", (text, first) => {
    expect(splitMarkdown(text, 20)[0]).toBe(first);
  });

  it.each(["[a. b](https://e.org/x_(y))", "`a. b c d e f`", "<@123456789012345678>", "https://e.org/a?b=c"])(
    "keeps %s whole",
    (span) => {
      expect(splitMarkdown("字".repeat(30) + span, 40)).toEqual(["字".repeat(30), span]);
    },
  );

  it("loses nothing and leaves every part well formed", () => {
    const prose = joined(["word ", "字", "。", "\n", "\n\n", FAMILY, "x".repeat(30), " ".repeat(30)]);
    const block = prose.map((code) => `\`\`\`ts\n${code}\n\`\`\``);
    const document = fc.array(fc.oneof(prose, block)).map((blocks) => blocks.join("\n"));
    fc.assert(
      fc.property(document, fc.integer({ min: 60, max: 400 }), (text, limit) => {
        const parts = splitMarkdown(text, limit);
        expect(parts.map(withoutFences).join("")).toBe(withoutFences(text));
        const faulty = parts.filter(
          (part) =>
            part.length > limit ||
            part.trim() === "" ||
            part.replaceAll(FAMILY, "").includes("\u200D") ||
            !/^(```ts```)*$/.test(part.match(/^```.*/gm)?.join("") ?? ""),
        );
        expect(faulty).toEqual([]);
      }),
    );
  });

  it("stays within any limit on broken Markdown", () => {
    const noise = joined([
      "```",
      "~~~",
      "`",
      "\n",
      "\r\n",
      "\n```\n",
      "    ",
      "- ",
      "[",
      "](",
      ")",
      "😀",
      "字",
    ]);
    fc.assert(
      fc.property(noise, fc.integer({ min: 2, max: 80 }), (text, limit) => {
        const parts = splitMarkdown(text, limit);
        const faulty = parts.filter(
          (part) => part.length > limit || !part.trim() || /\p{Surrogate}/u.test(part),
        );
        expect(faulty).toEqual([]);
        expect(parts.join("").split("字").length).toBeGreaterThanOrEqual(text.split("字").length);
      }),
      { numRuns: 1000 },
    );
  });
});
