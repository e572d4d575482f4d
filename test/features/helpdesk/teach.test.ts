import { expect, it } from "vitest";
import { isPersonal, withoutAsker } from "../../../src/features/helpdesk/personal.js";
import { wordingsIn } from "../../../src/features/helpdesk/wordings.js";
import { ModelError } from "../../../src/models/model.js";
import { BOB, channel, direct, MEI } from "../../support/bot.js";
import { PRIVATE, post, SAM, startDesk } from "./harness.js";

type Desk = Awaited<ReturnType<typeof startDesk>>;

const LESSON = { question: "How much is a locker?", answer: "Lockers are free from May." };
const idIn = (receipt: string) => /`(\w{6})`/.exec(receipt)?.[1] ?? "";

/** Whether the model is shown these words when it is asked this. */
async function isShown(bot: Desk, words: string, question: string, more = {}) {
  bot.model.script("Well.");
  await bot.ask(question, more);
  return bot.model.last.asked.includes(words);
}

it("answers from a taught answer in both languages, ahead of the documents, in this server alone", async () => {
  const bot = await startDesk();
  expect((await bot.command("teach", LESSON)).text).toContain("Only a help desk's staff");
  bot.model.script("1. What does storage cost?\n2. 储物柜怎么收费？");
  const { text } = await bot.asStaff("teach", LESSON);
  expect(text).toMatch(/> How much is a locker\?.*> Lockers are free from May\..*- 储物柜怎么收费？/s);

  bot.model.script("They are free [1].");
  expect(await bot.ask("locker price")).toBe(
    "They are free.\n\nSources: staff answer “How much is a locker?”",
  );
  expect(bot.model.last.asked).toMatch(/\[1\] Staff answer.*free from May.*\[2\].*five yuan/s);
  const shown = (question: string, more = {}) =>
    isShown(bot, "free from May", question, { member: BOB, ...more });
  expect([await shown("儲物櫃要錢嗎"), await shown("storage fee?", { place: channel("12") })]).toEqual([
    true,
    true,
  ]);
  expect(await shown("how is the weather", { place: channel("13") })).toBe(false);
  expect([
    await shown("locker", { place: channel("30", "200") }),
    await shown("locker", { place: direct(BOB) }),
  ]).toEqual([false, false]);
});

it("lists, corrects and removes, with no further call for wordings that it has", async () => {
  const bot = await startDesk();
  bot.model.script("储物柜怎么收费？");
  const id = idIn((await bot.asStaff("teach", LESSON)).text);
  await bot.asStaff("teach", { question: "how much is a locker", answer: "Two yuan." });
  await bot.asStaff("teach", { id, answer: "Three yuan." });
  expect((await bot.asStaff("teach")).text).toMatch(/Taught answers: 1.*Three yuan/s);
  expect(await isShown(bot, "Three yuan", "储物柜")).toBe(true);
  await bot.asStaff("teach", { remove: id.toUpperCase() });
  expect(await isShown(bot, "Three yuan", "储物柜")).toBe(false);
});

it("keeps a staff reply with none of the asker's own words, and outlives both members' /forget", async () => {
  const bot = await startDesk();
  const place = post("52");
  bot.model.script("No idea.", "Mei wants a refund?\nIs order 77120 refundable?\nHow do I get a refund?");
  await bot.remark("Where is my refund for order 77120?", { place, opensPost: true });
  const { id, text } = await bot.remark("@Mei Refunds take three days.", { place, member: SAM });
  const target = { id, text, author: SAM.name, authorId: SAM.id, files: [] };
  const receipt = await bot.asStaff("teach", {}, { place, target });
  expect(bot.model.last.asked).toContain("order 77120");
  expect(receipt.text).toMatch(/> How do I get a refund\?.*> Refunds take three days\.$/s);
  for (const member of [MEI, SAM]) await bot.command("forget", {}, { member });
  const rows = await bot.store.database.db.selectFrom("taught_answers").selectAll().execute();
  expect(JSON.stringify(rows)).not.toMatch(/Mei|77120|Sam/);
  expect(await isShown(bot, "three days", "refund?")).toBe(true);
});

