import { describe, expect, it, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "../../../src/base/time/clock.js";
import { inspectConfig } from "../../../src/config/load.js";
import { Blocklist } from "../../../src/conversation/access/blocklist.js";
import { takeMessage } from "../../../src/conversation/arrival/messages.js";
import { FEATURES } from "../../../src/features/list.js";
import { readDuration } from "../../../src/features/moderation/duration.js";
import { Reminders } from "../../../src/features/reminders/table.js";
import { parseCommandLine } from "../../../src/platforms/command-line.js";
import { ModerationViews } from "../../../src/store/stats/moderation.js";
import { MARKUP, startAdminBot } from "../../admin/harness.js";
import * as discordSide from "../../platforms/discord/harness.js";
import * as telegramSide from "../../platforms/telegram/harness.js";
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
} from "../../support/bot.js";
import { MemoryPlatform } from "../../support/memory-platform.js";
import { DATABASES } from "../../support/postgres.js";

const MOD = { id: "9", name: "Mod", roles: [] };
const asMod = { member: MOD, may: { manageMessages: true, manageServer: false } };
const NEVER = new Promise(() => {});
const SOON = { timeout: 10_000 };

function community() {
  return Object.assign(new MemoryPlatform(), {
    isModerator: vi.fn(async (_: unknown, id: string) => id === "8"),
    isMember: vi.fn(async (_server: string, _id: string): Promise<boolean | undefined> => true),
  });
}

async function start(options: BotOptions = {}) {
  const [platform, clock] = [community(), { ahead: 0 }];
  const bot = await startBot({ platform, now: () => Date.now() + clock.ahead, ...options });
  return { ...bot, platform, clock };
}

function remind({ store, now }: TestBot, id: string, more = {}) {
  const dueAt = now();
  const usual = { text: id, place: GENERAL, member: MEI, locale: "en", timeZone: "UTC" } as const;
  return store.of(Reminders).insert({ id, dueAt, startMs: dueAt, ...usual, ...more });
}

const actsOf = ({ store }: TestBot) => new ModerationViews(store.database.db).acts(0, 100);
const nothingIsDue = ({ store, bot, now }: TestBot) =>
  expect.poll(() => store.of(Reminders).due(bot.share, now()), SOON).toEqual([]);

it("reads durations in both languages, and guesses none", () => {
  const minutes = {
    "30m": 30,
    "2H": 120,
    "7d": 10_080,
    "1h30m": 90,
    "1h 30m": 90,
    "1.5 hours": 90,
    "2 weeks": 20_160,
    "1mo": 43_200,
    "half an hour": 30,
    "a day": 1440,
    "３天": 4320,
    半小时: 30,
    半個小時: 30,
    一个半小时: 90,
    两天半: 3600,
    十五分鐘: 15,
    二十分钟: 20,
    一百二十分钟: 120,
    一百零五分钟: 105,
    "1小时30分": 90,
    一刻钟: 15,
    一个月: 43_200,
    永久: Infinity,
    Forever: Infinity,
  };
  for (const [typed, expected] of Object.entries(minutes))
    expect([typed, readDuration(typed)]).toEqual([typed, { ms: expected * MINUTE, rest: "" }]);
  expect(readDuration("3天，刷屏！")).toEqual({ ms: 3 * DAY, rest: "刷屏！" });
  expect(readDuration("2h a mess")).toEqual({ ms: 2 * HOUR, rest: "a mess" });
  const wrong = [
    "",
    "30",
    "0m",
    "-1h",
    "1h 30",
    "2h30",
    "1,5h",
    "5ms",
    "两三天",
    "一百二分钟",
    "3天后",
    "3月5日",
    "11y",
    "spam",
    "tomorrow",
  ];
  expect(wrong.filter((typed) => readDuration(typed))).toEqual([]);
});

it.each([
  ["/block 12345 2h spam", undefined, { member: "12345", duration: "2h spam" }],
  ["/block 3天", "77", { member: "77", duration: "3天" }],
  ["/block 30", "77", { member: "77", duration: "30" }],
  ["/block 12345", "77", { member: "12345" }],
  ["/block @bob", "77", { member: "@bob" }],
  ["/block reason:spam", "77", { member: "77", reason: "spam" }],
  ["/block member:5 spam duration:1d", "77", { member: "5", duration: "1d", reason: "spam" }],
  ["/reminders", "77", {}],
  ["/reminders all", undefined, { all: "on" }],
])("%s, replying to %s", (line, repliedTo, options) => {
  const commands = FEATURES.flatMap((feature) => feature.commands ?? []);
  expect(parseCommandLine(line, commands, repliedTo)?.options).toEqual(options);
});

