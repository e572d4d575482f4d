import { text as readAll } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import type { Member } from "../../src/base/place.js";
import { HOUR } from "../../src/base/time/clock.js";
import { eraseMember, exportMember, forgetMember, jsonOf } from "../../src/cli/member/commands.js";
import { notErased } from "../../src/conversation/chat/permitted.js";
import { ModelError } from "../../src/models/model.js";
import { post, SAM, startDesk } from "../features/helpdesk/harness.js";
import { BOB, channel, GENERAL, MANAGER, MEI, startBot, type TestBot } from "../support/bot.js";
import { filesHold } from "../support/database-faults.js";
import { MemoryPlatform } from "../support/memory-platform.js";
import { DATABASES } from "../support/postgres.js";
import { gate } from "../support/scripted-model.js";

const exported = ({ store }: Pick<TestBot, "store">, { id }: Member) => readAll(jsonOf(`test:${id}`, store));

function fileOf({ platform }: TestBot, name: string, content: string) {
  platform.files.set(content, Buffer.from(content));
  return { name, ref: content };
}

describe.each(DATABASES.filter(({ skip }) => !skip))("on $name", ({ fresh }) => {
  async function start() {
    const platform = Object.assign(new MemoryPlatform(), { hears: true, isModerator: async () => false });
    const bot = await startBot({ platform, settings: { ...(await fresh()) } });
    bot.model.respondWith("ok");
    await bot.eraser.followOutside();
    return bot;
  }

  it("exports a member's own words, and nobody else's", async () => {
    const bot = await start();
    await bot.say("bob-remark", { member: BOB, addressed: false });
    bot.model.script(
      {
        calls: [
          ["remember", { fact: "mei-fact" }],
          ["set_reminder", { reminder_text: "mei-reminder", remind_at_iso: "2050-01-01T09:00:00" }],
        ],
      },
      "mei-answer",
    );
    await bot.ask("mei-question \u009b", {
      files: [fileOf(bot, "own.txt", "mei-file")],
      names: { thread: "bob-title" },
    });
    const files = [fileOf(bot, "own.txt", "bob-file")];
    bot.model.script("bob-translated");
    await bot.ask("mei-second", {
      files: [fileOf(bot, "own.txt", "mei-namesake")],
      quotes: [{ id: "q", author: "Bob", authorId: BOB.id, text: "bob-quote", files }],
    });
    await bot.ask("bob-question", { member: BOB });
    await bot.command("settings", { timezone: "Asia/Taipei" });
    await bot.command("block", { member: MEI.id, reason: "bob-reason" }, { member: BOB, may: MANAGER });

    const ofMei = await exported(bot, MEI);
    expect(ofMei).not.toMatch(/bob|\u009b/i);
    expect(JSON.parse(ofMei)).toMatchObject({
      member: "test:1",
      settings: { timeZone: "Asia/Taipei" },
      spending: [{ dollars: expect.any(Number) }],
      blocks: [{ server: "test:100", until: null }],
      facts: [{ text: "mei-fact", server: "test:100" }],
      reminders: [{ text: "mei-reminder" }],
      exchanges: [
        { text: "mei-question \u009b", answer: "mei-answer", files: [{ contents: [{ text: "mei-file" }] }] },
        { text: "mei-second", answerLeftOut: expect.any(String) },
      ],
    });
    const ofBob = await exported(bot, BOB);
    expect(ofBob).not.toMatch(/mei/i);
    expect(JSON.parse(ofBob)).toMatchObject({
      messagesKeptAsContext: [{ text: "bob-remark" }, { text: "bob-quote" }],
      actsAsModerator: [{ kind: "block", reason: "bob-reason" }],
    });
  });

  it("exports help desk questions and votes, without the title of another member's post", async () => {
    const bot = await startDesk({ settings: { ...(await fresh()) } });
    bot.model.respondWith("Five yuan [1].");
    const place = post("52");
    await bot.ask("What does a locker cost?", { place, names: { thread: "bob-title" } });
    await bot.command("feedback", { vote: "down" }, { place });
    const ofMei = await exported(bot, MEI);
    expect(ofMei).not.toContain("bob");
    const { exchanges, ...rest } = JSON.parse(ofMei);
    expect(rest).toMatchObject({
      helpDeskQuestions: [{ exchange: exchanges[0].id, outcome: "answered" }],
      helpDeskVotes: [{ vote: "down" }],
    });
    expect(JSON.parse(await exported(bot, SAM))).toMatchObject({ helpDeskQuestions: [], helpDeskVotes: [] });
  });

  it("reaches a running bot: its memory, the member's running turn, and another's that had read their words", async () => {
    const bot = await start();
    const other = channel("11");
    await bot.say("mei-remark", { addressed: false });
    let release = () => {};
    const hold = new Promise<void>((resolve) => {
      release = resolve;
    });
    bot.model.script(
      { hold, calls: [["calculate", { expression: "1+1" }]] },
      { hold: new Promise(() => {}) },
    );
    await bot.say("bob-question", { member: BOB });
    await expect.poll(() => bot.model.requests.length).toBe(1);
    await bot.say("mei-question", { place: other });
    await expect.poll(() => bot.model.requests.length).toBe(2);
    expect(bot.model.requests[0]?.allText).toContain("mei-remark");

    expect(await eraseMember(bot.config, "test:1")).toBe(1);
    await bot.eraser.followOutside();
    await bot.settled(other);
    release();
    await bot.settled();
    expect([bot.texts(), bot.texts(other)]).toEqual([["ok"], []]);
    expect(bot.model.last.allText).not.toContain("mei-");
    expect(JSON.stringify(bot.bot.recent.get(GENERAL.channel))).not.toContain("mei-");

    // It is followed once: what they write afterwards stays.
    await bot.ask("mei-later");
    await bot.eraser.followOutside();
    expect((await exported(bot, MEI)).match(/mei-\w+/g)).toEqual(["mei-later"]);
  });
});

