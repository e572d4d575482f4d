import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Reminders } from "../../src/features/reminders/table.js";
import { BOB, channel, direct, GENERAL, MANAGER, MEI, startBot } from "../support/bot.js";
import { gate } from "../support/scripted-model.js";

describe("/reset and /forget", () => {
  it("resets for the only speaker or a moderator, and for nobody else", async () => {
    const bot = await startBot();
    bot.model.respondWith("OK");
    await bot.ask("mine");
    expect(await bot.command("reset")).toMatchObject({
      private: false,
      text: expect.stringContaining("deleted"),
    });
    await bot.ask("his", { member: BOB });
    expect(await bot.command("reset")).toMatchObject({
      private: true,
      text: expect.stringContaining("only members"),
    });
    await bot.command("reset", {}, { may: MANAGER });
    await bot.ask("hi");
    expect(bot.model.last.history).toEqual([]);
  });

  it.each(["reset", "forget"])("/%s leaves no trace of the text in the database's files", async (command) => {
    const bot = await startBot();
    bot.platform.files.set("f", Buffer.from("FILE-SECRET ".repeat(2000)));
    bot.model.script({ calls: [["calculate", { expression: "TOOL-SECRET" }]] }, "ANSWER-SECRET");
    await bot.ask("QUESTION-SECRET", { files: [{ name: "a.txt", ref: "f" }] });
    const onDisk = () =>
      readdirSync(bot.config.DATA_DIR)
        .map((name) => readFileSync(join(bot.config.DATA_DIR, name), "latin1"))
        .join("");
    expect(onDisk().includes("FILE-SECRET")).toBe(true);
    await bot.command(command);
    expect(onDisk().includes("-SECRET")).toBe(false);
  });

  it("forgets a member everywhere, with settings and reminders, and nobody else", async () => {
    const bot = await startBot();
    await bot.command("settings", { timezone: "北京" });
    bot.model.script({
      calls: [["set_reminder", { reminder_text: "x", remind_at_iso: "2099-01-01T09:00" }]],
    });
    bot.model.respondWith("OK");
    await bot.ask("mine", { place: channel("11") });
    await bot.ask("mine too");
    await bot.ask("his", { member: BOB });
    expect((await bot.command("forget")).text).toContain("(2)");
    expect([await bot.store.members.get("test:1"), await bot.store.of(Reminders).pending("test:1")]).toEqual([
      {},
      [],
    ]);
    expect((await bot.memory.load("test:10")).turns.map(({ turn }) => turn.request.text)).toEqual(["his"]);
  });
});

describe("/stop", () => {
  it("stops one's own turns in place, and another's only for a moderator", async () => {
    const bot = await startBot();
    bot.model.script({ text: "Once upon", hold: gate() }, "Next.");
    await bot.say("a story please");
    await bot.sayApart("and another");
    await expect.poll(() => bot.texts()).toEqual(["Once upon"]);
    expect((await bot.command("stop", {}, { member: BOB })).text).toContain("Nothing of yours");
    await bot.command("stop", {}, { member: BOB, may: MANAGER });
    await bot.settled();
    expect(bot.texts()).toEqual(["Once upon\n\n⏹️ Stopped."]);
    expect(await bot.ask("go on")).toBe("Next.");
    expect(bot.model.last.allText).toContain("Once upon");
  });
});