describe.each(DATABASES.filter(({ skip }) => !skip))("on $name", ({ fresh }) => {
  const settings = async (more = {}) => ({ ...((await fresh()) as Record<string, string>), ...more });

  it("a block holds in one server, through /forget, a restart and retention, and for another process", async () => {
    const own = await settings();
    const first = await start({ settings: own });
    const elsewhere = new Blocklist(first.store.blocks, first.log, first.now);
    expect(await elsewhere.endOf(GENERAL, MEI.id)).toBeUndefined();
    expect((await first.command("block", { member: MEI.id, reason: "刷屏\0" }, asMod)).text).toContain(
      "is blocked",
    );
    expect(await first.ask("hi")).toBe("");
    expect((await first.command("usage")).text).toBe("You cannot use me here.");
    expect((await first.command("forget")).text).toContain("deleted");
    await expect.poll(() => elsewhere.endOf(GENERAL, MEI.id), SOON).toBe(Infinity);
    expect(await actsOf(first)).toMatchObject([
      { kind: "block", actor: "test:9", member: "test:1", reason: expect.stringContaining("刷屏") },
    ]);

    const bot = await restart(first, { settings: own, now: () => Date.now() + 100 * DAY });
    await bot.tidy();
    expect(await actsOf(bot)).toEqual([]);
    expect(await bot.ask("hi")).toBe("");
    bot.model.script("Elsewhere.", "Back.");
    expect(await bot.ask("hi", { place: channel("20", "200") })).toBe("Elsewhere.");
    await bot.command("unblock", { member: MEI.id }, asMod);
    expect(await bot.ask("hi")).toBe("Back.");
  });

  it("moderators list and cancel the reminders of their own server only", async () => {
    const bot = await start({ settings: await settings() });
    const dueAt = Date.now() + DAY;
    await remind(bot, "here", { dueAt, place: channel("11") });
    await remind(bot, "away", { dueAt, place: channel("20", "200"), text: '"server":"100"' });
    await remind(bot, "private", { dueAt, place: direct(MEI) });
    for (const member of [MEI, BOB]) await remind(bot, "twin", { dueAt, member });
    const run = async (options: Record<string, string>, by: object = asMod) =>
      (await bot.command("reminders", options, by)).text;

    for (const view of [{ all: "on" }, { member: MEI.id }] as Record<string, string>[]) {
      expect(await run(view)).toMatch(/Mei.*here/);
      expect(await run(view)).not.toMatch(/away|private/);
      expect(await run(view, { member: BOB })).toContain("Only members who may");
      expect(await run(view, { member: BOB, place: direct(BOB), may: MANAGER })).toContain(
        "only in a server",
      );
    }
    expect(await run({ cancel: "here" }, { member: BOB })).toContain("no reminder");
    expect(await run({ cancel: "away" })).toContain("no reminder");
    expect(await run({ cancel: "twin" })).toContain("Several members");
    expect(await run({ cancel: "here", reason: "noise" })).toContain("cancelled");
    expect(await bot.store.of(Reminders).pending("test:1")).toHaveLength(3);
    expect(await actsOf(bot)).toMatchObject([{ kind: "cancel_reminder", member: "test:1", reason: "noise" }]);
  });

  it("ALLOW_DMS=members answers members, remembers look-ups, and says when it cannot tell", async () => {
    const bot = await start({ settings: await settings({ ALLOW_DMS: "members" }) });
    const write = async (member = BOB) => bot.access.of(direct(member), member);
    bot.model.script("One.", "Two.");
    await bot.ask("hi");
    bot.platform.isMember.mockResolvedValue(false);
    await bot.say("hi", { member: BOB, place: direct(BOB) });
    await expect.poll(() => bot.texts(direct(BOB))).toEqual([expect.stringContaining("only from members")]);
    expect([await write(), await write()]).toEqual(["members_only", "members_only"]);
    expect(bot.platform.isMember.mock.calls).toEqual([["100", BOB.id]]);

    bot.platform.isMember.mockResolvedValue(true).mockRejectedValueOnce(new Error("502"));
    await bot.ask("hi", { member: BOB });
    expect([await write(), await write()]).toEqual(["membership_unknown", "allowed"]);
    await bot.command("block", { member: BOB.id }, asMod);
    expect([await write(), await write(MEI)]).toEqual(["members_only", "allowed"]);
    bot.platform.isMember.mockResolvedValue(false);
    bot.clock.ahead = 6 * MINUTE;
    expect(await write(MEI)).toBe("members_only");
  });

  it("the dashboard shows blocks and acts as text, a page at a time", async () => {
    const bot = await startAdminBot({ platform: community(), settings: await settings() });
    bot.model.script("Hello.");
    await bot.ask("hi");
    for (let id = 100; id < 151; id++)
      await bot.command("block", { member: String(id), duration: "2h" }, asMod);
    await bot.command("block", { member: MEI.id, reason: MARKUP }, asMod);
    const page = await bot.read("/moderation?lang=zh-CN");
    expect(page).toMatch(/生效中的屏蔽.*Mei.*直到解除.*&lt;script&gt;.*blocks=2/s);
    expect(page).not.toContain("<img src=x");
    expect(await bot.read("/moderation?blocks=2&acts=2")).toContain("test:100");
    expect([(await bot.get("/moderation?acts=x")).status, (await bot.request("/moderation")).ok]).toEqual([
      400,
      false,
    ]);
  });
});

