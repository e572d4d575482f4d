import { describe, expect, it } from "vitest";
import { Facts, scopeOf } from "../../../src/features/facts/table.js";
import { MAX_FACTS } from "../../../src/features/facts/tools.js";
import { ModelError } from "../../../src/models/model.js";
import { DeliveryError } from "../../../src/platforms/platform.js";
import { Tripwire } from "../../crash/tripwire.js";
import { BOB, channel, direct, GENERAL, MEI, startBot, type TestBot } from "../../support/bot.js";
import { scratchFolder } from "../../support/folder.js";
import { MemoryPlatform } from "../../support/memory-platform.js";
import { DATABASES } from "../../support/postgres.js";
import { type Line, ScriptedModel } from "../../support/scripted-model.js";

const PEANUTS = "对花生过敏";
const SHELF = scopeOf(GENERAL, MEI);
const remembering = (...facts: string[]): Line => ({ calls: facts.map((fact) => ["remember", { fact }]) });
const known = async (bot: TestBot) => (await bot.store.of(Facts).known(SHELF)).map(({ text }) => text);

function tell(bot: TestBot, fact: string, more = {}) {
  bot.model.script(remembering(fact), "好的。");
  return bot.ask("记住这件事", more);
}

async function promptFor(bot: TestBot, more = {}) {
  bot.model.script("Hi.");
  await bot.ask("hi", more);
  return JSON.stringify(bot.model.last);
}

describe.each(DATABASES.filter(({ skip }) => !skip))("on $name", ({ fresh }) => {
  const start = async () => startBot({ settings: (await fresh()) as Record<string, string> });

  it("follows its owner through one server, and reaches nobody and nowhere else", async () => {
    const bot = await start();
    await bot.command("trace", { mode: "full" });
    expect((await tell(bot, PEANUTS)).split(PEANUTS)).toEqual([
      "好的。\n\n📌 已记住：",
      expect.stringContaining("remember"),
    ]);
    await tell(bot, "在找工作", { place: direct(MEI) });

    const elsewhere = await promptFor(bot, { place: channel("11") });
    expect(elsewhere).toContain(PEANUTS);
    expect(elsewhere).not.toContain("在找工作");
    expect(await promptFor(bot, { place: direct(MEI) })).toContain("在找工作");
    for (const more of [
      { member: BOB },
      { member: BOB, place: channel("11") },
      { place: channel("20", "200") },
      { place: direct(MEI) },
    ])
      expect(await promptFor(bot, more)).not.toContain(PEANUTS);
    expect((await bot.command("history", { export: "markdown" })).file?.content).not.toContain(PEANUTS);
  });

  it("is listed in private, removed by its owner alone, and outlasts /reset but not /forget", async () => {
    const bot = await start();
    for (const fact of [PEANUTS, "住在成都", "养了一只猫"]) await tell(bot, fact);
    await bot.command("reset");
    const list = await bot.command("memory");
    expect(list).toMatchObject({ private: true, text: expect.stringContaining(PEANUTS) });
    const [first, second] = list.buttons.map(({ options }) => options);
    expect((await bot.command("memory", first, { member: BOB })).text).toContain("You have no fact");
    await bot.command("memory", first);
    await bot.command("memory", { forget: ` ${second?.forget?.toUpperCase()} ` });
    expect(await known(bot)).toHaveLength(1);
    await bot.command("forget");
    expect(await bot.store.of(Facts).all(SHELF)).toEqual([]);
  });

  it("follows a group that gets a new id", async () => {
    const bot = await start();
    await tell(bot, PEANUTS);
    await bot.host.moved?.(GENERAL, channel("30", "300"));
    expect((await bot.command("memory", {}, { place: channel("30", "300") })).text).toContain(PEANUTS);
  });

  it("is limited in count and length, and the longest all have receipts and reach the model", async () => {
    const bot = await start();
    const longest = Array.from({ length: MAX_FACTS + 1 }, (_, n) => `${n}。`.padEnd(200, "长 "));
    bot.model.script(remembering("长".repeat(201), ...longest), "好的。");
    await bot.ask("记住这些");
    expect(bot.model.last.results.filter(({ isError }) => isError)).toHaveLength(2);
    expect(await known(bot)).toHaveLength(MAX_FACTS);
    expect(await promptFor(bot, { place: channel("11") })).not.toContain("The rest is left out");

    const [old] = await bot.store.of(Facts).known(SHELF);
    bot.model.script({ calls: [["forget_fact", { id: old?.id }]] }, remembering(PEANUTS), "好的。");
    const reply = await bot.ask("换一条");
    expect(reply).toContain(`已忘掉：\`${old?.id}\``);
    expect(reply).not.toContain("长");
    expect(await known(bot)).toContain(PEANUTS);
    await bot.store.of(Facts).deleteUnsettled();
    expect(await bot.store.of(Facts).all(SHELF)).toHaveLength(MAX_FACTS);
  });
});

