import { describe, expect, it } from "vitest";
import { pause } from "../../../src/base/flow/async.js";
import { DAY, HOUR } from "../../../src/base/time/clock.js";
import { Reminders } from "../../../src/features/reminders/table.js";
import { DeliveryError } from "../../../src/platforms/platform.js";
import {
  BOB,
  type BotOptions,
  channel,
  direct,
  MEI,
  restart,
  startBot,
  type TestBot,
} from "../../support/bot.js";

const START = Date.parse("2030-03-15T12:00:00Z");

async function setUp(options: BotOptions = {}) {
  const clock = { at: START };
  const now = () => clock.at;
  return { clock, now, bot: await startBot({ now, ...options }) };
}

/** Has the model make one call, and returns the reply, in which the model repeats the result. */
function viaTool(bot: TestBot, name: string, input: object, more = {}) {
  bot.model.script({ calls: [[name, input]] }, ({ results }) => results[0]?.content ?? "");
  return bot.ask("please do", more);
}

const set = (bot: TestBot, remind_at_iso: string, input = {}, more = {}) =>
  viaTool(bot, "set_reminder", { reminder_text: "stand-up", remind_at_iso, ...input }, more);
const fired = (bot: TestBot) => bot.platform.posted.filter(({ text }) => text.startsWith("⏰ Reminder:"));
const dueTimes = async (bot: TestBot, member = MEI) =>
  (await bot.store.of(Reminders).pending(`test:${member.id}`)).map(({ dueAt }) => dueAt);