it("a block ends running and waiting turns, tasks and translations, and nobody else's", async () => {
  const bot = await start();
  bot.model.script({ hold: NEVER }, { hold: NEVER }, { hold: NEVER }, "For Bob.");
  await bot.command("task", { goal: "Plan a trip" }, { place: channel("11") });
  const translating = bot.command("translate", {}, { target: { author: "A", text: "你好", files: [] } });
  await bot.say("one");
  await expect.poll(() => bot.model.requests, SOON).toHaveLength(3);
  await bot.say("mine", { member: BOB });
  await bot.say("two");
  await bot.command("block", { member: MEI.id }, asMod);
  await Promise.all([bot.settled(), bot.settled(channel("11")), translating]);
  expect(bot.texts()).toEqual(["For Bob."]);
  expect(bot.model.requests).toHaveLength(4);
  expect(await bot.store.turns.unfinished(bot.bot.share)).toEqual([]);
  expect(bot.logs.filter(({ level }) => level === "error")).toEqual([]);
});

it("what a blocked member said is left out of the room, and chatter costs no read of the blocks", async () => {
  const bot = await start();
  bot.platform.hears = true;
  await bot.say("earlier spam", { addressed: false });
  await bot.command("block", { member: MEI.id }, asMod);
  await bot.say("later spam", { addressed: false });
  await bot.say("a kind word", { addressed: false, member: MOD });
  bot.model.script("OK");
  await bot.ask("What was said?", { member: BOB });
  expect(JSON.stringify(bot.model.requests)).toContain("a kind word");
  expect(JSON.stringify(bot.model.requests)).not.toContain("spam");

  const stored = { all: vi.fn(async () => []), version: vi.fn(async () => "0") };
  const list = new Blocklist(stored, bot.log, bot.now);
  await Promise.all(Array.from({ length: 1000 }, () => list.endOf(GENERAL, MEI.id)));
  expect(stored.version).toHaveBeenCalledOnce();
});

it("after a timed block a single reminder comes late, and a repeat goes on without the ones it missed", async () => {
  const bot = await start();
  await bot.command("block", { member: MEI.id, duration: "半小时" }, asMod);
  await remind(bot, "once");
  await remind(bot, "again", { repeat: "daily" });
  await nothingIsDue(bot);
  expect(bot.platform.posted).toEqual([]);
  bot.clock.ahead = 31 * MINUTE;
  await nothingIsDue(bot);
  expect(bot.texts()).toEqual([expect.stringMatching(/once.*late/s)]);
  bot.clock.ahead = DAY + MINUTE;
  await nothingIsDue(bot);
  expect(bot.texts()).toEqual([expect.anything(), expect.stringContaining("again")]);
});

