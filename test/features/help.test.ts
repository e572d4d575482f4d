import { describe, expect, it } from "vitest";
import { LOCALES } from "../../src/base/locale/catalogue.js";
import type { Invocation } from "../../src/platforms/command.js";
import { BOB, channel, direct, MANAGER, MEI, startBot, type TestBot } from "../support/bot.js";
import { DeskPlatform, PRIVATE, SAM, startDesk } from "./helpdesk/harness.js";

const MODERATOR = { manageMessages: true, manageServer: false };

async function listed(bot: TestBot, asker: Partial<Invocation> = {}) {
  const { text } = await bot.command("help", {}, asker);
  return [...text.matchAll(/^- `\/(\w+)`/gm)].map(([, name]) => name);
}

describe("/help", () => {
  it("lists what this asker can run", async () => {
    const bot = await startBot({
      platform: new DeskPlatform(),
      settings: { OPERATOR_IDS: `test:${BOB.id}` },
    });
    const some = ["reset", "block", "knowledge", "teach", "staff", "access", "claim"];
    const ofSome = async (asker: Partial<Invocation>) =>
      (await listed(bot, asker)).filter((name) => some.includes(name as string)).sort();
    expect(await ofSome({})).toEqual(["reset"]);
    expect(await ofSome({ may: MODERATOR })).toEqual(["block", "reset", "teach"]);
    expect(await ofSome({ may: MANAGER })).toEqual(["block", "knowledge", "reset", "teach"]);
    expect(await ofSome({ member: BOB })).toEqual(["access", "block", "knowledge", "reset", "teach"]);
    expect(await ofSome({ place: direct(MEI), may: MANAGER })).toEqual(["reset"]);

    await bot.command("server", { admins: "55" }, { may: MANAGER, role: { id: "55", name: "Helpers" } });
    expect(await ofSome({ member: { ...MEI, roles: ["55"] } })).toEqual(["knowledge", "reset", "teach"]);
  });

  it("lists no command that refuses its asker, and hides none that would work for them", async () => {
    const bot = await startDesk();
    for (const asker of [{}, { may: MODERATOR }, { member: SAM }]) {
      const names = await listed(bot, asker);
      for (const { name } of bot.commands.filter(({ shownTo }) => shownTo)) {
        const { text } = await bot.command(name, {}, asker);
        expect([name, /^Only /.test(text)]).toEqual([name, !names.includes(name)]);
      }
    }
  });

  it.each(LOCALES)("has every command for an operator in a help desk, in %s", async (locale) => {
    const bot = await startDesk({ settings: { OPERATOR_IDS: `test:${MEI.id}` } });
    const { text } = await bot.command("help", {}, { locale });
    const others = bot.commands.filter(({ name }) => name !== "help" && name !== "claim");
    for (const { description } of others) expect(text).toContain(description[locale]);
  });

  it("starts with what is switched on here", async () => {
    const bot = await startBot({ settings: { DISABLED_TOOLS: "get_weather", READ_LINKS: "on" } });
    await bot.command("server", { tools_off: "read_url" }, { may: MANAGER });
    expect((await bot.command("help")).text).toMatch(/^Mention me.* calculate, and set reminders\.\n\n-/);
    const elsewhere = await bot.command("help", {}, { place: channel("20", "200"), locale: "zh-CN" });
    expect(elsewhere.text).toContain("我能读文件、看图、做计算、读链接和设提醒。");
  });

  it.each([undefined, "search_web"])("offers Claude's own search unless it is disabled (%s)", async (off) => {
    const bot = await startBot({ settings: { WEB_SEARCH: "on", DISABLED_TOOLS: off } });
    bot.model.script("Hello.");
    await bot.ask("Hi");
    const isNamed = (await bot.command("help")).text.includes("search the web");
    expect([isNamed, bot.model.last.maxSearches > 0]).toEqual([!off, !off]);
  });

  it("names the help desk, and only the documents that this place may see", async () => {
    const bot = await startDesk();
    bot.platform.files.set("pay", Buffer.from("# Salaries\n\nThe coach earns plenty."));
    const files = [{ name: "pay.md", ref: "pay", size: 40 }];
    await bot.command("knowledge", { here: "on" }, { place: PRIVATE, may: MANAGER, files });
    await expect
      .poll(async () => (await bot.command("help", {}, { place: PRIVATE })).text)
      .toContain("Salaries");
    const { text } = await bot.command("help", {}, { may: MANAGER });
    expect(text).toMatch(/^🙋 This is a help desk.*\n📚 .*Lockers/);
    expect(text).not.toMatch(/Salaries|look up the weather/);
  });
});

it.each([
  [undefined, "kept for 90 days"],
  ["7", "kept for 7 days"],
  ["off", "kept until they are deleted"],
])(
  "tells the model what is stored with RETENTION_DAYS=%s, in chat and help desk alike",
  async (days, told) => {
    const bot = await startDesk({ settings: { RETENTION_DAYS: days } });
    bot.model.respondWith("Hello.");
    for (const member of [MEI, BOB]) await bot.ask("What do you keep?", { place: direct(member), member });
    await bot.ask("What do you keep?");
    const [mei, bob, desk] = bot.model.requests.map(({ system }) => system);
    expect(mei).toBe(bob);
    for (const system of [mei, desk]) expect(system).toContain(told);
  },
);
