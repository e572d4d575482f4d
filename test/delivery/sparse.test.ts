// The whole bot on a platform with no edits, no buttons and two replies.

import { randomUUID } from "node:crypto";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { defineTool } from "../../src/agent/tool.js";
import { DAY } from "../../src/base/time/clock.js";
import { Reminders } from "../../src/features/reminders/table.js";
import type { Invocation } from "../../src/platforms/command.js";
import { DeliveryError } from "../../src/platforms/platform.js";
import {
  BOB,
  type BotOptions,
  channel,
  direct,
  GENERAL,
  MANAGER,
  MEI,
  restart,
  startBot,
  type TestBot,
} from "../support/bot.js";
import { gate } from "../support/scripted-model.js";
import { SparsePlatform } from "../support/sparse-platform.js";

async function start(options: BotOptions = {}, platform = new SparsePlatform("apart")) {
  onTestFinished(() => void expect(platform.violations).toEqual([]));
  return { bot: await startBot({ ...options, platform }), platform };
}

/** Types a command, and returns what the chat is sent in reply. */
async function type(bot: TestBot, line: string, more: Partial<Invocation> = {}, replies = 1) {
  const typed = bot.host.parse(line);
  if (!typed) throw new Error(`${line} is no command`);
  const may = { manageMessages: false, manageServer: false };
  const invocation = { id: randomUUID(), ...typed, place: GENERAL, member: MEI, may, ...more };
  const before = bot.texts(invocation.place).length;
  await bot.host.respond(invocation);
  await expect.poll(() => bot.texts(invocation.place).length).toBeGreaterThanOrEqual(before + replies);
  return bot.texts(invocation.place).slice(before).join("\n");
}

const paragraphsOf = (count: number) =>
  Array.from({ length: count }, (_, n) => `Part${n} ${"word ".repeat(300)}`.trim());
const partsIn = (texts: string[]) => texts.join(" ").match(/Part\d+/g);
const isHeld = (bot: TestBot) =>
  bot.logs.some(({ msg }) => String(msg).endsWith("waits for its chat's next message"));

function remind({ store }: TestBot, text: string, more = {}) {
  const dueAt = Date.now();
  const reminder = { id: text, dueAt, startMs: dueAt, text, place: GENERAL, member: MEI, timeZone: "UTC" };
  return store.of(Reminders).insert({ ...reminder, locale: "en", ...more });
}

