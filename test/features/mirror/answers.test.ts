import { describe, expect, it, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../../src/agent/tool.js";
import { BOB, GENERAL, MANAGER, MEI, startBot } from "../../support/bot.js";
import { filesHold } from "../../support/database-faults.js";
import { translated } from "../../support/translator.js";
import { around, CHINESE, invite, mirrored, THIRD } from "./harness.js";

type Bot = Awaited<ReturnType<typeof mirrored>>;

/** Asks, with a model that calls a tool first if it is given one. Resolves to whether the answer reached CHINESE. */
async function crosses(bot: Bot, call?: [string, object], more = {}, answer = "An answer.") {
  bot.model.respondWith(
    ({ asked, results }) => translated(asked) || (call && results.length === 0 ? { calls: [call] } : answer),
  );
  const answers = () => bot.copies(CHINESE).filter((text) => text.includes(answer)).length;
  const before = answers();
  await bot.ask("How does the locker work?", more);
  await bot.idle();
  expect(bot.texts().at(-1)).toContain(answer);
  return answers() > before;
}

async function withDocument(bot: Bot, options: Record<string, string> = {}) {
  bot.platform.files.set("doc", Buffer.from("# Vault manual\n\nThe locker opens with 4711."));
  await bot.command("knowledge", options, { may: MANAGER, files: [{ name: "vault.md", ref: "doc" }] });
  await bot.knowledge.warmUp(GENERAL);
}

async function inOneServer(isPrivate: boolean, before?: (bot: Bot) => Promise<unknown>) {
  const bot = around(await startBot());
  Object.assign(bot.platform, { hears: true, leastSightOf: () => (isPrivate ? "none" : "history") });
  await before?.(bot);
  await invite(bot, { ...CHINESE, server: GENERAL.server }, "zh-CN");
  return bot;
}

const SEARCH: [string, object] = ["search_knowledge", { query: "locker" }];

test("an answer follows its question once, at its asker's cost, and nothing comes back", async () => {
  const bot = await mirrored();
  await bot.command("trace", { mode: "full" }, { may: MANAGER });
  await bot.cross("I need one too", { member: BOB });
  bot.model.respondWith(({ asked }) => translated(asked) || "Turn the key.");
  await bot.ask("How does the locker work?");
  await bot.idle();
  const [, question, answer, ...more] = bot.shown();
  expect([answer, more]).toMatchObject([
    { text: "🌐 **liaobot → Mei** · 回答\n«Turn the key.»", replyTo: question?.id },
    [],
  ]);
  expect((await bot.budget.spentToday(GENERAL, MEI)).relay).toBeGreaterThan(0);

  const original = bot.shown(GENERAL)[0]?.id ?? "";
  const repliesTo = { id: answer?.id ?? "", authorId: "bot" };
  await bot.cross("谢谢", {
    place: CHINESE,
    member: BOB,
    repliesTo,
    addressed: true,
    isAddressedByReply: true,
  });
  expect([bot.copies(GENERAL), bot.shown(GENERAL).at(-1)?.replyTo]).toEqual([["«谢谢»"], original]);
  await bot.host.deleted(GENERAL, [original]);
  await bot.idle();
  expect(bot.shown()).toHaveLength(2);
});

test("an answer crosses without what was heard in a recording that its question quotes", async () => {
  const bot = await inOneServer(false);
  const files = [{ name: "voice.ogg", ref: "v", isVoice: true, transcript: "spoken-words" }];
  const quotes = [{ id: "spoken", author: BOB.name, authorId: BOB.id, text: "", files }];
  expect(await crosses(bot, undefined, { quotes })).toBe(true);
  expect(bot.texts().at(-1)).toContain("spoken-words");
  await bot.command("forget", {}, { member: BOB });
  expect(filesHold(bot, "spoken-words")).toBe(false);
});

test.each(["undo", "reset", "forget"])("/%s erases the stored text of an answer", async (command) => {
  const bot = await mirrored();
  expect(await crosses(bot, undefined, {}, "answer-words")).toBe(true);
  await bot.command(command);
  expect(filesHold(bot, "answer-words")).toBe(false);
});

test("an answer crosses to members who can read it anyway, whatever is remembered", async () => {
  const bot = await inOneServer(false, async (early) => {
    early.model.respondWith("Earlier.");
    await early.ask("before");
    await early.chat("also before", { member: BOB });
  });
  expect(await crosses(bot, ["remember", { fact: "has a locker" }])).toBe(true);
  expect(await crosses(bot, ["read_recent_messages", {}])).toBe(true);
});

describe("an answer stays in its channel if it drew on", () => {
  it("a tool that is not known to be public, and so does each later one until /new", async () => {
    const orders = defineTool({
      name: "orders",
      description: "Orders.",
      input: z.object({}),
      run: () => "42",
    });
    const bot = await mirrored({ tools: [orders] });
    expect(await crosses(bot, ["calculate", { expression: "6*7" }])).toBe(true);
    expect(await crosses(bot, ["orders", {}])).toBe(false);
    expect(await crosses(bot)).toBe(false);
    expect(bot.texts(CHINESE).filter((text) => text.includes("不会转发过来"))).toHaveLength(1);
    await bot.command("new");
    expect(await crosses(bot)).toBe(true);
  });

  it("the asker's facts", async () => {
    const bot = await mirrored();
    expect(await crosses(bot, ["remember", { fact: "has a locker" }])).toBe(false);
    expect(await crosses(bot, undefined, { member: BOB })).toBe(true);
    expect(await crosses(bot)).toBe(false);
    expect(await crosses(bot, undefined, { member: BOB })).toBe(true);
    expect(bot.model.requests.findLast(({ asked }) => !translated(asked))?.allText).not.toContain(
      "has a locker",
    );
  });

  it.each([
    ["a turn", (bot: Bot) => bot.ask("before"), {}],
    ["a remark", (bot: Bot) => bot.chat("before", { member: BOB }), {}],
    [
      "a quote",
      () => {},
      { quotes: [{ id: "old", author: "Bob", authorId: "2", text: "before", files: [] }] },
    ],
  ])("%s from before the mirror", async (_, write, more) => {
    const bot = around(await startBot());
    bot.platform.hears = true;
    bot.model.respondWith("Earlier.");
    await write(bot);
    await invite(bot, CHINESE, "zh-CN");
    expect(bot.texts().at(-1)).toContain("moderator's `/new`");
    expect(await crosses(bot, undefined, more)).toBe(false);
  });

  it("talk from before the mirror, but not after /new", async () => {
    const bot = around(await startBot());
    bot.platform.hears = true;
    await bot.chat("before", { member: BOB });
    await invite(bot, CHINESE, "zh-CN");
    await bot.command("new");
    expect(await crosses(bot)).toBe(true);
  });

  it("what one channel has not seen, but reaches the others", async () => {
    const bot = await mirrored();
    await crosses(bot);
    await invite(bot, THIRD, "en");
    expect(await crosses(bot)).toBe(true);
    expect(bot.copies(THIRD)).toEqual(["How does the locker work?"]);
  });

  it.each([
    [{}, true, true],
    [{ here: "on" }, true, false],
    [{ here: "on" }, false, false],
  ])("a document out of the other's reach: %o, private: %s", async (options, isPrivate, expected) => {
    const bot = await inOneServer(isPrivate);
    await withDocument(bot, options);
    expect(await crosses(bot)).toBe(true);
    expect(await crosses(bot, undefined, {}, "See the vault manual.")).toBe(expected);
    await bot.command("new");
    expect(await crosses(bot, SEARCH)).toBe(expected);
    expect(await crosses(bot)).toBe(expected);
  });

  it("a taught answer, while a help desk's answer from shared documents crosses", async () => {
    const bot = await inOneServer(true);
    await withDocument(bot);
    await bot.command("helpdesk", { language: "en" }, { may: MANAGER });
    expect(await crosses(bot)).toBe(true);
    await bot.command(
      "teach",
      { question: "How does the locker work?", answer: "Ask Sam." },
      { may: MANAGER },
    );
    expect(await crosses(bot)).toBe(false);
  });
});
