import { describe, expect, it, vi } from "vitest";
import { DAY, HOUR } from "../../../src/base/time/clock.js";
import { MIRROR } from "../../../src/features/mirror/texts.js";
import { ModelError } from "../../../src/models/model.js";
import type { Incoming } from "../../../src/platforms/message.js";
import { DeliveryError } from "../../../src/platforms/platform.js";
import { BOB, type BotOptions, channel, GENERAL, MANAGER, MEI, restart } from "../../support/bot.js";
import { filesHold, lockDatabase } from "../../support/database-faults.js";
import { PlatformWithHistory } from "../../support/memory-platform.js";
import { gate } from "../../support/scripted-model.js";
import { around, CHINESE, holdUp, mirrored, soon } from "./harness.js";

const FIVE = ["one", "two", "three", "four", "five"];
const crossed = (texts: string[]) => texts.map((text) => `«${text}»`);

async function withHistory(options: BotOptions = {}) {
  const platform = new PlatformWithHistory();
  const bot = await mirrored({ platform, ...options });
  /** A message that is in the channel, whether or not the bot hears it. */
  const write = (text: string, more: Partial<Incoming> = {}) => {
    const sentAt = Math.max(Date.now(), (platform.history.at(-1)?.sentAt ?? 0) + 1);
    const message = {
      id: text,
      text,
      place: GENERAL,
      member: MEI,
      files: [],
      quotes: [],
      sentAt,
      addressed: false,
      ...more,
    };
    platform.history.push(message);
    return message;
  };
  return { bot, platform, write };
}

describe("a message that cannot be stored at once", () => {
  it("crosses when the database is free again", async () => {
    const bot = await mirrored();
    const unlock = await lockDatabase(bot);
    const waiting = FIVE.map((text) => bot.chat(text));
    await soon(() => bot.store.isDown).toBe(true);
    unlock();
    await Promise.all(waiting);
    await soon(bot.bodies).toEqual(crossed(FIVE));
  });

  it("is posted once although the write after its send has to wait", async () => {
    const { bot, platform } = await withHistory();
    const send = vi.spyOn(platform, "send");
    let unlock = () => {};
    platform.afterSend = async () => {
      unlock = await lockDatabase(bot);
    };
    await bot.chat("hello");
    await soon(() => bot.store.isDown).toBe(true);
    unlock();
    await bot.idle();
    expect(send).toHaveBeenCalledOnce();
  });
});

describe("what was said while the bot was away", () => {
  it("crosses before what came since, however often the history fails", async () => {
    const { bot: first, platform, write } = await withHistory();
    await first.stop();
    for (const text of FIVE) write(text);
    platform.afterReading = vi
      .fn()
      .mockRejectedValueOnce(new Error("503"))
      .mockRejectedValueOnce(new Error("503"));
    const bot = around(await restart(first));
    await bot.host.receive(write("six"));
    await soon(bot.bodies).toEqual(crossed([...FIVE, "six"]));
  });

  it("is answered if it is a question, although the channel has had no turn", async () => {
    const { bot: first, write } = await withHistory();
    await first.stop();
    Object.assign(write("Anyone there?"), { addressed: true });
    const bot = await restart(first);
    await soon(() => bot.texts()).toContain("An answer.");
  });

  it("crosses although a later message was stored just before a kill", async () => {
    const { bot: first, platform, write } = await withHistory();
    await first.stop();
    for (const text of FIVE) write(text);
    platform.afterReading = () => new Promise(() => {});
    const second = await restart(first);
    await second.host.receive(write("six"));
    platform.afterReading = () => {};
    await soon(around(await restart(second)).bodies).toEqual(crossed([...FIVE, "six"]));
  });

  it("is not posted if it is deleted while the history is read", async () => {
    const { bot: first, platform, write } = await withHistory();
    await first.stop();
    for (const text of ["spam", "hello"]) write(text);
    const [fetched, lookedUp] = [gate(), gate()];
    platform.afterReading = () => {
      fetched.open();
      return lookedUp;
    };
    const bot = around(await restart(first));
    await fetched;
    await bot.host.deleted(GENERAL, ["spam"]);
    lookedUp.open();
    await soon(bot.bodies).toEqual(["«hello»"]);
    expect(platform.posted.map(({ text }) => text).join()).not.toContain("spam");
  });

  it("is announced as a gap, once, if it is too old to pass on", async () => {
    const { bot: first, write } = await withHistory();
    await first.stop();
    write("long ago", { sentAt: Date.now() + 10 });
    const now = () => Date.now() + 2 * HOUR;
    write("just now", { sentAt: now() });
    const second = around(await restart(first, { now }));
    await soon(second.bodies).toEqual([MIRROR["zh-CN"].missed, "«just now»"]);
    const third = around(await restart(second, { now }));
    await third.cross("again");
    expect(third.bodies()).toEqual([MIRROR["zh-CN"].missed, "«just now»", "«again»"]);
  });

  it("stays out if the lists refused it, also once they allow its author", async () => {
    const { bot: first, write } = await withHistory({ settings: { BLOCKED_USERS: `test:${BOB.id}` } });
    await first.cross("hello", write("hello"));
    await first.ask("ask", write("ask", { addressed: true }));
    await first.idle();
    await first.host.receive(write("spam", { member: BOB }));
    await first.host.receive(write("mention", { member: BOB, addressed: true }));
    const bot = around(await restart(first));
    await bot.cross("back", write("back"));
    expect(bot.bodies()).toEqual(crossed(["hello", "ask", "An answer.", "back"]));
    expect(bot.texts().filter((text) => text === "An answer.")).toHaveLength(1);
  });
});

