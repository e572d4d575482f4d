import { describe, expect, it, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "../../../src/base/time/clock.js";
import { digestData } from "../../../src/features/digest/data.js";
import { KeptMessages } from "../../../src/features/digest/messages-table.js";
import { Digests } from "../../../src/features/digest/table.js";
import { ModelError } from "../../../src/models/model.js";
import { parseCommandLine } from "../../../src/platforms/command-line.js";
import { DeliveryError } from "../../../src/platforms/platform.js";
import { BOB, type BotOptions, channel, GENERAL, MANAGER, MEI } from "../../support/bot.js";
import { filesHold, lockDatabase } from "../../support/database-faults.js";
import { DATABASES } from "../../support/postgres.js";
import { gate } from "../../support/scripted-model.js";
import { echo, finished, groupPlatform, SOON, startInGroup } from "./harness.js";

vi.mock("../../../src/base/flow/async.js", async (real) =>
  (await import("../../support/quick-ticks.js")).withQuickTicks(await real()),
);

/** Each of these messages fills a piece. */
const LONG = "字".repeat(500);
const SMALL_PIECES = { CONTEXT_TOKENS: "1000" };

/** A digest of three pieces, of which Bob's is read first. */
async function withThreePieces(options: BotOptions = {}) {
  const bot = await startInGroup({ ...options, settings: { ...SMALL_PIECES, ...options.settings } });
  await bot.digest();
  await bot.remark(`old1 ${LONG}`, { id: "old" });
  await bot.remark(`middle1 ${LONG}`, { id: "middle" });
  await bot.remark(`bob1 ${LONG}`, { id: "new", member: BOB });
  return bot;
}

describe.each(DATABASES)("on $name", ({ skip, fresh }) => {
  const settingsOf = async () => (await fresh()) as Record<string, string>;

  it.skipIf(skip)("a flood pushes out no other member's kept message", async () => {
    const bot = await startInGroup({ settings: await settingsOf() });
    await bot.digest();
    const sentAt = bot.bot.now();
    await bot.remark("bob", { member: BOB, sentAt });
    for (let n = 1; n <= 6; n++) await bot.remark(`flood${n}`, { sentAt: sentAt + n });
    const kept = bot.store.of(KeptMessages);
    await kept.markDue(GENERAL);
    const texts = async (most: number) => (await kept.due(GENERAL, most)).map(({ text }) => text);
    expect(await texts(4)).toEqual(["flood6", "flood5", "bob", "flood4"]);
    await kept.trim(4);
    expect((await texts(100)).sort()).toEqual(["bob", "flood4", "flood5", "flood6"]);
  });

  it.skipIf(skip)(
    "a group is told, and its messages are kept until the digest, which outlives its maker",
    async () => {
      const bot = await startInGroup({ settings: await settingsOf() });
      const kept = (id: string) => digestData.export?.(`test:${id}`, bot.store);
      await bot.remark("before1", { member: BOB });
      expect(await bot.digest({ repeat: "daily" })).toContain(
        `every day. The next is on <t:${Date.parse("2030-03-15T01:00Z") / 1000}`,
      );
      expect(bot.texts()).toEqual([expect.stringContaining("I keep the messages")]);
      const asker = { place: GENERAL, member: BOB, locale: "en", timeZone: "UTC", may: MANAGER } as const;
      expect(JSON.stringify(await bot.bot.hooks.help(asker))).toContain("until the next digest");

      const edited = await bot.remark("typo1", { member: BOB, id: "7" });
      await bot.host.edited({ ...edited, text: "fixed1", editedAt: bot.clock.now });
      await bot.remark("topic1", { member: BOB, place: { ...channel("topic"), parents: [GENERAL.channel] } });
      await bot.remark("elsewhere1", { member: BOB, place: channel("11") });
      await bot.remark("deleted1", { member: BOB, id: "8" });
      await bot.host.deleted(GENERAL, ["8"]);
      const forgotten = await bot.remark("forgotten1");
      await bot.command("forget");
      await bot.host.receive({ ...forgotten, backlog: true });
      await bot.tidy();
      expect(await kept(MEI.id)).toEqual({ messagesKeptForDigests: [] });
      expect(await kept(BOB.id)).toMatchObject({
        messagesKeptForDigests: [{ text: "fixed1" }, { text: "topic1" }],
      });

      bot.clock.now += HOUR;
      await finished(bot);
      expect(bot.posts()).toEqual([
        expect.stringContaining("2 messages\n\n- About fixed1 topic1 [1](<https://chat.example/10/7>)"),
      ]);
      expect(await kept(BOB.id)).toEqual({ messagesKeptForDigests: [] });

      bot.clock.now += DAY;
      await finished(bot);
      expect([bot.posts().length, bot.model.requests.length]).toEqual([1, 1]);
    },
  );

  it.skipIf(skip)("an erasure reaches a stored piece and the join that is under way", async () => {
    const bot = await withThreePieces({ settings: await settingsOf() });
    const hold = gate();
    bot.model.script(echo, echo, echo, (seen) => ({ text: echo(seen), hold }));
    await bot.digest({ now: "on" });
    await expect.poll(() => bot.model.requests, SOON).toHaveLength(4);
    await bot.command("forget", {}, { member: BOB });
    expect(filesHold(bot, "bob1")).toBe(false);
    hold.open();
    await finished(bot);

    expect(bot.posts()).toEqual([
      expect.stringContaining("2 messages\n\n- About old1 middle1 [1](<https://chat.example/10/old>)"),
    ]);
    expect(bot.model.requests).toHaveLength(5);
  });
});

it("after a restart it pays for no finished piece again, and posts each part once", async () => {
  const first = await withThreePieces();
  const again = ({ model, platform, config }: typeof first) =>
    startInGroup({ model, platform, settings: { ...SMALL_PIECES, DATA_DIR: config.DATA_DIR } }, first.clock);
  first.model.script(echo, echo, { hold: gate() });
  await first.digest({ now: "on", languages: "en,zh-TW" });
  await expect.poll(() => first.model.requests, SOON).toHaveLength(3);
  await first.stop();

  const stuck = gate();
  first.platform.beforeWrite = (_, { text }) => {
    if (!text.includes("摘要")) return;
    stuck.open();
    throw new DeliveryError("unavailable");
  };
  const second = await again(first);
  await stuck;
  await second.stop();
  first.platform.beforeWrite = () => {};
  await finished(await again(first));

  // The call that was cut off, the join and the translation.
  expect(first.model.requests).toHaveLength(6);
  expect(first.posts()).toEqual([
    expect.stringContaining("About old1 middle1 bob1"),
    expect.stringContaining("3 則訊息"),
  ]);
  expect(first.platform.posted.map(({ versions }) => versions.length)).toEqual([1, 1, 1]);
});

it("an answer that comes while the database is locked is not paid for twice", async () => {
  const bot = await startInGroup();
  await bot.digest();
  await bot.remark("word1");
  const hold = gate();
  bot.model.script((seen) => ({ text: echo(seen), hold }));
  await bot.digest({ now: "on" });
  await expect.poll(() => bot.model.requests, SOON).toHaveLength(1);
  const unlock = await lockDatabase(bot);
  hold.open();
  await expect.poll(() => bot.store.isDown, SOON).toBe(true);
  unlock();
  await finished(bot);
  expect([bot.posts().length, bot.model.requests.length]).toEqual([1, 1]);
});

it("a member who is blocked during a run is left out, and `off` ends a run", async () => {
  const bot = await withThreePieces();
  const [first, second] = [gate(), gate()];
  bot.model.script(echo, (seen) => ({ text: echo(seen), hold: first }));
  await bot.digest({ now: "on" });
  await expect.poll(() => bot.model.requests, SOON).toHaveLength(2);
  await bot.command("block", { member: BOB.id }, { may: MANAGER });
  first.open();
  await finished(bot);
  expect(bot.posts()).toEqual([expect.stringContaining("About old1 middle1 [1]")]);

  await bot.remark("late1");
  bot.model.script({ text: "late1", hold: second });
  await bot.digest({ now: "on" });
  await expect.poll(() => bot.model.last.asked, SOON).toContain("late1");
  expect(await bot.digest({ off: "on" })).toContain("are deleted");
  second.open();
  await bot.settled();
  await bot.tidy();
  expect([bot.posts().length, filesHold(bot, "late1")]).toEqual([1, false]);
});

describe("it posts what it has, and says what it left out", () => {
  it("when the budget runs out, and keeps the messages if it could read none", async () => {
    const bot = await withThreePieces({ settings: { GUILD_DAILY_USD: "0.3" } });
    const costly = { usage: { output: 12_000 } };
    bot.model.script(
      (seen) => ({ text: echo(seen), ...costly }),
      (seen) => ({ text: echo(seen), ...costly }),
    );
    await bot.digest({ now: "on", languages: "both" });
    await finished(bot);
    const [english, chinese] = bot.posts();
    expect(english).toMatch(
      /oldest messages, 1 in all: today's budget.*\n.*could not join.*\n\n- About middle1 .*middle>\)\n\n- About bob1 .*new>\)/,
    );
    expect(chinese).toContain("没能生成简体中文版");

    await bot.remark("next1");
    await bot.digest({ now: "on", languages: "en" });
    await finished(bot);
    expect(bot.posts().at(-1)).toContain("The next one will cover these messages");
    bot.clock.now += DAY;
    await finished(bot);
    expect(bot.posts().at(-1)).toContain("About next1");
  });

  it("when the provider refuses a piece, after waiting out its outage", async () => {
    const bot = await withThreePieces();
    bot.model.script(
      { stop: "refusal" },
      { error: Object.assign(new ModelError("unavailable"), { retryAfterMs: HOUR }) },
    );
    await bot.digest({ now: "on" });
    await expect.poll(async () => (await bot.store.of(Digests).at(GENERAL))?.run?.failures, SOON).toBe(1);
    bot.clock.now += MINUTE;
    await finished(bot);
    expect(bot.posts()).toEqual([
      expect.stringMatching(/refused to read, 1 in all.\n\n- About old1 middle1 \[/),
    ]);
  });

  it("of a flooder's messages, and nobody else's", async () => {
    const bot = await withThreePieces();
    for (let n = 0; n < 20; n++) await bot.remark(LONG, { member: { ...MEI, id: "flooder" } });
    await bot.digest({ now: "on" });
    await finished(bot);
    expect(bot.posts()).toEqual([
      expect.stringMatching(/older messages by the most active.*About old1 middle1 bob1/s),
    ]);
  });

  it("past the limit on pieces", async () => {
    const bot = await withThreePieces();
    for (let n = 0; n < 15; n++) await bot.remark(LONG, { member: { ...MEI, id: `member${n}` } });
    await bot.digest({ now: "on" });
    await finished(bot);
    expect(bot.posts()).toEqual([
      expect.stringMatching(/16 messages\n⚠️ I left out the oldest messages, 2 in all.*\n\n- About bob1 \[/),
    ]);
  });
});

it("keeps a group's newest messages, and follows it to a new id", async () => {
  const bot = await withThreePieces();
  await bot.store.of(KeptMessages).trim(2);
  await bot.host.moved?.(GENERAL, channel("20", "200"));
  await bot.digest({ now: "on" }, channel("20", "200"));
  await finished(bot);
  expect(bot.texts(channel("20"))).toEqual([expect.stringContaining("About middle1 bob1")]);
});

it("ends once its chat has refused three in a row", async () => {
  const bot = await startInGroup();
  await bot.digest();
  bot.platform.beforeWrite = () => Promise.reject(new DeliveryError("unreachable"));
  for (const wasRefused of [false, true, true]) {
    expect((await bot.digest({ now: "on" })).includes("could not post the last one")).toBe(wasRefused);
    await finished(bot);
  }
  expect(await bot.digest({ off: "on" })).toBe("This chat has no digest.");
  expect(await bot.digest()).toContain("could not tell the group");
});

it("reads a schedule as people type it, and refuses what it cannot do", async () => {
  const bot = await startInGroup();
  const nextAfter = async (line: string) => {
    const reply = await bot.digest(parseCommandLine(line, bot.commands)?.options);
    const seconds = /<t:(\d+)/.exec(reply)?.[1];
    return seconds ? new Date(Number(seconds) * 1000 + 8 * HOUR).toISOString().slice(5, 16) : reply;
  };
  expect((await bot.command("digest")).text).toContain("manage");
  bot.platform.hears = false;
  expect(await bot.digest()).toContain("Turn it on.");
  bot.platform.hears = true;
  for (const [line, next] of [
    ["/digest", "03-15T09:00"],
    ["/digest repeat:every Monday at:18:30", "03-18T18:30"],
    ["/digest at:7", "03-18T07:00"],
    ["/摘要 重复：每周三 时间：９：００ 语言：双语", "03-20T09:00"],
    ["/摘要 重複:每兩天 時間:7點", "03-16T07:00"],
    ["/digest repeat:every 6 hours", "03-15T13:00"],
    ["/digest repeat:0 20 * * 6", "03-16T20:00"],
    ["/digest repeat:every 30 minutes", "at most once an hour"],
    ["/digest repeat:sometimes", "do not understand"],
    ["/digest at:25:00", "not a time of day"],
    ["/digest languages:en,fr", "do not know the languages"],
    ["/digest channels:#news", "only its own chat"],
    ["/digest", "03-16T20:00"],
  ])
    expect([line, await nextAfter(line ?? "")]).toEqual([line, expect.stringContaining(next ?? "")]);
  expect(parseCommandLine("/digest repeat:daily now", bot.commands)?.options).toEqual({
    repeat: "daily",
    now: "on",
  });

  for (let n = 1; n < 10; n++) await bot.digest({ now: "on" }, channel(`${n}`));
  expect(await bot.digest({}, channel("11"))).toContain("already has 10 digests");
  await bot.digest({ now: "on" });
  await finished(bot);
  expect(await bot.digest({ now: "on" })).toContain("10 digests today");
});

it("says that a digest waits when the platform's daily quota is spent, and posts it the next day", async () => {
  const platform = groupPlatform();
  platform.limits = { ...platform.limits, memberDailyRequests: 1 };
  const bot = await startInGroup({ platform });
  await bot.digest();
  expect(await bot.digest({ now: "on" })).toContain("I am making one now");
  await finished(bot);
  await bot.remark("late1");
  expect(await bot.digest({ now: "on" })).toContain(`waits until <t:${bot.bot.budget.resetsAt() / 1000}`);
  expect(bot.posts()).toHaveLength(1);
  bot.clock.now += DAY;
  await expect.poll(() => bot.posts()[1], SOON).toContain("late1");
});
