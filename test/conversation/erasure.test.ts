import { describe, expect, it, vi } from "vitest";
import { notErased } from "../../src/conversation/chat/permitted.js";
import { ModelError } from "../../src/models/model.js";
import { Tripwire } from "../crash/tripwire.js";
import { BOB, channel, GENERAL, MEI, restart, startBot } from "../support/bot.js";
import { filesHold } from "../support/database-faults.js";
import { MemoryPlatform } from "../support/memory-platform.js";
import { DATABASES } from "../support/postgres.js";
import { gate, ScriptedModel } from "../support/scripted-model.js";

const THREAD = { ...channel("11"), parents: [GENERAL.channel] };
const voice = { name: "voice.ogg", ref: "v", isVoice: true, transcript: "secret-words" };
const spoken = { id: "spoken", author: MEI.name, authorId: MEI.id, text: "", files: [voice] };

describe.each(DATABASES)("on $name", ({ skip, fresh }) => {
  it.skipIf(skip).each([
    ["thread", THREAD, ["in the channel", "elsewhere"]],
    ["channel", GENERAL, ["elsewhere"]],
  ])("a deleted %s is erased like its messages", async (_, deleted, left) => {
    const bot = await startBot({ settings: await fresh() });
    bot.model.respondWith("Noted.");
    await bot.ask("in the channel");
    await bot.ask("in the thread", { place: THREAD });
    await bot.ask("elsewhere", { place: channel("12") });
    await bot.host.placeDeleted(deleted);
    expect(await bot.ask("replayed", { place: THREAD, backlog: true })).toBe("");
    const rows = await bot.store.database.db
      .selectFrom("turns")
      .select("request")
      .orderBy("conversation")
      .execute();
    expect(rows.flatMap(({ request }) => (request ? JSON.parse(request).text : []))).toEqual(left);
  });
});

it.each(["after", "before"])("a quoted recording's transcript goes with it, %s the answer", async (when) => {
  const bot = await startBot();
  const hold = gate();
  bot.model.script({ text: "It is a greeting.", hold });
  await bot.say("What does she say?", { member: BOB, quotes: [spoken] });
  await expect.poll(() => bot.model.requests).toHaveLength(1);
  if (when === "before") await bot.command("forget");
  hold.open();
  await bot.settled();
  if (when === "after") await bot.command("forget");
  expect(bot.texts().join().includes("secret-words")).toBe(when === "after");
  expect((await bot.command("history", { export: "markdown" })).file?.content).not.toContain("secret-words");
  expect(filesHold(bot, "secret-words")).toBe(false);
});

it.each([
  ["its next step", { calls: [["calculate", { expression: "1+1" }]] }],
  ["another attempt", { error: new ModelError("unavailable") }],
])("a running turn does not send what was erased meanwhile with %s", async (_, first) => {
  const bot = await startBot();
  const hold = gate();
  bot.model.script("Noted.", { ...first, hold }, "Done.");
  await bot.ask("secret-words");
  await bot.say("What now?", { member: BOB });
  await expect.poll(() => bot.model.requests).toHaveLength(2);
  await bot.command("forget");
  hold.open();
  await bot.settled();
  expect(bot.model.requests.map(({ allText }) => allText.includes("secret-words"))).toEqual([
    true,
    true,
    false,
  ]);
  expect(bot.texts()).toEqual(["Noted.", "Done."]);
});

it("a deletion that has begun is finished after a kill at any point", async () => {
  for (let point = 1, isKilled = true; isKilled; point++) {
    const [wire, platform, model] = [new Tripwire(), new MemoryPlatform(), new ScriptedModel()];
    const first = await startBot(wire.around(platform, model));
    model.respondWith("Noted.");
    const remark = await first.say("secret-remark", { addressed: false });
    await first.ask("What was that?", { member: BOB });
    await first.ask("secret-question", { id: "question" });
    wire.arm(point, () => wire.kill());
    await first.host.deleted(GENERAL, [remark.id, "question"]).catch(() => undefined);
    isKilled = wire.points.length > point;
    const second = await restart(first, { model, platform });
    await second.tidy();
    expect(filesHold(second, "secret-"), wire.points.at(-1)).toBe(false);
    await second.stop();
  }
});

it("a deletion in a server that waits costs no write", async () => {
  const bot = await startBot({ settings: { ALLOWED_GUILDS: undefined } });
  await bot.say("first", { addressed: false });
  const place = channel("90", "900");
  await bot.say("second", { place, addressed: false });
  const transaction = vi.spyOn(bot.store, "transaction");
  await bot.host.deleted(place, ["spam"]);
  expect(transaction).not.toHaveBeenCalled();
});

it("a message that a tool has read is never stored, and is not sent again once it is deleted", async () => {
  const bot = await startBot();
  const remark = { id: "m", author: BOB.name, authorId: BOB.id, text: "secret-words", files: [] };
  Object.assign(bot.platform, { hears: true, recent: [{ ...remark, sentAt: Date.now() }] });
  const hold = gate();
  bot.model.script(
    { calls: [["read_recent_messages"]] },
    { calls: [["get_current_datetime"]], hold },
    "A summary.",
  );
  await bot.say("Sum it up.");
  await expect.poll(() => bot.model.requests).toHaveLength(2);
  expect(filesHold(bot, "secret-words")).toBe(false);
  await bot.host.deleted(GENERAL, [remark.id]);
  hold.open();
  await bot.settled();
  expect(bot.model.requests.map(({ allText }) => allText.includes("secret-words"))).toEqual([
    false,
    true,
    false,
  ]);
  expect(bot.texts()).toEqual(["A summary."]);
});

it("a copy from before /forget stays out, although a fast clock dated its original later", async () => {
  const bot = await startBot();
  const origin = { message: "test:original", member: `test:${MEI.id}`, sentAt: Date.now() + 3_600_000 };
  const copy = { id: "copy", author: "liaobot", text: "secret-words", files: [], origin, sentAt: Date.now() };
  expect(await notErased(bot, bot.store, GENERAL, [copy])).toEqual([copy]);
  await bot.command("forget");
  expect(await notErased(bot, bot.store, GENERAL, [copy])).toEqual([]);
});
