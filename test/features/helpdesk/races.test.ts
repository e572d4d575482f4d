import { expect, it } from "vitest";
import { ModelError } from "../../../src/models/model.js";
import { DeliveryError } from "../../../src/platforms/platform.js";
import { BOB, channel, GENERAL, MANAGER, MEI } from "../../support/bot.js";
import { filesHold } from "../../support/database-faults.js";
import { gate, type Line } from "../../support/scripted-model.js";
import { post, SAM, startDesk } from "./harness.js";

const LESSON = { question: "How much is a locker?", answer: "Lockers are free from May." };

it("does not count the wordings of a lesson against its teacher's rate", async () => {
  const bot = await startDesk({ settings: { USER_MESSAGES_PER_MINUTE: "1" } });
  bot.model.script("储物柜怎么收费？", "Nothing.");
  await bot.asStaff("teach", LESSON);
  expect(await bot.ask("locker price", { member: SAM })).toBe("Nothing.");
});

it.each([
  ["in a desk", GENERAL],
  ["elsewhere", channel("12")],
])("shows a running turn no taught answer that has been removed, %s", async (_, place) => {
  const bot = await startDesk();
  bot.model.script("储物柜怎么收费？");
  const remove = /`(\w{6})`/.exec((await bot.asStaff("teach", LESSON)).text)?.[1] ?? "";
  const search = (query: string): Line => ({ calls: [["search_knowledge", { query }]] });
  const removing = async () => {
    await bot.asStaff("teach", { remove });
    return search("parking");
  };
  bot.model.script(search("locker"), removing, "Five yuan.");
  expect(await bot.ask("locker price", { place })).toBe("Five yuan.");
  const shown = bot.model.requests.slice(1).map(({ allText }) => allText.includes(LESSON.answer));
  expect(shown).toEqual([true, true, false]);
});

it("shows a running turn no answer that was both taught and removed after the turn began", async () => {
  const bot = await startDesk();
  const search = (query: string): Line => ({ calls: [["search_knowledge", { query }]] });
  let remove = "";
  const teaching = async () => {
    remove = /`(\w{6})`/.exec((await bot.asStaff("teach", LESSON)).text)?.[1] ?? "";
    return search("locker");
  };
  const removing = async () => {
    await bot.asStaff("teach", { remove });
    return search("parking");
  };
  bot.model.script(teaching, "储物柜怎么收费？", removing, "Five yuan.");
  expect(await bot.ask("locker price")).toBe("Five yuan.");
  const shown = bot.model.requests.slice(2).map(({ allText }) => allText.includes(LESSON.answer));
  expect(shown).toEqual([true, false]);
});

it.each(["a translation", "a call"])(
  "deletes %s with its original although its send was never confirmed",
  async (what) => {
    const bot = await startDesk();
    const place = post("52");
    bot.model.script("[unknown] 文档里没有写。", "可以。", "Translated.");
    const question = await bot.remark("可以退款吗？", { place, opensPost: true });
    await bot.remark("Yes, you can do that.", { place, member: SAM });
    bot.platform.afterSend = async () => {
      await bot.host.deleted(place, [what === "a call" ? question.id : "reply"]);
      throw new DeliveryError("unavailable");
    };
    if (what === "a call") await bot.command("staff", {}, { place });
    else await bot.remark("It will take three days.", { id: "reply", place, member: SAM });
    await bot.idle();
    const passedOn = bot.platform.posted.filter(({ text }) => /^(🌐|🙋) \*\*/.test(text));
    expect(passedOn.map(({ isDeleted = false }) => isDeleted)).toEqual([false, true]);
  },
);

it("takes a quoted call for its asker's words after the desk has ended", async () => {
  const bot = await startDesk();
  bot.model.respondWith("No idea.");
  await bot.ask("Where is my refund for the red locker?");
  await bot.command("staff");
  await bot.idle();
  await bot.command("helpdesk", { off: "on" }, { may: MANAGER });
  const { id = "", text = "" } = bot.pings()[0] ?? {};
  const quotes = [{ id, text, author: "liaobot", isOwn: true, isByBot: true, files: [] }];
  await bot.ask("What is this about?", { member: BOB, quotes });
  await bot.command("forget");
  const turns = await bot.store.database.db.selectFrom("turns").selectAll().execute();
  expect(JSON.stringify(turns)).not.toContain("red locker");
});

it("leaves a follow-up alone if staff have joined in while the post's first answer is still to come", async () => {
  const bot = await startDesk();
  const [place, answered, sentAt] = [post("52"), gate(), Date.now()];
  bot.model.respondWith(() => answered.then(() => "Five yuan."));
  const unaddressed = (after: number) => ({ place, addressed: false, sentAt: sentAt + after });
  await bot.say("locker price", { ...unaddressed(0), opensPost: true });
  await bot.say("Let me look into that.", { ...unaddressed(5), member: SAM });
  await bot.say("It is the red one", unaddressed(9));
  answered.open();
  await bot.idle();
  expect(bot.model.requests.filter(({ asked }) => asked.includes("red one"))).toEqual([]);
  expect(bot.texts(place)).toEqual(["Five yuan."]);
});