it("a server with no allowed channel does not open direct messages to its members", async () => {
  const platform = Object.assign(community(), { servers: () => ["666"] });
  const bot = await startBot({ platform, settings: { ALLOW_DMS: "members", ALLOWED_CHANNELS: "10" } });
  expect(await bot.access.of(direct(BOB), BOB)).toBe("members_only");
});

it("refuses to block the protected, the unnamed and the unchecked", async () => {
  const bot = await start({ settings: { OPERATOR_IDS: "test:7,other:1" } });
  const block = async (options: Record<string, string>, by: object = asMod) =>
    (await bot.command("block", options, by)).text;
  expect(await block({ member: "2" }, {})).toContain("Only members who may");
  expect(await block({ member: "2" }, { ...asMod, place: direct(MOD) })).toContain("only in a server");
  expect(await block({ member: "7" })).toContain("operators cannot");
  expect(await block({ member: "8" })).toContain("each other");
  expect(await block({ member: "9" })).toContain("yourself");
  expect(await block({ member: "@bob" })).toContain("Which member");
  expect(await block({ member: "2", duration: "30" }, { ...asMod, locale: "zh-TW" })).toContain("封鎖未生效");
  bot.platform.isModerator.mockRejectedValueOnce(new Error("502"));
  expect(await block({ member: "2" })).toContain("could not check");
  expect(await actsOf(bot)).toEqual([]);
  expect(await block({ member: "8" }, { member: { ...BOB, id: "7" } })).toContain("is blocked");
});

it("managers keep /trace to moderators, and that and a reset of others' words are recorded", async () => {
  const bot = await start();
  expect((await bot.command("trace", { who: "moderators" }, asMod)).text).toContain("manage this server");
  await bot.command("trace", { who: "moderators" }, { member: MOD, may: MANAGER });
  expect((await bot.command("trace", {}, { place: channel("11") })).text).toContain("Only members who may");
  expect((await bot.command("trace", { mode: "off" }, asMod)).text).toContain("**off**");
  bot.model.script("One.", "Two.");
  await bot.ask("hi");
  await bot.command("reset");
  await bot.ask("hi");
  await bot.command("new", {}, asMod);
  bot.clock.ahead = MINUTE;
  await bot.command("reset", { reason: "off topic" }, asMod);
  expect(await actsOf(bot)).toMatchObject([
    { kind: "reset", reason: "off topic" },
    { kind: "new" },
    { kind: "restrict_trace" },
  ]);
});

it("the highest budget of a member or their roles replaces the usual one", async () => {
  const bot = await start({
    settings: { USER_DAILY_USD: "1", ROLE_DAILY_USD: "test:1=0，5=$3, 6＝2, other:2=9" },
  });
  const usage = async (member: typeof MEI) => (await bot.command("usage", {}, { member })).text;
  expect(await usage({ ...MEI, roles: ["6", "5"] })).toContain("$3");
  expect(await usage(BOB)).toContain("$1");
  expect(await bot.ask("hi")).toMatch(/budget|allowance/);
  bot.model.script("OK");
  expect(await bot.ask("hi", { member: { ...MEI, roles: ["5"] } })).toBe("OK");
});

it("lists take platform:id, and one that shuts out a platform is reported", () => {
  const review = (more: object) => {
    const variables = { DISCORD_TOKEN: "a", TELEGRAM_TOKEN: "1:b", ...more };
    const { faults, warnings } = inspectConfig({ variables, inFile: [] }, ["platform"]);
    return [...faults, ...warnings].join("\n");
  };
  const server = "123456789012345678";
  expect(review({ ALLOWED_GUILDS: server })).toContain("every Telegram group is shut out");
  expect(review({ ALLOWED_GUILDS: "telegram:-100" })).toContain("every Discord server is shut out");
  expect(review({ ALLOWED_ROLES: server })).toContain("nobody on Telegram");
  expect(review({ ALLOWED_GUILDS: `${server},Telegram：*`, ALLOWED_CHANNELS: "discord:1,-100/7" })).toBe("");
  expect(review({ BLOCKED_USERS: "discrod:1" })).toContain("matches nobody");
  for (const OPERATOR_IDS of ["telegram:*", "telegram:alice", "alice"])
    expect(review({ OPERATOR_IDS })).toContain("must be");
});