describe("an answer", () => {
  it("comes whole and with no draft, and a trace gets only what it leaves", async () => {
    const { bot, platform } = await start();
    await type(bot, "/trace");
    platform.expired.add(platform.prompts[0] ?? "");
    bot.model.script("Short.", paragraphsOf(2).join("\n\n"));
    expect(await bot.ask("one")).toMatch(/^Short\.\n🔎/);
    const { id } = await bot.say("two");
    await bot.settled();
    expect(bot.texts().slice(3)).toEqual(paragraphsOf(2));
    expect(platform.prompts.slice(3)).toEqual([id, id]);
    expect(await bot.store.turns.unfinished(bot.bot.share)).toEqual([]);
  });

  it("that needs more replies than there are becomes a file and an opening, with its receipt", async () => {
    const { bot, platform } = await start();
    const answer = paragraphsOf(5).join("\n\n");
    const remind_at_iso = new Date(Date.now() + DAY).toISOString();
    bot.model.script({ calls: [["set_reminder", { reminder_text: "tea", remind_at_iso }]] }, answer);
    await bot.ask("long");
    expect(platform.posted.map(({ file }) => file?.content)).toEqual([answer, undefined]);
    expect(bot.texts()[1]).toMatch(/^Part0.*attached file.*tea.*may not let me write first.*Ask the owner/s);
  });

  it.each([
    ["there are no files", undefined],
    ["its file is refused", "apart" as const],
  ])("goes on after the next messages if %s, and their own answers come first", async (_, files) => {
    const { bot, platform } = await start(
      {},
      Object.assign(new SparsePlatform(files), { takesFiles: false }),
    );
    bot.model.script(paragraphsOf(4).join("\n\n"), "Second.", "Third.");
    await bot.ask("long");
    expect(bot.texts()).toHaveLength(2);
    expect(bot.texts()[1]).toContain("after the next message");
    await bot.say("next", { member: BOB });
    await expect.poll(() => bot.texts().length).toBe(4);
    await expect.poll(() => bot.bot.queue.held.size).toBe(1);

    const again = await restart(bot);
    await again.say("and again", { member: BOB });
    await expect
      .poll(() => again.texts().map((text) => text.slice(0, 5)))
      .toEqual(["Part0", "Part1", "Secon", "Part2", "Third", "Part3"]);
    expect(platform.prompts).not.toContain(undefined);
  });

  it("that is held for days does not reuse a number, which would pass for a repeat", async () => {
    const { bot, platform } = await start({}, new SparsePlatform(undefined));
    bot.model.script(paragraphsOf(3).join("\n\n"));
    await bot.ask("long");
    const later = Date.now() + 6 * DAY;
    vi.spyOn(Date, "now").mockReturnValue(later);
    const again = await restart(bot, { now: () => later });
    await again.say("chatter", { addressed: false });
    await expect.poll(() => partsIn(again.texts())).toEqual(["Part0", "Part1", "Part2"]);
    expect(platform.prompts).not.toContain(undefined);
  });

  it("goes unprompted once it is too late to reply, where the chat allows that", async () => {
    const { bot, platform } = await start();
    platform.takesUnprompted = true;
    platform.expired.add("late");
    bot.model.script("At last.");
    expect(await bot.ask("hi", { id: "late" })).toBe("At last.");
    expect(platform.prompts).toEqual([undefined]);
  });

  it.each(["/forget", "/reset", "/block 1"])("that is held is not sent after %s", async (line) => {
    const { bot, platform } = await start();
    platform.expired.add("late");
    bot.model.script("Secret.");
    await bot.ask("hi", { id: "late" });
    expect(isHeld(bot)).toBe(true);
    await type(bot, line, line === "/forget" ? {} : { member: BOB, may: MANAGER });
    await expect.poll(() => bot.store.turns.unfinished(bot.bot.share)).toEqual([]);
    expect(bot.texts().join()).not.toContain("Secret");
  });

  it("that is held uses up no tries, and is given up after a week", async () => {
    let now = Date.now();
    let { bot, platform } = await start({ now: () => now });
    platform.expired.add("late");
    bot.model.script("Late.");
    await bot.ask("hi", { id: "late" });
    for (let n = 0; n < 8; n++) {
      bot = await restart(bot, { now: () => now });
      await expect.poll(() => isHeld(bot)).toBe(true);
    }
    now += 8 * DAY;
    bot = await restart(bot, { now: () => now });
    await expect.poll(() => bot.store.turns.endingOf("test:late")).toBe("undeliverable");
  });

  it.each([0, 1])("is neither doubled nor cut by a crash after part %i was posted", async (part) => {
    const { bot, platform } = await start();
    platform.afterSend = () => platform.posted.length === part + 1 && gate();
    bot.model.script(paragraphsOf(2).join("\n\n"));
    await bot.say("hi");
    await expect.poll(() => bot.texts().length).toBe(part + 1);
    platform.afterSend = () => {};
    await (await restart(bot)).settled();
    expect(partsIn(bot.texts())).toEqual(["Part0", "Part1"]);
  });

  it("is not mistaken for the notice that the store was down", async () => {
    const { bot } = await start();
    const down = new Error("The database is down");
    const failing = [vi.spyOn(bot.store, "transaction"), vi.spyOn(bot.store.cache, "get")];
    for (const spy of failing) spy.mockRejectedValue(down);
    const waiting = bot.say("hi");
    await expect.poll(() => bot.texts()).toHaveLength(1);
    for (const spy of failing) spy.mockRestore();
    bot.model.script("Hello.");
    await waiting;
    await expect.poll(() => bot.texts().slice(1)).toEqual(["Hello."]);
  });
});

