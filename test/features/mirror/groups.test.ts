import { describe, expect, it, test } from "vitest";
import type { Place } from "../../../src/base/place.js";
import { mirrorData } from "../../../src/features/mirror/data.js";
import { enqueue } from "../../../src/features/mirror/listen.js";
import { join } from "../../../src/features/mirror/membership.js";
import { MIRROR } from "../../../src/features/mirror/texts.js";
import { DeliveryError } from "../../../src/platforms/platform.js";
import { BOB, channel, GENERAL, MANAGER, MEI } from "../../support/bot.js";
import { filesHold } from "../../support/database-faults.js";
import { DATABASES } from "../../support/postgres.js";
import { CHINESE, invite, mirrored, offer, soon, THIRD } from "./harness.js";

describe.each(DATABASES.filter(({ skip }) => !skip))("on $name", (database) => {
  it("six channels share one translation for each language, and a seventh is refused", async () => {
    const bot = await mirrored({ settings: { ...(await database.fresh()) } as Record<string, string> });
    const [zh, tw, en, en2] = [THIRD, channel("41", "401"), channel("42", "402"), channel("43", "403")];
    await invite(bot, zh, "zh-CN");
    await invite(bot, tw, "zh-TW", CHINESE);
    await invite(bot, en, "en", tw);
    const [last, late] = [await offer(bot), await offer(bot, zh)];
    await bot.command("mirror", { code: last, language: "en" }, { may: MANAGER, place: en2 });
    const full = MIRROR.en.groupIsFull(6);
    expect((await bot.command("mirror", { code: late }, { may: MANAGER, place: channel("7") })).text).toBe(
      full,
    );
    expect((await bot.command("mirror", { language: "en" }, { may: MANAGER })).text).toBe(full);
    await bot.idle();
    const all = [GENERAL, CHINESE, zh, tw, en, en2];
    for (const place of all) expect(bot.texts(place).at(-1)?.match(/`\d+`/g)).toHaveLength(5);

    const message = await bot.cross("good morning");
    expect(all.map(bot.copies)).toEqual([
      [],
      ...Array(3).fill(["«good morning»"]),
      ...Array(2).fill(["good morning"]),
    ]);
    await bot.host.edited({ ...message, text: "good night", editedAt: Date.now() });
    await bot.idle();
    expect([bot.copies(tw), bot.copies(en), bot.model.requests.length]).toEqual([
      ["«good night»"],
      ["good night"],
      4,
    ]);

    const copyIn = (place: Place) =>
      bot.shown(place).find(({ text }) => text.includes("good night"))?.id ?? "";
    await bot.cross("🎉", { place: zh, member: BOB, repliesTo: { id: copyIn(zh), authorId: "bot" } });
    expect([GENERAL, tw].map((place) => bot.shown(place).at(-1)?.replyTo)).toEqual([message.id, copyIn(tw)]);

    const exported = await mirrorData.export?.("test:1", bot.store);
    expect(exported?.mirroredMessages).toContainEqual(
      expect.objectContaining({ to: "test:20", text: "good night", translation: "«good night»" }),
    );
    expect(JSON.stringify(exported)).not.toContain("🎉");
    await bot.host.deleted(GENERAL, [message.id]);
    await bot.idle();
    expect(all.flatMap(bot.copies)).toEqual(Array(5).fill("🎉"));
  });
});

test("a channel that joins later gets nothing older: no replay, no edit, and no context for the model", async () => {
  const bot = await mirrored();
  const early = await bot.cross("early secret");
  await invite(bot, THIRD, "zh-CN");
  await bot.host.receive(early);
  await bot.host.edited({ ...early, text: "early secret, edited", editedAt: Date.now() });
  await bot.cross("missed secret", { backlog: true, sentAt: Date.now() - 60_000 });
  await bot.cross("welcome");
  expect([bot.copies(CHINESE), bot.copies(THIRD)]).toEqual([
    ["«early secret, edited»", "«welcome»"],
    ["«welcome»"],
  ]);
  expect(bot.model.last.allText).not.toContain("secret");
});

test("a channel leaves with its words, the rest go on, and the last two end together", async () => {
  const bot = await mirrored();
  await invite(bot, THIRD, "en");
  await bot.cross("leaver-words", { place: THIRD });
  const before = await bot.cross("before");
  await bot.command("mirror", { off: "on" }, { may: MANAGER, place: THIRD });
  expect(filesHold(bot, "leaver-words")).toBe(false);
  await bot.host.edited({ ...before, text: "edited", editedAt: Date.now() });
  await bot.cross("unheard", { place: THIRD });
  await bot.cross("after");
  expect(bot.copies(THIRD)).toEqual(["before"]);
  expect(bot.copies(CHINESE)).toEqual(["«leaver-words»", "«edited»", "«after»"]);
  expect(bot.texts().at(-1)).toMatch(/`40` .* has left.* still mirrored with `20`/);

  await bot.command("mirror", { off: "on" }, { may: MANAGER, place: CHINESE });
  await bot.idle();
  expect(bot.texts().at(-1)).toBe(MIRROR.en.ended);
  expect((await bot.command("mirror", {}, { may: MANAGER })).text).toContain(MIRROR.en.none);
});

test("a channel that is down holds up no other, and catches up with no second translation", async () => {
  const bot = await mirrored();
  await invite(bot, THIRD, "zh-CN");
  bot.platform.beforeWrite = ({ channel }) => {
    if (channel === THIRD.channel) throw new DeliveryError("unavailable");
  };
  for (const text of ["one", "two"]) await bot.chat(text);
  await soon(() => bot.copies(CHINESE)).toEqual(["«one»", "«two»"]);
  const calls = bot.model.requests.length;
  bot.platform.beforeWrite = () => {};
  await soon(() => bot.copies(THIRD)).toEqual(["«one»", "«two»"]);
  expect(bot.model.requests).toHaveLength(calls);
});

test("a message whose own process is down holds up none from another channel", async () => {
  const bot = await mirrored();
  const elsewhere = { ...THIRD, platform: "other" };
  const from = { place: elsewhere, locale: "en", name: "Other" } as const;
  const to = { place: CHINESE, locale: "zh-CN", name: "20" } as const;
  const content = { author: { place: elsewhere, member: BOB }, text: "stuck", files: [] };
  await join(bot.store, from, to, Date.now());
  await enqueue(bot.store, from, to, { message: "other:1", sentAt: Date.now() - 1000, content }, Date.now());
  await bot.chat("hello");
  await soon(() => bot.copies(CHINESE)).toEqual(["«hello»"]);
});

test("a block in one server keeps a member out of that one alone", async () => {
  const bot = await mirrored({ settings: { OPERATOR_IDS: "9" } });
  await invite(bot, THIRD, "zh-CN");
  await bot.command(
    "block",
    { member: MEI.id },
    { member: { id: "9", name: "Op", roles: [] }, place: THIRD },
  );
  await bot.cross("hello");
  expect([bot.copies(CHINESE), bot.copies(THIRD)]).toEqual([["«hello»"], []]);
});

test("a mirrored channel keeps its language when it invites, and cannot enter another's code", async () => {
  const bot = await mirrored();
  const { text } = await bot.command("mirror", { language: "zh-TW" }, { may: MANAGER });
  expect(text).toMatch(/language:zh-TW code:[\s\S]*also get to read `20`/);
  const refused = await bot.command("mirror", { code: await offer(bot, THIRD) }, { may: MANAGER });
  expect(refused.text).toMatch(/one mirror only[\s\S]*This channel \(English\)/);
});