it("on Discord: a picked member, rights from roles and overwrites, a ban, and direct messages", async () => {
  const { discord, platform } = await discordSide.adapter(await discordSide.server());
  const bot = await startBot({ platform: platform as MemoryPlatform, settings: { ALLOW_DMS: "members" } });
  const [mod, keeper, gone] = [discord.addUser("Mod"), discord.addUser("Keeper"), discord.addUser("Gone")];
  discord.setMember(mod, { roles: [discord.addRole("Mods", ["ManageMessages"])] });
  discord.permit(discord.addChannel(), keeper, { allow: ["ManageMessages"] });
  discord.setMember(gone, { left: true });
  const block = async ({ id }: { id: string }) =>
    (await discord.command("block", { member: id }, { user: mod })).text;
  expect([await block(discord.owner), await block(keeper)]).toEqual(
    Array(2).fill(expect.stringContaining("each other")),
  );

  const place = discordSide.placeIn(discord.channel);
  for (const { id, name } of [gone, discord.user])
    await remind(bot, name, { place, member: { id, name, roles: [] } });
  await nothingIsDue(bot);
  expect(discord.botMessages().map(({ content }) => content)).toEqual([expect.stringContaining("Alice")]);
  expect(discord.botMessages(discord.dm(gone))).toEqual([]);
  const mayWrite = async ({ id }: { id: string }) =>
    bot.access.of(await platform.directPlace(id), { ...MEI, id });
  expect([await mayWrite(gone), await mayWrite(discord.user)]).toEqual(["members_only", "allowed"]);
  expect(await block(discord.user)).toContain("**Alice** is blocked");
});

it("on Telegram: a reply or a mention names the member, and a departure silences reminders", async () => {
  const telegram = await telegramSide.server();
  const { platform } = telegramSide.adapter(telegram);
  const bot = await startBot({ platform: platform as MemoryPlatform });
  const { group: chat, owner, user } = telegram;
  const [gone, admin] = [telegram.addUser("Gone"), telegram.addUser("Admin")];
  chat.departed.add(gone.id);
  chat.administrators.set(admin, { can_delete_messages: true });
  telegram.dm(owner).open = true;
  const run = (text: string, expected: RegExp, more = {}) => {
    telegram.say(text, { chat, from: owner, ...more });
    return telegram.botSays(expected, telegram.dm(owner));
  };
  await run("/block 3天 刷屏", /Mei is blocked/, { replyTo: telegram.say("spam", { chat }) });
  await run(`/block ${admin.id}`, /each other/);
  await run("/unblock Mei Li sorry", /Mei can use/, {
    entities: [{ type: "text_mention", offset: 9, length: 6, user }],
  });
  expect((await actsOf(bot)).map(({ reason }) => reason)).toEqual(["sorry", "刷屏"]);

  const place = { ...channel(String(chat.id), String(chat.id)), platform: "telegram" };
  for (const { id, first_name: name } of [gone, user])
    await remind(bot, name, { place, member: { id: String(id), name, roles: [] } });
  await nothingIsDue(bot);
  const reminders = telegram.botMessages(chat).filter(({ text }) => text.includes("⏰"));
  expect(reminders).toMatchObject([{ text: expect.stringContaining("Mei") }]);
});

it("a message that came under a block stays out, though it waited for the database until the block had ended", async () => {
  const bot = await start();
  bot.model.respondWith("Answered.");
  await bot.command("block", { member: MEI.id }, asMod);
  bot.clock.ahead = 10_000;
  await bot.command("unblock", { member: MEI.id }, asMod);
  bot.clock.ahead = 15_000;
  const message = { place: GENERAL, member: MEI, text: "hi", files: [], quotes: [], addressed: true };
  const takeAfter = async (waitedMs: number) => {
    await takeMessage(bot.bot, { ...message, id: `m${waitedMs}`, sentAt: bot.now() - waitedMs }, waitedMs);
    await bot.settled();
    return bot.texts();
  };
  expect(await takeAfter(8000)).toEqual([]);
  expect(await takeAfter(3000)).toEqual(["Answered."]);
});