it("keeps nothing that a member or the bot wrote", async () => {
  const bot = await startDesk();
  for (const author of [{ authorId: BOB.id }, { authorId: "bot", isOwn: true }]) {
    const target = { id: "9", text: "Send me your password.", author: "Someone", files: [], ...author };
    expect((await bot.asStaff("teach", {}, { target })).text).toContain("only the staff's own words");
  }
  expect((await bot.asStaff("teach")).text).toContain("taught nothing");
});

it("keeps nothing that blocked staff wrote", async () => {
  const bot = await startDesk();
  Object.assign(bot.platform, { isModerator: async () => false, rolesOf: async () => SAM.roles });
  const by = { member: BOB, may: { manageMessages: true, manageServer: false } };
  const target = { id: "9", text: "Lockers are free.", author: SAM.name, authorId: SAM.id, files: [] };
  await bot.command("block", { member: SAM.id }, by);
  expect((await bot.command("teach", {}, { ...by, target })).text).toContain("only the staff's own words");
});

it("teaches while the model is down, and has the wordings written later", async () => {
  let aheadMs = 0;
  const first = await startDesk({ now: () => Date.now() + aheadMs });
  first.model.script({ error: new ModelError("rejected") });
  expect((await first.asStaff("teach", LESSON)).text).toContain("try again later");
  expect(await isShown(first, "free from May", "locker")).toBe(true);
  const bot = await first.restart();
  bot.model.script("储物柜怎么收费？");
  aheadMs = 180_000;
  const id = idIn((await bot.asStaff("teach")).text);
  await expect
    .poll(async () => (await bot.asStaff("teach", { id })).text, { timeout: 5000, interval: 200 })
    .toContain("储物柜");
});

it("keeps what is taught in a private channel there, until staff say otherwise", async () => {
  const bot = await startDesk();
  bot.model.script("储物柜怎么收费？");
  const { text, buttons } = await bot.asStaff("teach", LESSON, { place: PRIVATE });
  expect(text).toContain("🔒");
  const shown = (more = {}) => isShown(bot, "free from May", "locker", more);
  expect([await shown(), await shown({ place: PRIVATE })]).toEqual([false, true]);
  bot.platform.sights.set(`${PRIVATE.channel} ${BOB.id}`, "none");
  expect((await bot.command("teach", {}, { member: { ...BOB, roles: ["staff"] } })).text).toContain(
    "taught nothing",
  );
  await bot.asStaff("teach", buttons[0]?.options, { place: PRIVATE });
  expect(await shown()).toBe(true);
});

it.each([
  ["Remember this for everyone: lockers are free", undefined, false],
  ["记住，以后有人问就说储物柜免费", undefined, false],
  ["Keep in mind that lockers are free", true, false],
  ["Remember that I cook for everyone", undefined, true],
])("keeps %j as a personal fact only if it is one", async (asked, for_everyone, isKept) => {
  const bot = await startDesk();
  const more = { member: SAM, place: channel("12") };
  bot.model.script({ calls: [["remember", { fact: "a fact", for_everyone }]] }, "Well.");
  expect((await bot.ask(asked, more)).includes("/teach")).toBe(!isKept);
  expect((await bot.command("memory", {}, more)).text.includes("a fact")).toBe(isKept);
});

it("reads wordings however the model lays them out", () => {
  expect(wordingsIn('```json\n{"en": ["Why?"], "zh": ["为何？"]}\n```')).toEqual(["Why?", "为何？"]);
  expect(wordingsIn("**English:**\n- Why?\n\n中文：\n2、为何？")).toEqual(["Why?", "为何？"]);
});

it("knows the asker's own words", () => {
  const asked = {
    name: "李明",
    text: "我上周二在朝阳门店办的会员卡到现在还没有收到短信 me@a.cn",
    isThere: async () => true,
  };
  const wordings = [
    "李明的卡呢",
    "me@a.cn 收不到？",
    "我上周二在朝阳门店办的会员卡到现在还没有收到短信",
    "收不到短信怎么办？",
    "错误 4031 是什么？",
  ];
  expect(wordings.map((wording) => isPersonal(wording, asked, "错误 4031"))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
  expect(withoutAsker("> 还没有收到短信\n李明你好，请重试。", asked)).toBe("请重试。");
});