it("announces a gap for messages that have waited a day", async () => {
  let skipped = 0;
  const bot = await mirrored({ now: () => Date.now() + skipped });
  await holdUp(bot);
  skipped = 2 * DAY;
  await bot.tidy();
  await soon(bot.bodies).toEqual([MIRROR["zh-CN"].missed]);
});

it("loses no message to a group that has just got a new id, although its mirror in memory is the old one", async () => {
  const bot = await mirrored();
  const moved = channel("21", "21");
  const stale = vi.spyOn(bot.bot.hooks, "moved").mockResolvedValue([]);
  await bot.host.moved?.(CHINESE, moved);
  await bot.cross("hello");
  expect([stale.mock.calls.length, bot.texts(moved)]).toEqual([1, [expect.stringContaining("«hello»")]]);
});

it("lets a member pass a flood, and keeps a conversation in its order", async () => {
  const bot = await mirrored();
  const posting = gate();
  bot.platform.beforeWrite = () => posting;
  const flooder = { id: "3", name: "Flo", roles: [] };
  for (let n = 0; n < 40; n++) await bot.chat(`flood ${n}`, { member: flooder });
  for (const [n, text] of FIVE.entries()) await bot.chat(text, { member: n < 3 ? MEI : BOB });
  await soon(async () => (await bot.rows()).filter(({ state }) => state === "waiting")).toEqual([]);
  posting.open();
  await bot.idle();
  expect(
    bot
      .bodies()
      .slice(0, 11)
      .filter((text) => !text.includes("flood")),
  ).toEqual(crossed(FIVE));
  expect(bot.bodies().filter((text) => text.includes("flood"))).toEqual(
    Array.from({ length: 40 }, (_, n) => `«flood ${n}»`),
  );
});

describe("a deletion", () => {
  it("of many messages takes turns with what others write", async () => {
    const bot = await mirrored();
    const spam = [];
    for (let n = 0; n < 20; n++) spam.push((await bot.cross(`spam ${n}`)).id);
    const deleting = gate();
    const remove = bot.platform.delete.bind(bot.platform);
    const standing: number[] = [];
    vi.spyOn(bot.platform, "delete").mockImplementation((...args) => deleting.then(() => remove(...args)));
    const send = bot.platform.send.bind(bot.platform);
    vi.spyOn(bot.platform, "send").mockImplementation((...args) => {
      standing.push(bot.shown().length);
      return send(...args);
    });
    await bot.host.deleted(GENERAL, spam);
    await bot.chat("hello", { member: BOB });
    await soon(async () => (await bot.rows()).filter(({ state }) => state === "ready")).toHaveLength(1);
    deleting.open();
    await bot.idle();
    expect([standing, bot.bodies()]).toEqual([[19], ["«hello»"]]);
  });

  it("keeps a message that waits for the database from the model and the mirror", async () => {
    const bot = await mirrored();
    const unlock = await lockDatabase(bot);
    const asking = bot.say("secret-words", { id: "doomed" });
    await soon(() => bot.store.isDown).toBe(true);
    const deleting = bot.host.deleted(GENERAL, ["doomed"]);
    unlock();
    await Promise.all([asking, deleting]);
    expect((await bot.rows()).filter(({ member }) => member)).toEqual([]);
    expect([await bot.store.turns.has("test:doomed"), bot.model.requests]).toEqual([false, []]);
  });

  it("takes the copy, the remark and the question once the database is free", async () => {
    const bot = await mirrored();
    const remark = await bot.cross("secret-remark");
    const question = await bot.say("secret-question", { member: BOB });
    await bot.settled();
    await bot.idle();
    await bot.ask("and now?", { member: BOB });
    await bot.idle();
    const unlock = await lockDatabase(bot);
    const deleting = bot.host.deleted(GENERAL, [remark.id, question.id]);
    await soon(() => bot.store.isDown).toBe(true);
    unlock();
    await deleting;
    await soon(bot.bodies).toEqual(crossed(["An answer.", "and now?", "An answer."]));
    const before = bot.model.requests.length;
    await bot.ask("again", { member: BOB });
    expect(
      bot.model.requests
        .slice(before)
        .map(({ allText }) => allText)
        .join(),
    ).not.toContain("secret-");
    expect(filesHold(bot, "secret-")).toBe(false);
  });

  it("finds a copy whose response was lost", async () => {
    const { bot, platform } = await withHistory();
    await bot.cross("stays");
    platform.afterSend = () => {
      platform.beforeWrite = () => Promise.reject(new DeliveryError("unavailable"));
      throw new DeliveryError("unavailable");
    };
    const message = await bot.chat("oops");
    await soon(bot.bodies).toEqual(["«stays»", "«oops»"]);
    await bot.host.deleted(GENERAL, [message.id]);
    await soon(bot.bodies).toEqual(["«stays»"]);
  });

  it("of a mirrored thread ends its mirror and erases its text", async () => {
    const bot = await mirrored();
    await bot.cross("secret-words");
    await bot.host.placeDeleted(GENERAL);
    await soon(bot.bodies).toEqual(["«secret-words»", MIRROR["zh-CN"].closed]);
    expect(filesHold(bot, "secret-words")).toBe(false);
  });
});

