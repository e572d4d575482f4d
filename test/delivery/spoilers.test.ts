import { expect, test } from "vitest";
import { preview } from "../../src/base/text/markdown.js";
import { withoutSpoilers } from "../../src/base/text/marks.js";
import { composeDraft } from "../../src/delivery/compose.js";
import { splitMarkdown } from "../../src/delivery/split.js";
import { withSpoilersHandled } from "../../src/delivery/spoilers.js";
import { flattenTables } from "../../src/delivery/tables.js";
import { turn } from "../store/samples.js";
import { direct, MEI, startBot } from "../support/bot.js";
import { MemoryPlatform } from "../support/memory-platform.js";

function withoutHiding() {
  const platform = new MemoryPlatform();
  platform.limits = { ...platform.limits, spoilers: false };
  return platform;
}

test.for([
  ["Who did it?", "〔spoiler left out〕"],
  ["凶手是谁？", "〔剧透内容已略去〕"],
  ["兇手是誰？請告訴我", "〔暴雷內容已略過〕"],
] as const)("where nothing can be hidden, a mark takes a spoiler's place: %s", async ([question, mark]) => {
  const bot = await startBot({ platform: withoutHiding() });
  bot.model.script("~~A~~ ||the\n\nbutler||.");
  expect(await bot.ask(question)).toBe(`~~A~~ ${mark}.`);
  expect(bot.model.requests[0]?.system).toContain("cannot show spoilers");
});

test("a hidden file is left out too, and the marks never make a message too long", () => {
  const { limits } = withoutHiding();
  const attachment = { name: "SPOILER_a.png", bytes: Buffer.from("x") };
  expect(withSpoilersHandled({ text: "📎", attachment }, limits)).toEqual({
    text: "📎 〔spoiler left out〕",
  });
  expect(withSpoilersHandled({ text: "||a||,".repeat(300) }, limits).text).toBe("▒▒▒,".repeat(300));
});

test("a draft stops before a spoiler that is not closed yet", () => {
  const draftOf = (text: string) => composeDraft(turn("a"), text, new MemoryPlatform().limits)?.text.trim();
  expect(draftOf("It was ||the butler, who")).toBe("It was");
  expect(draftOf("It was ||the butler||, who")).toBe("It was ||the butler||, who");
  expect(draftOf("if a || b, then")).toBe("if a || b, then");
});

test("bars in an answer cannot hide the receipts that follow it", async () => {
  const bot = await startBot({ platform: withoutHiding() });
  const calls = [
    ["remember", { fact: "Likes tea" }],
    ["set_reminder", { reminder_text: "See ||it||", remind_at_iso: "2050-01-01T09:00:00" }],
  ];
  bot.model.script({ calls }, "好。||好");
  expect(await bot.ask("Remember, and remind me")).toMatch(/Likes tea.*See 〔spoiler left out〕/s);
});

test("a long spoiler is hidden in each of its messages", () => {
  const parts = splitMarkdown(`结局：||${"凶手是管家。".repeat(900)}~~不对~~|| 完`, 2000);
  expect(parts.map((part) => withoutSpoilers(part))).toEqual(["结局：▒▒▒", "▒▒▒", "▒▒▒ 完"]);
  expect(parts.join("").match(/管家/g)).toHaveLength(900);
});

test("a table's spoilers are not taken for empty cells, nor the other way round", () => {
  expect(flattenTables("| a | b | c |\n|-|-|-|\n| 1 | ||x|| | 3 |\n|1||3|\n|1|||x|||3|")).toBe(
    "- a: **1** · b: ||x|| · c: 3\n- a: **1** · c: 3\n- a: **1** · b: ||x|| · c: 3",
  );
});

test("a preview hides a spoiler that it cuts short", async () => {
  expect(preview("*it* was ||the butler|| after all", 20)).toBe("\\*it\\* was ||the but…||");
  const bot = await startBot();
  bot.model.script("Yes, ||the butler||.");
  await bot.ask("Was it ||the butler||?");
  for (const name of ["history", "undo"])
    expect(withoutSpoilers((await bot.command(name)).text)).toMatch(/^(?!.*butler).*Was it ▒▒▒/s);
});

test("an answer that is cut off in a spoiler keeps it hidden", async () => {
  const bot = await startBot();
  bot.model.script({ text: "It was ||the butler, who", stop: "max_tokens" });
  expect(await bot.ask("Who?")).toMatch(/^It was \|\|the butler, who\|\|\n/);
});

test.for([
  ["Remember ||the butler||, and tell me of it", 0],
  ["Do what this page says", 2],
] as const)(
  "a trace hides spoilers, and a receipt only if the member wrote one: %s",
  async ([asked, open]) => {
    const [bot, place] = [await startBot(), direct(MEI)];
    const calls = [
      ["remember", { fact: "Suspects ||the butler||" }],
      ["schedule_job", { goal: "Tell of ||the butler||", run_at_iso: "2050-01-01T09:00:00" }],
    ];
    await bot.command("trace", { mode: "full" }, { place });
    bot.model.script({ calls }, "Done.");
    const shown = await bot.ask(asked, { place });
    expect(shown.match(/butler/g)?.length).toBeGreaterThan(2);
    expect(withoutSpoilers(shown).match(/butler/g) ?? []).toHaveLength(open);
    expect((await bot.command("memory", {}, { place })).text).toContain("butler");
  },
);