describe("reminders", () => {
  it("are recorded as sent if the bot is stopped while one is on its way", async () => {
    const { bot, clock, now } = await setUp();
    await set(bot, "2030-03-15T15:00");
    const stopped = new Promise((resolve) => {
      bot.platform.beforeWrite = async () => {
        resolve(bot.stop());
        await pause(20, new AbortController().signal);
      };
    });
    clock.at = START + 3 * HOUR;
    await stopped;
    clock.at = START;
    expect(await dueTimes(await restart(bot, { now }))).toEqual([]);
    expect(fired(bot)).toHaveLength(1);
  });

  it("move on to the next day although the clock is set back as one is sent", async () => {
    const { bot, clock } = await setUp();
    await set(bot, "2030-03-15T15:00", { repeat: "daily" });
    bot.platform.beforeWrite = async () => {
      clock.at = START + 2 * HOUR;
    };
    clock.at = START + 3 * HOUR;
    await expect.poll(() => dueTimes(bot)).toEqual([START + 3 * HOUR + DAY]);
    expect(fired(bot)).toHaveLength(1);
  });

  it("give a receipt, survive /reset, and arrive once, pinging their owner, with no model call", async () => {
    const { bot, clock } = await setUp();
    expect(await set(bot, "2030-03-15T15:00")).toContain(
      `⏰ Reminder set: stand-up · <t:${(START + 3 * HOUR) / 1000}:F>`,
    );
    await bot.command("reset");
    clock.at += 3 * HOUR;
    await expect.poll(() => dueTimes(bot)).toEqual([]);
    expect(fired(bot)).toMatchObject([
      { channel: "10", ping: { id: MEI.id }, text: expect.not.stringContaining("late") },
    ]);
    expect(bot.model.requests).toHaveLength(2);
  });

  it("give no receipt when the model only claims to have set one", async () => {
    const { bot } = await setUp();
    bot.model.script("好的，明天提醒你");
    expect(await bot.ask("明天提醒我")).toBe("好的，明天提醒你");
  });

  it("are set in each member's own zone, also one stated in the same turn", async () => {
    const { bot } = await setUp();
    await bot.command("settings", { timezone: "纽约" }, { member: BOB });
    await set(bot, "2030-03-16T09:00", {}, { member: BOB });
    bot.model.script({ calls: [["set_timezone", { timezone: "Asia/Shanghai" }]] });
    await set(bot, "2030-03-16T09:00");
    expect([await dueTimes(bot), await dueTimes(bot, BOB)]).toEqual([
      [Date.parse("2030-03-16T01:00Z")],
      [Date.parse("2030-03-16T13:00Z")],
    ]);
  });

  it("come once after downtime, marked late, with missed repeats collapsed", async () => {
    const { bot, clock, now } = await setUp();
    await set(bot, "2030-03-16T09:00", { repeat: "daily" });
    await bot.stop();
    clock.at += 5 * DAY;
    const again = await restart(bot, { now });
    await expect.poll(() => dueTimes(again)).toEqual([Date.parse("2030-03-21T09:00Z")]);
    expect(fired(again)).toMatchObject([{ text: expect.stringContaining("late") }]);
  });

  it("keep to 02:30 when the first of them falls in the hour that the clocks skip", async () => {
    const { bot, clock } = await setUp({ settings: { TIMEZONE: "Europe/Berlin" } });
    await set(bot, "2030-03-31T02:30", { repeat: "daily" });
    expect(await dueTimes(bot)).toEqual([Date.parse("2030-03-31T03:30+02:00")]);
    clock.at = Date.parse("2030-03-31T03:30+02:00");
    await expect.poll(() => dueTimes(bot)).toEqual([Date.parse("2030-04-01T02:30+02:00")]);
  });

  it("go by direct message if the channel is closed, and are kept if that is closed too", async () => {
    const { bot, clock } = await setUp();
    await set(bot, "2030-03-15T13:00");
    const closed = new Set(["10", direct(MEI).channel]);
    bot.platform.beforeWrite = (place) =>
      closed.has(place.channel) && Promise.reject(new DeliveryError("unreachable"));
    clock.at += HOUR;
    await expect.poll(() => bot.store.of(Reminders).due(bot.bot.share, clock.at)).toEqual([]);
    expect(await dueTimes(bot)).toHaveLength(1);
    closed.delete(direct(MEI).channel);
    clock.at += HOUR;
    await expect.poll(() => fired(bot)).toMatchObject([{ channel: direct(MEI).channel }]);
  });

  it.each([
    ["2030-03-15T11:00", {}, "in the past. It is now 2030-03-15T12:00"],
    ["2031-02-30T09:00", {}, "2031-02-30"],
    ["2031-01-01T09:00", { reminder_text: "  " }, "reminder_text"],
    ["2031-01-01T09:00", { repeat: "every second" }, "repeat"],
  ])("refuse %s %j with an error that the model can act on", async (time, input, words) => {
    const { bot } = await setUp();
    expect(await set(bot, time, input)).toContain(words);
    expect([bot.model.last.results[0]?.isError, await dueTimes(bot)]).toEqual([true, []]);
  });

  it("stop at fifty, even when they are set at once", async () => {
    const { bot } = await setUp();
    const batch = (from: number) => ({
      calls: Array.from({ length: 26 }, (_, index): [string, object] => [
        "set_reminder",
        { reminder_text: `r${from + index}`, remind_at_iso: "2031-01-01T09:00" },
      ]),
    });
    bot.model.script(batch(0), batch(26), "Done.");
    await bot.ask("many");
    expect(await dueTimes(bot)).toHaveLength(50);
    expect(bot.model.last.results.filter(({ content }) => content.includes("the limit"))).toHaveLength(2);
  });

  it("are cancelled by an id that was copied as code, or typed in full-width capitals", async () => {
    const { bot } = await setUp();
    await set(bot, "2031-01-01T09:00");
    await set(bot, "2031-01-02T09:00");
    const [first, second] = await bot.store.of(Reminders).pending("test:1");
    const wide = second?.id
      .toUpperCase()
      .replace(/./g, (one) => String.fromCharCode(one.charCodeAt(0) + 0xfee0));
    for (const cancel of [`\`${first?.id}\``, wide ?? ""]) await bot.command("reminders", { cancel });
    expect(await dueTimes(bot)).toEqual([]);
  });

  it("are seen and cancelled by their owner alone", async () => {
    const { bot } = await setUp();
    await set(bot, "2031-01-01T09:00");
    await set(bot, "2031-01-02T09:00", { reminder_text: "see the doctor" }, { place: direct(MEI) });
    const [first, second] = await bot.store.of(Reminders).pending("test:1");

    expect(await viaTool(bot, "list_reminders", { member: "1" }, { member: BOB })).toContain("no reminders");
    expect(await viaTool(bot, "cancel_reminder", { id: first?.id }, { member: BOB })).toContain(
      "no reminder",
    );
    expect((await bot.command("reminders", { cancel: first?.id ?? "" }, { member: BOB })).text).toContain(
      "You have no reminder",
    );
    expect(await viaTool(bot, "list_reminders", {}, { place: channel("10") })).toMatch(
      /stand-up[\s\S]*set elsewhere/,
    );

    const list = await bot.command("reminders");
    expect(list).toMatchObject({ private: true, text: expect.stringContaining("see the doctor") });
    await bot.command("reminders", list.buttons[0]?.options, { pressed: true });
    expect(await viaTool(bot, "cancel_reminder", { id: second?.id })).toMatch(/Reminder cancelled: <t:/);
    expect(await dueTimes(bot)).toEqual([]);
  });
});

it("delivers the other reminders when one is damaged", async () => {
  const { bot, clock } = await setUp();
  await set(bot, "2030-03-15T13:00");
  await bot.store.database.db.updateTable("reminders").set({ details: "{" }).execute();
  await set(bot, "2030-03-15T14:00");
  clock.at += 2 * HOUR;
  await expect.poll(() => fired(bot)).toHaveLength(1);
  expect(bot.logs.filter(({ msg }) => msg === "a reminder is damaged")).toHaveLength(1);
});

it("sends no reminder where the access lists now forbid it, and shows where a link leads", async () => {
  const { bot, clock, now } = await setUp();
  await set(bot, "2030-03-15T13:00", { reminder_text: "[gift](https://example.com)" });
  await set(bot, "2030-03-15T13:00", {}, { member: BOB });
  const again = await restart(bot, { now, settings: { BLOCKED_CHANNELS: "10", BLOCKED_USERS: BOB.id } });
  clock.at += HOUR;
  await expect.poll(() => again.logs.filter(({ msg }) => msg === "reminder")).toHaveLength(2);
  expect(fired(again)).toMatchObject([{ channel: "dm-1", text: expect.stringContaining("[gift] (https") }]);
});
