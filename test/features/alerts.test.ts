import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { DAY, MINUTE } from "../../src/base/time/clock.js";
import { startWatch } from "../../src/features/alerts/watch.js";
import { ModelError } from "../../src/models/model.js";
import { DeliveryError } from "../../src/platforms/platform.js";
import { sqlitePath } from "../../src/store/sqlite/database.js";
import { server as telegramServer } from "../platforms/telegram/harness.js";
import { BOB, type BotOptions, channel, startBot } from "../support/bot.js";
import { ScriptedModel } from "../support/scripted-model.js";
import { setStage } from "../support/stage.js";

async function watched(options: BotOptions = {}) {
  const state = { time: Date.UTC(2031, 0, 6, 12), connected: true, canTell: true };
  const bot = await startBot({
    ...options,
    now: () => state.time,
    settings: { OPERATOR_IDS: BOB.id, BOT_LANGUAGE: "en", ...options.settings },
  });
  const told: string[] = [];
  const tell = async (id: string, text: string) => {
    if (!state.canTell) throw new DeliveryError("unavailable");
    expect(id).toBe(BOB.id);
    told.push(text);
  };
  const served = {
    platform: Object.assign(bot.platform, { tell }),
    status: () => ({ role: "serving" as const, connected: state.connected }),
  };
  let round = await startWatch(bot, [served]);
  /** What the operator is told after some time has passed. */
  const news = async (ms = 1) => {
    state.time += ms;
    await round();
    return told.splice(0).join("\n");
  };
  const restartWatch = async () => {
    bot.activity.removeAllListeners();
    round = await startWatch(bot, [served]);
  };
  await news();
  return { bot, state, news, restartWatch };
}