describe("a reminder that is refused", () => {
  it("follows the next answer, ahead of its trace, also after a restart", async () => {
    const first = await start();
    await first.bot.command("trace");
    await remind(first.bot, "tea");
    await remind(first.bot, "cake", { member: BOB });
    await expect.poll(() => isHeld(first.bot)).toBe(true);
    const bot = await restart(first.bot);
    await expect.poll(() => isHeld(bot)).toBe(true);
    bot.model.respondWith("Hello.");
    await bot.ask("hi");
    await expect
      .poll(() => bot.logs.filter(({ msg }) => String(msg).startsWith("a reminder waits")))
      .toHaveLength(2);
    await bot.say("chatter", { addressed: false, member: { ...BOB, id: "3" } });
    await expect
      .poll(bot.texts)
      .toEqual(["Hello.", expect.stringMatching(/tea.*late/s), expect.stringContaining("cake")]);
    await expect.poll(() => bot.store.of(Reminders).pending("test:1")).toEqual([]);
    expect(bot.texts(direct(MEI))).toEqual([]);

    const [snooze = ""] = /\/reminders[^`]+/.exec(bot.texts()[1] ?? "") ?? [];
    await type(bot, snooze);
    expect(await bot.store.of(Reminders).pending("test:1")).toMatchObject([{ text: "tea" }]);
  });

  it("costs one request however many wait, and holds up no other chat", async () => {
    const { bot, platform } = await start();
    const other = channel("other");
    await bot.say("chatter", { addressed: false, place: other });
    for (let n = 0; n < 50; n++) await remind(bot, `r${n}`);
    await remind(bot, "elsewhere", { place: other });
    await expect.poll(() => [bot.texts(other).length, isHeld(bot)]).toEqual([1, true]);
    expect(platform.refusals).toBe(1);
  });

  it.each(["/forget", "/reminders cancel:tea"])("is not sent after %s", async (line) => {
    const { bot } = await start();
    await remind(bot, "tea");
    await expect.poll(() => isHeld(bot)).toBe(true);
    await type(bot, line);
    await remind(bot, "cake", { member: BOB });
    await expect.poll(() => bot.texts().at(-1)).toContain("cake");
    expect(bot.texts().join()).not.toContain("tea");
  });

  it("if it is a job, runs once and is posted after the next message", async () => {
    const { bot } = await start();
    bot.model.script("Sunny.", "Hello.");
    await remind(bot, "forecast", { repeat: "daily", job: { links: [], failures: 0 } });
    await expect.poll(() => isHeld(bot)).toBe(true);
    await bot.ask("hi");
    await expect.poll(bot.texts).toEqual(["Hello.", expect.stringContaining("Sunny.")]);
    await expect
      .poll(async () => (await bot.store.of(Reminders).pending("test:1"))[0]?.dueAt)
      .toBeGreaterThan(Date.now());
  });
});

describe("a command", () => {
  it.each([
    ["/帮助", "en", "`/task` `/任务`"],
    ["／幫助", "zh-CN", "`/task` `/任務`"],
    ["/help", "en", "Your id: `test:1` · This group's: `test:100`"],
  ] as const)("%s is answered in the group", async (line, locale, expected) => {
    const { bot } = await start();
    await type(bot, line, { locale });
    await expect.poll(() => bot.texts().join()).toContain(expected);
  });

  it("is followed in its language by what the reply offers, and `/forget` still leaves nothing", async () => {
    const { bot } = await start();
    await type(bot, "/幫助");
    expect(await type(bot, "/help")).toContain("`/task` `/任務`");
    await type(bot, "/忘记我");
    expect(await bot.store.members.get(`test:${MEI.id}`)).toEqual({});
  });

  it("has names in both scripts that no other has", async () => {
    const { bot } = await start();
    for (const { name, typedAs } of bot.commands) {
      const read = [typedAs?.["zh-CN"], typedAs?.["zh-TW"]].map(
        (word) => bot.host.parse(`/${word}`)?.command,
      );
      expect(read).toEqual([name, name]);
    }
    expect(bot.host.parse("/任务写一首诗")).toMatchObject({
      command: "task",
      options: { goal: "写一首诗" },
      typedIn: "zh-CN",
    });
    expect(bot.host.parse("/提醒 取消 a1b2c3")).toMatchObject({
      options: { cancel: "a1b2c3" },
      typedIn: "zh",
    });
    expect(bot.host.parse("/設定 時區：台北 語言：繁體中文")?.options).toEqual({
      timezone: "台北",
      language: "zh-TW",
    });
    expect(bot.host.parse("/settings persona:猫 语言：喵")?.options).toEqual({ persona: "猫 语言：喵" });
    expect(["/重置密码怎么做", "/提醒我明天开会"].map((line) => bot.host.parse(line))).toEqual([
      undefined,
      undefined,
    ]);
  });

  it.each(["/history", "/memory", "/reminders", "/usage", "/settings", "/mirror language:en"])(
    "%s replies in the direct chat or nowhere",
    async (line) => {
      const { bot, platform } = await start();
      platform.hears = true;
      expect(await type(bot, line, { may: MANAGER })).toMatch(
        /^I have run the command\. The reply is for you alone[^\n]*$/,
      );
      bot.model.script("Hello.");
      await bot.ask("hi", { place: direct(MEI) });
      expect(await type(bot, line, { may: MANAGER })).toBe("I have replied by direct message.");
      expect(bot.texts(direct(MEI))).toHaveLength(2);
    },
  );

  it("from a group takes little of what all chats may be sent unprompted", async () => {
    const { bot, platform } = await start();
    platform.takesUnprompted = true;
    for (let n = 0; n < 8; n++) await type(bot, "/usage");
    expect(bot.texts(direct(MEI))).toHaveLength(5);
    expect(bot.texts().at(-1)).toContain("for you alone");
  });

  it("stores no more for the thirtieth reply in a chat than for the first", async () => {
    const { bot } = await start();
    const writes = vi.spyOn(bot.store.cache, "set");
    for (let n = 0; n < 30; n++) await type(bot, "/nonsense");
    const sizes = writes.mock.calls.flatMap(([key, value]) =>
      key.startsWith("replies:") ? JSON.stringify(value).length : [],
    );
    expect(sizes).toEqual(Array(30).fill(sizes[0]));
  });

  it("keeps a private reply to itself on a platform without direct chats", async () => {
    const { bot, platform } = await start(
      {},
      Object.assign(new SparsePlatform(undefined), { directPlace: undefined }),
    );
    expect(await type(bot, "/history")).toContain("for you alone");
    expect(platform.posted).toHaveLength(1);
  });

  it("says so if its file cannot be sent", async () => {
    const { bot } = await start({}, new SparsePlatform(undefined));
    bot.model.script("Hello.");
    await bot.ask("hi", { place: direct(MEI) });
    const [, typed = ""] =
      /`(\/history export[^`]+)`/.exec(await type(bot, "/history", { place: direct(MEI) })) ?? [];
    expect(await type(bot, typed, { place: direct(MEI) })).toContain("could not attach");
  });

  it("waits while the store is down, says so, and is run when it is back", async () => {
    const { bot } = await start({}, new SparsePlatform("apart", 5));
    const reads = vi.spyOn(bot.store.cache, "get").mockRejectedValue(new Error("The database is down"));
    const typed = type(bot, "/help");
    await expect.poll(bot.texts).toEqual([expect.stringContaining("I will keep trying")]);
    reads.mockRestore();
    await typed;
    await expect.poll(() => bot.texts()[1]).toContain("/forget");
  });

  it("runs once when its event is repeated, also after a restart", async () => {
    const { bot } = await start();
    await Promise.all([type(bot, "/trace", { id: "same" }), type(bot, "/trace", { id: "same" })]);
    const again = await restart(bot);
    await type(again, "/trace", { id: "same" }, 0);
    expect(await again.store.members.get("test:1")).toMatchObject({ traces: { "test:10": "compact" } });
    expect(again.texts()).toHaveLength(1);
  });

  it("of a member who floods or is blocked is refused once", async () => {
    const { bot } = await start({ settings: { BLOCKED_USERS: "2" } });
    for (let n = 0; n < 70; n++) await type(bot, "/nonsense", {}, 0);
    for (let n = 0; n < 5; n++) await type(bot, "/help", { member: BOB }, 0);
    await expect
      .poll(() => bot.texts().slice(60))
      .toEqual([
        expect.stringContaining("Too many"),
        expect.stringMatching(/^You cannot use me here.\s+Your id: `test:2`/),
      ]);
  });
});

describe("a long turn", () => {
  const wipe = defineTool({
    name: "wipe",
    description: "Wipes.",
    input: z.object({}),
    mayApprove: (member) => member.id === BOB.id,
    run: () => "wiped",
  });

  it.each([
    ["approve", "wiped"],
    ["deny", "denied"],
  ])("takes a typed /%s, and keeps a reply for its answer", async (word, result) => {
    const { bot, platform } = await start({ tools: [wipe] });
    bot.model.script({ calls: [["wipe"]] }, ({ results }) => results[0]?.content ?? "");
    const { id } = await bot.say("wipe it");
    await expect.poll(() => bot.texts()).toHaveLength(1);
    const lineFor = (name: string) => new RegExp(`/${name} [^\`]+`).exec(bot.texts()[0] ?? "")?.[0] ?? "";
    expect(await type(bot, lineFor("approve"))).toContain("not allowed");
    await type(bot, lineFor(word), { member: BOB });
    await bot.settled();
    const answer = platform.posted.findLastIndex(({ replyTo }) => replyTo === id);
    expect([platform.posted[answer]?.text, platform.prompts[answer]]).toEqual([
      expect.stringContaining(result),
      id,
    ]);
  });

  it("if it is a task, sends its result first and its checklist once", async () => {
    const { bot, platform } = await start();
    const finding = { status: "done", finding: "Found.", next: "continue" };
    const script = [{ plan: ["Look"] }, finding].map((cue) => JSON.stringify(cue));
    bot.model.script(...script, "The result.", JSON.stringify({ verdict: "met", reason: "Yes." }));
    await type(bot, "/task Find it out", { id: "task" }, 2);
    await bot.settled();
    expect(bot.texts()).toEqual([expect.stringContaining("The result."), expect.stringContaining("✅ Look")]);
    expect(platform.prompts).toEqual(["task", "task"]);
  });

  it("tells of a spent budget", async () => {
    const { bot } = await start({ settings: { USER_DAILY_USD: "0.0001" } });
    expect(await bot.ask("hi")).toMatch(/budget|allowance/);
  });

  it("reports a text that a filter refuses, within its replies", async () => {
    const { bot, platform } = await start();
    platform.beforeWrite = (_, { text }) => {
      if (text.includes("Rude")) throw new DeliveryError("blocked");
    };
    bot.model.script(`Rude ${paragraphsOf(2).join("\n\n")}`);
    expect(await bot.ask("hi")).toMatch(/filter blocked.*Part1/s);
  });
});
