import { describe, expect, it, onTestFinished, vi } from "vitest";
import { estimateTokens } from "../../../src/models/tokens.js";
import { Ranker } from "../../../src/search/rank.js";
import { BOB, startBot } from "../../support/bot.js";
import { searchHistory, storeOldTurns } from "../../support/old-turns.js";
import { DATABASES } from "../../support/postgres.js";

const CHATTER = "今天天气很好，我们下午去公园散步，然后一起吃晚饭。";

for (const { name, skip, fresh } of DATABASES) {
  describe.skipIf(skip)(`search_history on ${name}`, () => {
    it("finds either language, with the neighbours, and nothing that is erased or still in the window", async () => {
      const bot = await startBot({ settings: (await fresh()) as Record<string, string> });
      await storeOldTurns(bot, [
        "one",
        ["2", "two"],
        "發票抬頭是藍鯨",
        "three",
        "four",
        "The invoice is paid",
      ]);
      bot.model.respondWith("OK");
      await bot.ask("invoice 发票");

      expect((await searchHistory(bot, { query: "发票" })).said).toEqual(["two", "發票抬頭是藍鯨", "three"]);
      const both = await searchHistory(bot, { query: "invoices", query_translated: "发票" });
      expect(both.matches.sort()).toEqual(["The invoice is paid", "發票抬頭是藍鯨"]);
      expect(both.said).toHaveLength(5);

      await bot.command("forget", {}, { member: BOB });
      expect((await searchHistory(bot, { query: "发票" })).said).toEqual(["發票抬頭是藍鯨", "three"]);
      await bot.command("reset");
      expect((await searchHistory(bot, { query: "发票" })).content).toMatch(/^Nothing/);
    });
  });
}

it.each([8000, 2000, 500, 200])(
  "keeps within %i tokens, and shows where a long turn matches",
  async (maxTokens) => {
    const bot = await startBot();
    const long = (n: number) => `${CHATTER.repeat(150)}门禁密码是 ${n}。${CHATTER.repeat(150)}`;
    await storeOldTurns(
      bot,
      Array.from({ length: 30 }, (_, n) => (n % 3 === 1 ? long(n) : CHATTER.repeat(99))),
    );
    const { content, matches, said } = await searchHistory(bot, { query: "门禁密码" }, { maxTokens });
    expect(estimateTokens(content)).toBeLessThanOrEqual(maxTokens);
    expect(said).toHaveLength(3 * matches.length);
    expect(matches.length).toBeGreaterThan(0);
    if (maxTokens >= 500) for (const match of matches) expect(match).toContain("门禁密码是");
  },
);

it("answers eight at once over 10,000 turns, reading them together, a few at a time, and segmenting none", async () => {
  const bot = await startBot();
  await storeOldTurns(
    bot,
    Array.from({ length: 10_000 }, (_, n) => (n === 0 ? "发票抬头是蓝鲸" : CHATTER)),
  );
  const segment = vi.spyOn(Intl.Segmenter.prototype, "segment");
  const { add } = Ranker.prototype;
  let [read, inThisPass, mostInAPass] = [0, 0, 0];
  Ranker.prototype.add = function (text) {
    if (inThisPass++ === 0) setImmediate(() => (inThisPass = 0));
    mostInAPass = Math.max(mostInAPass, inThisPass);
    read++;
    add.call(this, text);
  };
  onTestFinished(() => {
    Ranker.prototype.add = add;
    segment.mockRestore();
  });

  const calls = Array.from({ length: 8 }, () => ["search_history", { query: "发票" }] as [string, object]);
  bot.model.script(
    { calls },
    ({ results }) => `${results.filter(({ content }) => content.includes("蓝鲸")).length} found`,
  );
  expect(await bot.ask("发票抬头是什么？")).toContain("8 found");
  expect(read).toBeLessThan(21_000);
  expect(segment.mock.calls.length).toBeLessThan(100);
  expect(mostInAPass).toBeLessThanOrEqual(300);
});

it("gives each speaker's id, since two members may have one name", async () => {
  const bot = await startBot();
  await storeOldTurns(bot, [
    ["7", "我对花生过敏"],
    ["8", "我最爱吃花生"],
  ]);
  const { content } = await searchHistory(bot, { query: "花生" });
  expect(content).toMatch(/"id":"7".*过敏.*\n.*"id":"8".*爱吃/);
});
