import { expect, it, vi } from "vitest";
import { Records } from "../../src/store/tables/keyv.js";
import { BOB, channel, restart, startBot, type TestBot } from "../support/bot.js";
import { DATABASES } from "../support/postgres.js";

/** The language that the model is told. */
async function localeOf(bot: TestBot, text: string, more = {}) {
  bot.model.script("…");
  await bot.ask(text, more);
  return /locale=\\"([\w-]+)/.exec(JSON.stringify(bot.model.requests.at(-1)?.current))?.[1];
}

it("keeps a member's last clear language and script, and writes only when they change", async () => {
  const bot = await startBot();
  const update = vi.spyOn(Records.prototype, "update");
  const writes = () => update.mock.calls.filter(([key]) => key === "test:1").length;
  for (const [text, locale, written] of [
    ["666", "en", 0],
    ["請問這是什麼", "zh-TW", 1],
    ["？", "zh-TW", 1],
    ["ok", "zh-TW", 1],
    ["謝謝", "zh-TW", 1],
    ["Can you say it in English?", "en", 2],
    ["👍", "en", 2],
    ["你好", "zh-TW", 3],
    ["npm install 报错 ERESOLVE unable to resolve dependency tree", "zh-CN", 4],
  ] as const) {
    expect([await localeOf(bot, text, { locale: "en" }), writes()], text).toEqual([locale, written]);
  }
  update.mockRestore();
  expect(await localeOf(bot, "666", { member: BOB })).toBe("en");
  expect(await localeOf(bot, "你好", { member: BOB, locale: "zh-TW" })).toBe("zh-TW");
});

it.for(DATABASES)(
  "on $name, has it after a restart and for commands, until /forget",
  async (database, { skip }) => {
    skip(database.skip);
    const settings = { ...(await database.fresh()) } as Record<string, string>;
    const first = await startBot({ settings });
    await localeOf(first, "这是什么");
    const bot = await restart(first, { settings });
    expect(await localeOf(bot, "666", { place: channel("20", "200") })).toBe("zh-CN");
    expect((await bot.command("help")).locale).toBe("zh-CN");
    expect((await bot.command("help", {}, { locale: "en" })).locale).toBe("en");
    expect((await bot.command("forget")).text).toContain("已删除");
    expect(await bot.store.members.get("test:1")).toEqual({});
    expect(await localeOf(bot, "666")).toBe("en");
  },
);

it("learns nothing from messages that are not for the bot, and yields to a setting", async () => {
  const bot = await startBot();
  await bot.ask("这是什么", { addressed: false });
  expect(await bot.store.members.get("test:1")).toEqual({});
  await bot.command("settings", { language: "en" });
  expect(await localeOf(bot, "这是什么")).toBe("en");
});