it("has a draft closed although its turn finds the erasure before the bot is told of it", async () => {
  const bot = await startBot();
  const hold = gate();
  bot.model.script("Noted.", { text: "The answer begins", hold, error: new ModelError("unavailable") });
  await bot.ask("bob-question", { member: BOB });
  await bot.say("mei-question");
  await expect.poll(() => bot.texts()).toHaveLength(2);
  await eraseMember(bot.config, "test:1");
  await bot.command("forget", {}, { member: BOB });
  hold.open();
  await expect.poll(() => bot.texts().at(-1), { timeout: 5000 }).toContain("this exchange was deleted");
});

it("stops a running turn as soon as the member's own /forget follows it", async () => {
  const bot = await startBot();
  await bot.eraser.followOutside();
  const hold = gate();
  bot.model.script({ hold, error: new ModelError("unavailable") });
  await bot.say("mei-question");
  await expect.poll(() => bot.model.requests).toHaveLength(1);
  await eraseMember(bot.config, "test:1");
  await bot.command("forget");
  hold.open();
  await bot.settled();
  expect(bot.model.requests).toHaveLength(1);
});

it("is dated by a running bot, whose clock may be ahead of the command's", async () => {
  let ahead = 0;
  const bot = await startBot({ now: () => Date.now() + ahead });
  await bot.eraser.followOutside();
  ahead = HOUR;
  const words = { id: "1", author: MEI.name, authorId: MEI.id, text: "", files: [], sentAt: bot.bot.now() };
  await eraseMember(bot.config, "test:1");
  await bot.eraser.followOutside();
  expect(await notErased(bot.bot, bot.store, GENERAL, [words])).toEqual([]);
});

it("leaves no word in the files when no bot runs", async () => {
  const bot = await startBot();
  bot.model.respondWith("ok");
  await bot.ask("mei-question");
  await bot.ask("bob-question", { member: BOB });
  await bot.stop();
  await eraseMember(bot.config, "test:1");
  expect([filesHold(bot, "mei-question"), filesHold(bot, "bob-question")]).toEqual([false, true]);
});

it("refuses what can be nobody's id, and a folder without data", async () => {
  const { config } = await startBot();
  for (const id of [
    "123456789012345678",
    "discord:Mei",
    "discord:*",
    "slack:1",
    "qq:12345",
    "feishu:13800000000",
  ])
    await expect(forgetMember(config, id)).rejects.toThrow("platform:id");
  await expect(
    exportMember({ ...config, DATA_DIR: `${config.DATA_DIR}/none` }, "telegram:1"),
  ).rejects.toThrow("DATA_DIR");
});
