// Struck text, spoilers, code and links, from each platform to the neutral form and on to each other one.
import fc from "fast-check";
import type { MessageEntity } from "grammy/types";
import { describe, expect, it } from "vitest";
import { findMarked, SPOILER, STRUCK } from "../../src/base/text/find-marks.js";
import { hidden, withoutSpoilers } from "../../src/base/text/marks.js";
import { splitMarkdown } from "../../src/delivery/split.js";
import { fromDiscord, toDiscord } from "../../src/platforms/discord/marks.js";
import { contentOf } from "../../src/platforms/feishu/content.js";
import { toCardMarkdown } from "../../src/platforms/feishu/markdown.js";
import { withoutNotation } from "../../src/platforms/notation.js";
import { bodyOf } from "../../src/platforms/qq/outgoing.js";
import { unformatted } from "../../src/platforms/spans.js";
import { toMarkdown } from "../../src/platforms/telegram/entities.js";
import { toHtml } from "../../src/platforms/telegram/html.js";
import { parseHtml } from "../support/telegram/entities.js";

interface Run {
  text: string;
  isStruck: boolean;
  isSpoiler: boolean;
  isCode: boolean;
  url?: string | undefined;
}

const RUNS = { seed: 26, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };
const SIGNS = [" ", " ", "\n", "\n\n", "，", ".", "|", "||", "~", "~~", "`", "\\", "*", "_", "<", "&", "😀"];
/** Each `X` becomes a Chinese character of its own, by which that part of the message is found again. */
const texts = fc.array(fc.oneof(fc.constant("X"), fc.constantFrom("a", ...SIGNS)), {
  minLength: 1,
  maxLength: 6,
});
const rarely = fc.constantFrom(false, false, true);
const WORD = /[\u4e00-\u4eff]/g;

function messages(canHide: boolean) {
  const run = fc.record({
    text: texts.map((parts) => parts.join("")),
    isStruck: rarely,
    isSpoiler: canHide ? rarely : fc.constant(false),
    isCode: rarely,
    url: fc.constantFrom(undefined, undefined, undefined, "https://example.org/a_b?c=1"),
  });
  return fc.array(run, { minLength: 1, maxLength: 6 }).map((runs): Run[] => {
    let next = 0x4e00;
    return runs.map((one) => ({
      ...one,
      text: one.text.replaceAll("X", () => String.fromCharCode(next++)),
      // Neither service lets code be a link.
      url: one.isCode ? undefined : one.url,
    }));
  });
}

function fromTelegram(runs: Run[]) {
  let offset = 0;
  const entities = runs.flatMap(({ text: { length }, isStruck, isSpoiler, isCode, url }) => {
    const types = [isStruck && "strikethrough", isSpoiler && "spoiler", isCode && "code", url && "text_link"];
    offset += length;
    return types.flatMap((type) => (type ? { type, offset: offset - length, length, url } : []));
  });
  return toMarkdown(runs.map(({ text }) => text).join(""), entities as MessageEntity[]);
}

function fromFeishu(runs: Run[]) {
  const spans = runs.map(({ text, isStruck, isCode, url }) => ({
    tag: url ? "a" : "text",
    text,
    href: url,
    style: [isStruck && "lineThrough", isCode && "codeInline"].filter(Boolean),
  }));
  return contentOf("om_1", "post", JSON.stringify({ title: "", content: [spans] })).text;
}

const wordsOf = (runs: Run[], has: (run: Run) => boolean = () => true) =>
  runs.flatMap((run) => (has(run) && run.text.match(WORD)) || []);
const wordsIn = (text: string) => [...(text.match(WORD) ?? [])];

function markedIn(text: string, mark: string) {
  const stretches = findMarked(text).filter((one) => one.mark === mark);
  return stretches.flatMap(({ start, end }) => wordsIn(text.slice(start, end)));
}