test("the budget is told at 80% and when spent, once each, also across a restart, and when it is back", async () => {
  const { bot, news, restartWatch } = await watched({ settings: { TOTAL_DAILY_USD: "1" } });
  bot.model.script({ text: "One.", usage: { output: 70_000 } }, { text: "Two.", usage: { output: 25_000 } });
  await bot.ask("one");
  expect(await news()).toBe("");
  await bot.ask("two");
  expect(await news()).toMatch(/^⚠️ \$0\.9\d+ of today's \$1\.00 is spent.*TOTAL_DAILY_USD.*$/);
  await bot.ask("three");
  expect(await news()).toMatch(/^⚠️ Today's budget of \$1\.00 is used up.*$/);

  await restartWatch();
  await bot.ask("four");
  expect(await news()).toBe("");
  expect(await news(DAY)).toBe("✅ There is budget again.");
  expect(await news()).toBe("");
  expect(bot.model.requests).toHaveLength(2);
});

test.each([
  ["bad_key", "refuses the key"],
  ["no_credit", "Top it up"],
  ["region_blocked", "HTTPS_PROXY"],
  ["account_disabled", "disabled"],
] as const)("%s is told once a day, and is over only when the model answers", async (kind, advice) => {
  const { bot, news, restartWatch } = await watched();
  bot.model.respondWith({ error: new ModelError(kind) });
  await bot.ask("one");
  expect(await news()).toContain(advice);
  await bot.ask("two");
  expect(await news()).toBe("");
  expect(await news(DAY)).toBe("");
  await bot.ask("three");
  expect(await news()).toContain(advice);

  await restartWatch();
  expect(await news()).toBe("");
  bot.model.respondWith("Hello.");
  await bot.ask("four");
  expect(await news()).toBe("✅ `anthropic/claude-sonnet-5-6` answers again.");
});

test("a retired model is told with its setting and the models that the key has", async () => {
  const { bot, news } = await watched();
  const alternatives = { setting: "MODEL", models: ["kimi-k3", "kimi-k3.1-pro"] };
  bot.model.script({ error: new ModelError("unknown_model", { alternatives }) });
  await bot.ask("one");
  expect(await news()).toMatch(/`MODEL`.*`kimi-k3`, `kimi-k3.1-pro`/);
});

test("the fallback is told in the operator's own language", async () => {
  const fallback = new ScriptedModel("openai/deepseek-flash");
  const { bot, news } = await watched({ fallback });
  await bot.command("settings", { language: "zh-TW" }, { member: BOB });
  bot.model.script({ error: new ModelError("no_credit") }, "Back.");
  fallback.script("Standing in.");
  await bot.ask("one");
  expect(await news()).toMatch(/餘額不足[\s\S]*備用模型 `openai\/deepseek-flash`|備用模型[\s\S]*餘額不足/);
  await news(2 * MINUTE);
  await bot.ask("two");
  expect(await news()).toBe("✅ `anthropic/claude-sonnet-5-6` 已恢復正常。");
});

test.each([
  ["auto", /余额不足/],
  ["en", /is empty/],
])("with BOT_LANGUAGE=%s, an operator who writes Chinese is told %s", async (BOT_LANGUAGE, words) => {
  const { bot, news } = await watched({ settings: { BOT_LANGUAGE } });
  bot.model.script({ error: new ModelError("no_credit") });
  await bot.ask("这个问题怎么解决？", { member: BOB });
  expect(await news()).toMatch(words);
});

test("a short outage is not told, and a long one even if that had to wait until it was over", async () => {
  const { state, news } = await watched();
  state.connected = false;
  expect([await news(), await news(MINUTE / 2)]).toEqual(["", ""]);
  state.canTell = false;
  expect(await news(MINUTE)).toBe("");
  Object.assign(state, { connected: true, canTell: true });
  expect(await news(MINUTE)).toMatch(
    /^⚠️ The bot has lost its connection to test.*\n✅ test is connected again\.$/,
  );
});

test("a database that is down is told without it", async () => {
  const { bot, news } = await watched();
  const failing = vi.spyOn(bot.store.ledger, "spent").mockRejectedValue(new Error("down"));
  expect(await news()).toBe("");
  expect(await news(MINUTE)).toContain("The database is failing");
  expect(await news(MINUTE)).toBe("");
  failing.mockRestore();
  expect(await news()).toBe("✅ The database works again.");
  expect(await news()).toBe("");
});

test("a database that stays locked is told after 15 seconds, and one that was locked briefly is not", async () => {
  const { bot, news } = await watched();
  const outsider = new Libsql(sqlitePath(bot.config.DATA_DIR));
  onTestFinished(() => void outsider.close());
  const lockOut = async () => {
    outsider.exec("begin immediate");
    await expect(bot.store.transaction(({ cache }) => cache.set("any", 1))).rejects.toThrow("locked");
    expect(await news()).toBe("");
  };
  await lockOut();
  outsider.exec("commit");
  expect(await news(MINUTE)).toBe("");

  await lockOut();
  expect(await news(14_000)).toBe("");
  expect(await news(1000)).toContain("The database is failing");
  outsider.exec("commit");
  expect(await news()).toBe("✅ The database works again.");
});

test("an alert that a platform refuses for good, as for another platform's id, is sent once", async () => {
  const { bot, state } = await watched();
  const tell = vi.fn(() => Promise.reject(new DeliveryError("blocked")));
  const status = () => ({ role: "serving" as const, connected: false });
  const round = await startWatch(bot, [{ platform: Object.assign(bot.platform, { tell }), status }]);
  for (let minutes = 0; minutes < 5; minutes++, state.time += MINUTE) await round();
  expect(tell).toHaveBeenCalledOnce();
});

test("a stranger who takes a permission away in many channels causes five alerts", async () => {
  const { bot, news } = await watched();
  bot.model.respondWith("Hello.");
  bot.platform.beforeWrite = ({ server }) => {
    if (server) throw new DeliveryError("unreachable", undefined, "Send Messages");
  };
  for (let id = 0; id < 12; id++) await bot.ask("hi", { place: channel(`${id}`) });
  expect((await news()).match(/lacks the permission “Send Messages”/g)).toHaveLength(5);

  bot.platform.beforeWrite = () => {};
  await bot.ask("hi", { place: channel("0") });
  expect(await news()).toBe("✅ The bot can post in the channel `test:0` again.");
});

test("the built program alerts on Discord and Telegram, and filters words", async () => {
  const [{ discord, claude, cwd, start }, telegram] = [await setStage(), await telegramServer()];
  const operator = discord.addUser("Operator");
  writeFileSync(join(cwd, "words.txt"), "赌博\n");
  const program = await start({
    ...telegram.env,
    OPERATOR_IDS: `${operator.id},${telegram.owner.id}`,
    BLOCKED_WORDS_FILE: "words.txt",
  });

  await expect.poll(() => program.logs().filter(({ msg }) => msg === "ready")).toHaveLength(2);

  telegram.say("/help", { from: telegram.owner });
  await telegram.botSays(/reset/, telegram.dm(telegram.owner));
  claude.script({ error: { status: 401 } }, "远离賭博。");
  await discord.answerTo(discord.ask("hi"));
  const alerts = () => [
    discord
      .botMessages(discord.dm(operator))
      .map(({ content }) => content)
      .join(),
    telegram
      .botMessages(telegram.dm(telegram.owner))
      .map(({ text }) => text)
      .join(),
  ];
  await expect.poll(alerts).toEqual(Array(2).fill(expect.stringContaining("refuses the key")));

  expect((await discord.answerTo(discord.ask("and now?"))).content).toBe("远离██。");
  await expect.poll(alerts).toEqual(Array(2).fill(expect.stringContaining("answers again")));
});