describe("/history", () => {
  it("is private, paged by buttons, and exports Markdown", async () => {
    const bot = await startBot();
    expect((await bot.command("history")).text).toContain("nothing here");
    bot.model.respondWith("*".repeat(500));
    for (let index = 1; index <= 6; index++) await bot.ask(`question ${index} ${"_".repeat(300)}`);

    const first = await bot.command("history");
    expect(first).toMatchObject({
      private: true,
      messages: [{}],
      text: expect.stringMatching(/remember: 6 .* of 32,000[\s\S]*question 6[\s\S]*Page 1 of 2/),
    });
    const second = await bot.command("history", first.buttons[0]?.options, { pressed: true });
    expect(second).toMatchObject({
      replaces: true,
      text: expect.stringMatching(/question 1[\s\S]*Page 2 of 2/),
    });
    const { file } = await bot.command("history", first.buttons[1]?.options, { pressed: true });
    expect(file?.content).toMatch(/^# Conversation memory\n\n## Mei[\s\S]*question 1[\s\S]*question 6/);
  });
});

describe("/trace", () => {
  it("is off by default, set per channel, and apart from the answer", async () => {
    const bot = await startBot();
    const calls: [string, object][] = [
      ["calculate", { expression: "6*7" }],
      ["nope", { a: "`@everyone`" }],
    ];
    bot.model.respondWith(({ results }) => (results.length > 0 ? "Answer." : { calls }));
    await bot.command("trace");
    expect(await bot.ask("hello", { place: channel("11") })).toBe("Answer.");
    await bot.ask("hello");
    const [answer, trace] = bot.texts();
    expect(answer).toBe("Answer.");
    expect(trace).toMatch(
      /Trace · 2 steps.*tokens in.*\$0\.\d+\n\*\*Step 1.*\n✓ `calculate` `\{"expression":"6\*7"\}` → `.*42.*` · \d+.*s\n✗ `nope` `[^`]*` →/,
    );
    expect((await bot.command("trace")).text).toContain("off");
    expect((await bot.command("trace", { mode: "loud" })).text).toContain("must be one of");
  });

  it("keeps a long trace to one message and a file", async () => {
    const bot = await startBot();
    await bot.command("trace", { mode: "full" });
    bot.model.script(
      { calls: Array.from({ length: 12 }, (_, index) => ["calculate", { expression: `2^${900 + index}` }]) },
      "Done.",
    );
    await bot.ask("powers");
    expect(bot.platform.posted).toMatchObject([
      { text: "Done." },
      { file: { name: "trace.md", content: expect.stringContaining("2^911") } },
    ]);
  });
});

describe("/settings", () => {
  it("sets the member's zone and language, which notices then follow", async () => {
    const bot = await startBot();
    expect(bot.host.suggest("settings", "timezone", "纽约", "zh-CN")[0]?.value).toBe("America/New_York");
    expect((await bot.command("settings", { timezone: "Atlantis", language: "zh-TW" })).text).toContain(
      "do not know",
    );
    expect((await bot.command("settings", { timezone: "北京", language: "zh-TW" })).text).toMatch(
      /已儲存[\s\S]*Asia\/Shanghai/,
    );
    bot.model.script({});
    expect(await bot.ask("an English question")).toContain("模型沒有給出回答");
    expect(bot.model.last.asked).toMatch(/time="[\dT:-]+\+08:00 \w+day" zone="Asia\/Shanghai"/);
  });

  it("lets only managers give a channel a persona", async () => {
    const bot = await startBot();
    bot.model.respondWith("Arr.");
    const persona = { persona: "a pirate" };
    expect((await bot.command("settings", persona)).text).toContain("Only members");
    expect((await bot.command("settings", persona, { place: direct(MEI), may: MANAGER })).text).toContain(
      "Only members",
    );
    await bot.command("settings", persona, { may: MANAGER });
    await bot.ask("hi");
    await bot.ask("hi", { place: channel("11") });
    expect(bot.model.requests.map(({ system }) => system.includes("a pirate"))).toEqual([true, false]);
  });

  it("answers every message only when told to, which needs the platform to let it hear", async () => {
    const bot = await startBot();
    const turnOn = () => bot.command("settings", { answer_all: "on" }, { may: MANAGER });
    expect((await turnOn()).text).toMatch(/cannot see messages.*Turn it on/s);
    expect(await bot.ask("chatting", { addressed: false })).toBe("");
    bot.platform.hears = true;
    await turnOn();
    bot.model.script("Heard.");
    expect(await bot.ask("chatting", { addressed: false })).toBe("Heard.");
  });
});

describe("Translate", () => {
  it("is private, keeps code, mentions and links, is paid for, and stays out of memory", async () => {
    const bot = await startBot();
    const text = "<@42> run `npm i` and see https://example.com/a_b?x=1.";
    bot.model.script("⟦1⟧ 运行 ⟦2⟧，然后查看");
    const reply = await bot.command(
      "translate",
      {},
      { locale: "zh-CN", target: { author: "Bob", text, files: [] } },
    );
    expect(reply).toMatchObject({
      private: true,
      text: "<@42> 运行 `npm i`，然后查看\nhttps://example.com/a_b?x=1",
    });
    expect(bot.model.last).toMatchObject({
      asked: expect.stringContaining("⟦1⟧ run ⟦2⟧ and see ⟦3⟧."),
      tools: [],
    });
    expect(bot.model.last.system).toMatch(
      /into Simplified Chinese. If it is already in Chinese, translate it into English/,
    );
    expect((await bot.budget.spentToday(GENERAL, MEI)).member).toBeGreaterThan(0);
    expect(await bot.store.database.db.selectFrom("turns").select(["request", "ending"]).execute()).toEqual([
      { request: null, ending: "answered" },
    ]);
  });

  it("is refused without text or budget", async () => {
    const bot = await startBot({ settings: { USER_DAILY_USD: "0" } });
    const on = (text: string) => bot.command("translate", {}, { target: { author: "Bob", text, files: [] } });
    expect((await on(" ")).text).toContain("no text");
    expect((await on("你好")).text).toContain("daily budget");
  });
});
