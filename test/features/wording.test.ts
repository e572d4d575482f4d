import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { startBot } from "../support/bot.js";

const source = new URL("../../src/", import.meta.url);
const catalogues = readdirSync(source, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith("texts.ts"))
  .map((path) => [path, readFileSync(new URL(path, source), "utf8")] as const);

it("has one word for one thing, and Taiwan's own words in Traditional Chinese", () => {
  const unwanted =
    /运营者|營運者|部署者|架設者|私聊|禁用詞|服務器|默認|視頻|軟件|網絡|用戶名|屏蔽詞|私信給|設置/g;
  expect(catalogues.length).toBeGreaterThan(20);
  const found = catalogues.flatMap(([path, text]) =>
    [...text.matchAll(unwanted)].map(([word]) => `${path}: ${word}`),
  );
  expect(found).toEqual([]);
});

it("/help says what is seen and kept under the settings in force", async () => {
  const usual = await startBot();
  expect((await usual.command("help")).text).toMatch(/last 20 messages[\s\S]*for 90 days/);
  expect((await usual.command("help", {}, { locale: "zh-TW" })).text).toMatch(/20 則訊息[\s\S]*保留 90 天/);
  const other = await startBot({ settings: { RECENT_MESSAGES: "off", RETENTION_DAYS: "off" } });
  expect((await other.command("help")).text).toMatch(/Other messages do not[\s\S]*until they are deleted/);
});

it.each([
  [0.8871, "已用 $0.89 / $1.00"],
  [0.0031, "已用 $0.0031 / $1.00"],
])("/usage shows %d as %s", async (amount, shown) => {
  const bot = await startBot({ settings: { USER_DAILY_USD: "1" } });
  bot.budget.spentToday = async () => ({ member: amount, server: amount, total: amount });
  expect((await bot.command("usage", {}, { locale: "zh-CN" })).text).toContain(shown);
});