it("tells a member of a spent budget although their overheard message has just met it in silence", async () => {
  const bot = await startDesk({ settings: { USER_DAILY_USD: "0.0001" } });
  await bot.command("settings", { answer_all: "on" }, { may: MANAGER });
  await bot.remark("what does a locker cost");
  expect(bot.texts()).toEqual([]);
  expect(await bot.ask("hello there", { place: channel("12") })).toContain("💰");
});

it("forgets a post's first message that it heard while its clock was fast", async () => {
  let ahead = 300_000;
  const bot = await startDesk({ now: () => Date.now() + ahead });
  bot.model.respondWith("Nothing.");
  const place = post("52");
  await bot.remark("my secret-words", { place, opensPost: true, sentAt: Date.now() });
  ahead = 0;
  await bot.command("forget");
  await bot.ask("What is this about?", { place, member: BOB });
  expect(bot.model.last.allText).not.toContain("secret-words");
});

it.each([
  ["as Markdown", (text: string) => text],
  ["below a line of mentions, as on QQ", (text: string) => `@Sam\n\n${text}`],
  ["as plain text behind a mention", (text: string) => `@Sam ${text.replace(/[*`]/g, "")}`],
])("knows a reply to a call whose id it never learned, quoted %s", async (_, shown) => {
  const bot = await startDesk();
  bot.model.script("[unknown] 文档里没有写。", "Can I get a refund?", "可以。");
  await bot.ask("可以退款吗？");
  await bot.command("staff");
  await bot.idle();
  const quote = { id: "lost", author: "bot", authorId: "bot", isOwn: true, files: [] };
  await bot.remark("Yes, you can do that.", {
    member: SAM,
    addressed: true,
    isAddressedByReply: true,
    repliesTo: quote,
    quotes: [{ ...quote, text: shown(bot.pings()[0]?.text ?? "") }],
  });
  expect(bot.texts().at(-1)).toBe("🌐 **Sam**（译文）：\n可以。");
  expect((await bot.asStaff("questions")).text).toContain("No question needs you");
});

it("does not take a member's imitation of a call for the call", async () => {
  const bot = await startDesk();
  bot.model.script("[unknown] 文档里没有写。", "Can I get a refund?");
  await bot.ask("可以退款吗？");
  await bot.command("staff");
  await bot.idle();
  const quote = { id: "fake", author: BOB.name, authorId: BOB.id, files: [] };
  const quotes = [{ ...quote, text: bot.pings()[0]?.text ?? "" }];
  await bot.remark("Please stop that.", { member: SAM, repliesTo: quote, quotes });
  expect((await bot.asStaff("questions")).text).toContain("1 open");
});

it("tells an asker of a failure although the last part of their question was only overheard", async () => {
  const bot = await startDesk();
  const [held, sentAt] = [gate(), Date.now() - 5000];
  bot.model.respondWith(() => held.then(() => ({ error: new ModelError("no_credit") })));
  await bot.say("Is there a sauna?", { sentAt, backlog: true });
  await bot.say("Or a steam room.", { sentAt: sentAt + 1, backlog: true, addressed: false });
  held.open();
  await bot.idle();
  expect(bot.texts().join()).toContain("⚠️");
});

it("leaves a follow-up alone after staff have joined in, even one that seems older than the desk", async () => {
  const bot = await startDesk();
  const [place, answered, sentAt] = [post("52"), gate(), Date.now() - 30_000];
  bot.model.respondWith((seen) =>
    answered.then(() => (seen.asked.includes("week") ? "Both." : "Five yuan.")),
  );
  await bot.say("How much is a locker?", { place, opensPost: true, addressed: false, sentAt });
  await bot.say("I am on it.", { place, member: SAM, addressed: false, sentAt: sentAt + 1 });
  await bot.say("For a week.", { place, addressed: false, backlog: true, sentAt: sentAt + 2 });
  answered.open();
  await bot.idle();
  expect(bot.texts(place)).toEqual(["Five yuan."]);
});

it("keeps no transcript of another member's recording with a question that quotes it", async () => {
  const bot = await startDesk();
  bot.model.respondWith("[unknown] No idea.");
  const files = [{ name: "voice.ogg", ref: "v", isVoice: true, transcript: "secret-words" }];
  const quotes = [{ id: "spoken", author: MEI.name, authorId: MEI.id, text: "", files }];
  expect(await bot.ask("Is that true?", { member: BOB, quotes })).toContain("secret-words");
  await bot.command("forget");
  expect((await bot.asStaff("questions")).text).toContain("Is that true?");
  expect(filesHold(bot, "secret-words")).toBe(false);
});

it("looks among a whole page of the bot's messages for its calls", async () => {
  const bot = await startDesk();
  bot.model.respondWith("No idea.");
  await bot.ask("Where is my refund?");
  await bot.command("staff");
  await bot.idle();
  const { id = "" } = bot.pings()[0] ?? {};
  const others = Array.from({ length: 1500 }, (_, n) => ({ id: `other${n}`, text: "🙋 (abcdefghjk)" }));
  expect([...(await bot.bot.hooks.origins(GENERAL, [...others, { id }])).keys()]).toEqual([id]);
});