it("keeps a repeated fact once, and shows all that it keeps", async () => {
  const bot = await startBot();
  const reply = await tell(bot, "likes\u200b\u{e0041}\u202e\ntea [x](https://a.example) ||y||");
  expect(reply).toContain("likes tea \\[x\\](https://a.example) \\|\\|y\\|\\|");
  await tell(bot, "likes tea [x](https://a.example) ||y||");
  expect(await known(bot)).toEqual(["likes tea [x](https://a.example) ||y||"]);
});

it("has its receipt when the turn then fails", async () => {
  const bot = await startBot();
  bot.model.script(remembering(PEANUTS), { stop: "refusal" });
  expect(await bot.ask("read this")).toContain(`📌 Remembered: ${PEANUTS}`);
  bot.model.script(remembering("tea"));
  bot.model.respondWith({ error: new ModelError("rejected") });
  expect(await bot.ask("read this")).toContain("📌 Remembered: tea");
  expect(await known(bot)).toHaveLength(2);
});

it("is not kept if the model gets its receipt blocked", async () => {
  const bot = await startBot();
  bot.platform.beforeWrite = (_place, { text }) => {
    if (text.includes("好的")) throw new DeliveryError("blocked");
  };
  expect(await tell(bot, PEANUTS)).not.toContain(PEANUTS);
  expect(await known(bot)).toEqual([]);
});

it.each(["kill", "stop", "reset"])("matches its receipt after a %s at any point", async (event) => {
  async function play(at?: number) {
    const [platform, model, wire] = [new MemoryPlatform(), new ScriptedModel(), new Tripwire()];
    const settings = { DATA_DIR: scratchFolder() };
    model.respondWith(({ results }) => (results.length > 0 ? "好的。" : remembering(PEANUTS)));
    let bot = await startBot({ ...wire.around(platform, model), settings });
    let command: Promise<unknown> | undefined;
    wire.arm(at, () => {
      if (event === "kill") wire.kill();
      else command = bot.command(event);
    });
    await bot.say("记住", { id: "m" }).catch(() => undefined);
    await bot.settled();
    await command;
    const points = wire.points.length;
    if (event === "kill") {
      await bot.stop();
      bot = await startBot({ platform, model, settings });
      await bot.ask("记住", { id: "m" });
    }
    const [kept, receipts] = [await known(bot), bot.texts().filter((text) => text.includes("📌"))];
    if (event === "kill") expect(kept, wire.points.at(-1)).toEqual([PEANUTS]);
    if (event === "reset") expect(kept.length).toBeLessThanOrEqual(receipts.length);
    else expect(kept).toHaveLength(receipts.length);
    await bot.stop();
    return points;
  }
  const points = await play();
  for (let at = 0; at < points; at++) await play(at);
});

it("gives the model and the member the day on which a fact was kept", async () => {
  let now = Date.parse("2027-03-01T20:00:00Z");
  const bot = await startBot({ now: () => now, settings: { TIMEZONE: "Asia/Shanghai" } });
  await tell(bot, "下周三要考驾照");
  now += 200 * 86_400_000;
  expect(await promptFor(bot)).toContain("(2027-03-02): 下周三要考驾照");
  expect((await bot.command("memory")).text).toMatch(/下周三要考驾照.*2027-03-02/);
});