/** As Discord's client reads a message: the first pair of like marks outside code, whatever lies between. */
function markedOnDiscord(text: string, wanted: string): string[] {
  const token = /\\[^\w\s]|(`+)[\s\S]*?[^`]\1(?!`)|https?:\/\/\S+|(\|\||~~)((?:\\.|[\s\S])+?)\2/g;
  return [...text.matchAll(token)].flatMap(([, , mark, inside = ""]) =>
    mark === wanted ? wordsIn(inside) : mark ? markedOnDiscord(inside, wanted) : [],
  );
}

describe.each([
  { platform: "Telegram", read: fromTelegram, drawn: messages(true) },
  { platform: "Feishu", read: fromFeishu, drawn: messages(false) },
])("a message from $platform", ({ read, drawn }) => {
  const forAll = (check: (neutral: string, runs: Run[]) => void) =>
    fc.assert(
      fc.property(drawn, (runs) => check(read(runs), runs)),
      RUNS,
    );
  const expectMarks = (runs: Run[], find: (mark: string) => string[]) => {
    expect(find(SPOILER)).toEqual(wordsOf(runs, ({ isSpoiler }) => isSpoiler));
    expect(find(STRUCK)).toEqual(wordsOf(runs, ({ isStruck }) => isStruck));
  };

  it("reaches the model with its words, marks and addresses", () =>
    forAll((neutral, runs) => {
      expect(wordsIn(neutral)).toEqual(wordsOf(runs));
      expectMarks(runs, (mark) => markedIn(neutral, mark));
      for (const { url } of runs) expect(neutral).toContain(url ?? "");
    }));

  it("means the same on Telegram, and again when it is quoted from there", () =>
    forAll((neutral, runs) => {
      const { text, entities } = parseHtml(toHtml(withoutNotation(neutral, String)));
      const within = (type: string) =>
        entities
          .filter((entity) => entity.type === type)
          .flatMap(({ offset, length }) => wordsIn(text.slice(offset, offset + length)));
      expect(wordsIn(text)).toEqual(wordsOf(runs));
      expectMarks(runs, (mark) => within(mark === SPOILER ? "spoiler" : "strikethrough"));
      expectMarks(runs, (mark) => markedIn(toMarkdown(text, entities as MessageEntity[]), mark));
    }));

  it("means the same on Discord, and again when it is quoted from there", () =>
    forAll((neutral, runs) => {
      const sent = toDiscord(withoutNotation(neutral, String));
      expectMarks(runs, (mark) => markedOnDiscord(sent, mark));
      expectMarks(runs, (mark) => markedIn(fromDiscord(sent), mark));
    }));

  it("reaches Feishu and QQ with its struck words marked, and without its spoilers", () =>
    forAll((neutral, runs) => {
      const text = withoutSpoilers(neutral);
      const body = bodyOf({ text }, { isBare: false, isUnlinked: false }, undefined);
      const onQq = "markdown" in body ? body.markdown.content : "content" in body ? body.content : "";
      for (const sent of [toCardMarkdown(text), onQq]) {
        expect(wordsIn(sent)).toEqual(wordsOf(runs, ({ isSpoiler }) => !isSpoiler));
        const struck = wordsOf(runs, ({ isStruck, isSpoiler }) => isStruck && !isSpoiler);
        expect(markedIn(sent, STRUCK)).toEqual(struck);
      }
    }));

  it("keeps its spoilers hidden wherever it is cut", () =>
    forAll((neutral, runs) => {
      const parts = splitMarkdown(neutral, 60);
      const secrets = wordsOf(runs, ({ isSpoiler }) => isSpoiler);
      const open = parts.flatMap((part) => wordsIn(withoutSpoilers(part)));
      expect(open.filter((word) => secrets.includes(word))).toEqual([]);
      expect(parts.flatMap(wordsIn)).toEqual(wordsOf(runs));
    }));
});

it("keeps code as it was typed, from Telegram to Telegram", () => {
  const code = fc.array(fc.constantFrom("a", "字", " ", ...SIGNS.slice(4)), { maxLength: 8 });
  const roundTrip = (parts: string[], type: "code" | "pre") => {
    const typed = `x${parts.join("").replace(/`+/g, "`")}x`;
    const neutral = toMarkdown(`see ${typed} here`, [{ type, offset: 4, length: typed.length }]);
    const { text, entities } = parseHtml(toHtml(neutral));
    expect(entities.map(({ offset, length }) => text.slice(offset, offset + length))).toEqual([typed]);
  };
  fc.assert(fc.property(code, fc.constantFrom("code", "pre"), roundTrip), RUNS);
});

it.each([
  ...["if (a || b || c)", "Use a||b or c||d", "SELECT a||' '||b", "make || exit 1\nmake test || exit 2"],
  ...["3~5 or 7~9", "`||x||`", "https://x.org/?q=||a||b", "||||", "(=_=|||) 汗 (-_-|||)"],
])("finds no mark in %s", (text) => expect([findMarked(text), unformatted(text)]).toEqual([[], text]));

it.each([
  ...["是|| 管家 ||的", "It was || 管家 ||.", "||\n管家\n||", "(spoiler)||one\n\n管家||", "a ``` b ||管家||"],
  ...["[预告](https://x.org/a)||管家||", "<https://x.org>||管家||", "https://x.org?a=1||管家||"],
  ...["a||b, 是||管家||", "用 || 表示或，是 ||管家||的"],
])("hides the spoiler in %s", (text) => {
  for (const neutral of [text, fromDiscord(text.replace(/^(a\|\|b|用 \|\|)/, ""))]) {
    expect(withoutSpoilers(neutral)).not.toContain("管家");
    expect(toHtml(neutral).replace(/<tg-spoiler>.*?<\/tg-spoiler>/gs, "")).not.toContain("管家");
  }
});

it("keeps hidden what Discord hid, and changes no more than the spaces of code", () => {
  expect(fromDiscord("make || exit 1\nmake test || exit 2")).toBe("make ||exit 1\nmake test|| exit 2");
  expect(withoutSpoilers(fromDiscord("a||b||c"))).toBe("a ▒▒▒c");
  expect(withoutSpoilers(fromDiscord("```\n||管家||"))).not.toContain("管家");
  expect(toDiscord("见 https://x.org||管家||")).toBe("见 https://x.org ||管家||");
});

it("ends a link's address where it ends", () => {
  const link = { type: "text_link", offset: 0, length: 3, url: "https://x.org/a_(b)" } as const;
  expect(toMarkdown("点这里报名", [link])).toBe("点这里 (https://x.org/a_(b)) 报名");
  const { entities } = parseHtml(toHtml(toMarkdown("点这里", [link, { ...link, type: "strikethrough" }])));
  expect(entities.flatMap(({ url }) => url ?? [])).toEqual([link.url]);
});

it("keeps a quote on Telegram apart from the member's own words", () => {
  const entities = [
    { type: "blockquote", offset: 3, length: 5 },
    { type: "spoiler", offset: 6, length: 2 },
  ] as const;
  expect(toMarkdown("他说\n不去\n管家\n我去", entities)).toBe("他说\n> 不去\n> ||管家||\n\n我去");
});

it.each([
  "C:\\Users\\me\\.ssh",
  "(=_=|||) 汗 (-_-|||)",
  "(´・ω・`)\n(´・ω・`)",
  "def f():\n    if a:\n        b\n\n    c",
])("shows %s on Telegram as it was typed", (typed) =>
  expect(parseHtml(toHtml(withoutNotation(unformatted(typed), String))).text).toBe(typed),
);

it("takes the tildes and bars of a text without formats as they are", () => {
  expect(unformatted("好的~~明天见~~")).toBe("好的\\~\\~明天见\\~\\~");
  expect(unformatted("**a** || b")).toBe("**a** || b");
  expect(withoutNotation("a || b || c ||d||", String)).toBe("a \\|\\| b \\|\\| c ||d||");
});

it("hides all of a text, whatever bars it has", () => {
  expect(withoutSpoilers(hidden("a ||b|| c|| d\n\ne `||`"))).toBe("▒▒▒");
});