it("leaves no text in the database's files after /mirror off", async () => {
  const bot = await mirrored();
  await bot.cross("secret-words");
  expect(filesHold(bot, "secret-words")).toBe(true);
  await bot.command("mirror", { off: "on" }, { may: MANAGER });
  expect(filesHold(bot, "secret-words")).toBe(false);
});

describe.each(["/forget", "deleting the original"])("a copy goes with %s", (how) => {
  async function copied() {
    const bot = await mirrored();
    const original = await bot.cross("secret-words");
    const { id, text = "" } = bot.shown()[0] ?? {};
    const copy = { id, text, author: "bot", authorId: "0", isOwn: true, files: [], sentAt: Date.now() };
    const erase = () =>
      how === "/forget" ? bot.command("forget") : bot.host.deleted(GENERAL, [original.id]);
    return { bot, copy, erase };
  }
  const there = { place: CHINESE, member: BOB };

  it("from a quote of it", async () => {
    const { bot, copy, erase } = await copied();
    await bot.ask("What does this mean?", { ...there, quotes: [copy] });
    await bot.idle();
    await erase();
    const before = bot.model.requests.length;
    await bot.ask("And now?", there);
    expect(
      bot.model.requests
        .slice(before)
        .map(({ allText }) => allText)
        .join(),
    ).not.toContain("secret-words");
    expect(filesHold(bot, "secret-words")).toBe(false);
  });

  it("from a thread that was opened on it", async () => {
    const { bot, copy, erase } = await copied();
    Object.assign(bot.platform, { starterOf: async () => [copy] });
    const place = { ...CHINESE, channel: "21", parents: [CHINESE.channel] };
    await bot.ask("What does this mean?", { place, member: BOB });
    expect(bot.model.requests.at(-1)?.allText).toContain("secret-words");
    await erase();
    await bot.ask("And now?", { place, member: BOB });
    expect(bot.model.requests.at(-1)?.allText).not.toContain("secret-words");
  });

  it.runIf(how === "/forget")("from what read_recent_messages gives", async () => {
    const { bot, copy, erase } = await copied();
    bot.platform.recent = [copy];
    const read = async () => {
      bot.model.script({ calls: [["read_recent_messages"]] }, ({ results }) => `${results[0]?.content}`);
      return bot.ask("看看", { ...there, text: "👀" });
    };
    expect(await read()).toMatch(/"bot" \(id 0\).*secret-words/);
    await erase();
    expect(await read()).toContain("There are no such messages");
  });
});

it("a retried translation does not show forgotten words, although an edit has filled their message again", async () => {
  const bot = await mirrored();
  const first = await bot.cross("my secret is this", { member: BOB });
  const hold = gate();
  bot.model.script({ error: new ModelError("unavailable"), hold });
  await bot.chat("and what of it");
  await soon(() => bot.model.requests).toHaveLength(2);
  await bot.command("forget", {}, { member: BOB });
  await bot.host.edited({ ...first, text: "never mind that", editedAt: Date.now() });
  hold.open();
  await bot.idle();
  expect(bot.model.requests.length).toBeGreaterThan(2);
  expect(bot.model.requests.slice(2).filter(({ asked }) => asked.includes("secret"))).toEqual([]);
});
