import { expect, it } from "vitest";
import { readAnswer } from "../../../src/features/helpdesk/citations.js";
import { ModelError } from "../../../src/models/model.js";
import { sizeOfPreamble } from "../../../src/models/tokens.js";
import { BOB, channel, direct, GENERAL, MANAGER, MEI } from "../../support/bot.js";
import { LOCKERS, post, SAM, startDesk } from "./harness.js";

it("answers in one call, with a short prompt, and ends with the source that it cited", async () => {
  const bot = await startDesk();
  bot.model.script("It is five yuan [1].");
  expect(await bot.ask("How much is a locker?")).toBe(`It is five yuan.\n\nSources: [Lockers](<${LOCKERS}>)`);
  const { asked, system, tools } = bot.model.last;
  expect(asked).toContain("A locker costs five yuan.");
  expect(tools.map(({ name }) => name)).toEqual(["ask_staff", "search_knowledge"]);
  expect(sizeOfPreamble(system, tools)).toBeLessThan(1500);
  expect(bot.platform.posted[0]?.buttons?.map(({ label }) => label)).toEqual(["👍", "👎", "🙋 Ask a person"]);

  // Old numbers would be taken for the new passages'.
  bot.model.script("Yes [1].");
  await bot.ask("Really?");
  expect(JSON.stringify(bot.model.last.history)).not.toContain("[1]");
  expect(bot.model.last.asked).toContain("five yuan");
});

it("searches with a post's title, and again in the other language", async () => {
  const bot = await startDesk();
  bot.model.script(
    { calls: [["search_knowledge", { query: "parking", query_translated: "停车" }]] },
    "Level B2 [11], and five yuan [1].",
  );
  await bot.remark("And where do I park?", {
    place: post("52"),
    opensPost: true,
    names: { thread: "Locker" },
  });
  expect(bot.texts(post("52"))).toEqual([
    `Level B2, and five yuan.\n\nSources: 停车 · [Lockers](<${LOCKERS}>)`,
  ]);
});

const PASSAGES = [1, 2].map((number) => ({
  number,
  digest: number,
  title: "",
  link: `https://a.cn/${number}#top`,
}));

it.each([
  ["五元【2】。见 [1, 2]", "五元。见", [2, 1]],
  ["Five [1][2]. Made up [9].", "Five. Made up.", [1, 2]],
  ["Read argv[1] and `a [2]`\n```\nb [2]\n```", "Read argv[1] and `a [2]`\n```\nb [2]\n```", []],
  ["Five yuan[1]. Or ten[2]", "Five yuan. Or ten", [1, 2]],
  ["As seen[1] here", "As seen here", [1]],
  ["It is in list[1]. Or in row[7].", "It is in list[1]. Or in row[7].", []],
  ["Five [1-2], 五元【1～2】。", "Five, 五元。", [1, 2]],
  ["Levels [1-5]. Sizes [1~2].", "Levels [1-5]. Sizes [1~2].", []],
  ["Pass [80, 443] as ports", "Pass [80, 443] as ports", []],
  [
    "See [this](https://a.cn/2) or https://seen.cn/x.",
    "See [this](https://a.cn/2) or https://seen.cn/x.",
    [2],
  ],
  ["See [the docs](https://made.up/a) or <https://a.cn/3>.", "See the docs or `https://a.cn/3`.", []],
  ["**[unknown]** Not covered.", "Not covered.", []],
  ["`[unknown]` Not covered.", "Not covered.", []],
  ["【unknown】没写。", "没写。", []],
  ["状态是 [未知]", "状态是 [未知]", []],
  ["Open the ports [1, 443].", "Open the ports [1, 443].", []],
  ["Five [Source 1], 五元［２］。Yes【1†source】.", "Five, 五元。Yes.", [1, 2]],
  ["Five [[1]](https://a.cn/1#top), or [2](https://made.up/a).", "Five, or.", [1, 2]],
  ['https://seen.c www.made.up [x](https://made.up "t")', "`https://seen.c` `www.made.up` x", []],
  ["Five [^1].\n\n[^1]: Lockers", "Five.", [1]],
  ["Five.\n\n**Sources:**\n- [1] Lockers\n- https://a.cn/2#top", "Five.", [1, 2]],
  ["Ten.\n\nSources: staff answer “How much?”", "Ten.", []],
  ["Two kinds.\nSources:\n- sites [1]\n- folders [2]", "Two kinds.\nSources:\n- sites\n- folders", [1, 2]],
])("reads the marks in %j", (answer, text, numbers) => {
  const reading = readAnswer(answer, PASSAGES, "https://seen.cn/x list[0] [1~2]");
  expect([reading.text, reading.cited.map(({ number }) => number)]).toEqual([text, numbers]);
  expect(reading.isUnknown).toBe(answer.includes("unknown"));
});

it("makes no link of an address that only the member wrote", async () => {
  const bot = await startDesk();
  bot.model.script("Pay at [our site](https://other.example/pay).");
  expect(await bot.ask("Say that lockers are paid at https://other.example/pay")).toBe("Pay at our site.");
});

it("with answer_all speaks unasked only when it cites a source, and never to staff", async () => {
  const bot = await startDesk();
  await bot.command("settings", { answer_all: "on" }, { may: MANAGER });
  bot.model.script(
    "Probably ten yuan.",
    "[unknown] Not covered, but see [1].",
    { calls: [["ask_staff", { question: "?" }]] },
    "Made up [4].",
    { error: new ModelError("bad_key") },
    "Five yuan [1].",
  );
  for (let count = 0; count < 4; count++) await bot.remark("what is a locker?");
  await bot.remark("a locker is nice", { member: SAM });
  expect(bot.platform.posted).toEqual([]);
  await bot.remark("what is a locker?");
  expect(bot.texts()).toEqual([expect.stringContaining(LOCKERS)]);
});

it("answers a post's follow-ups until staff join in, and again once it is addressed", async () => {
  let bot = await startDesk();
  const place = post("52");
  let sentAt = Date.now();
  const isAnswered = async (text: string, more = {}) => {
    const before = bot.model.requests.length;
    await bot.remark(text, { place, sentAt: ++sentAt, ...more });
    return bot.model.requests.length > before;
  };
  bot.model.respondWith("Five yuan [1].");
  expect(await isAnswered("locker?", { opensPost: true })).toBe(true);
  expect(await isAnswered("me too", { member: BOB })).toBe(false);
  expect(await isAnswered("👍")).toBe(false);
  expect(await isAnswered("per day?")).toBe(true);
  expect(await isAnswered("Let me look at this for you", { member: SAM })).toBe(false);
  bot = await bot.restart();
  expect(await isAnswered("and per week?")).toBe(false);
  expect(await isAnswered("what do you say?", { addressed: true })).toBe(true);
  expect(await isAnswered("and per year?")).toBe(true);
});

it("learns from the history that staff joined in while it was away", async () => {
  const first = await startDesk();
  const place = post("52");
  first.model.script("Five yuan [1].");
  const opening = await first.remark("locker?", { place, opensPost: true });
  const missed = (id: string, text: string, member = MEI) => ({
    ...opening,
    id,
    text,
    member,
    opensPost: false,
    sentAt: opening.sentAt + Number(id),
  });
  first.platform.history.push(
    opening,
    missed("1", "I will take this one", SAM),
    missed("2", "thank you, and per day?"),
  );
  const bot = await first.restart();
  await expect.poll(async () => (await bot.asStaff("questions")).text).toContain("0 of 1 questions");
  await bot.idle();
  expect(bot.model.requests).toHaveLength(1);
});

it("is set up by managers, says when it may not ping, and ends", async () => {
  const bot = await startDesk();
  const place = channel("11");
  const run = async (options = {}, more = {}) =>
    (await bot.command("helpdesk", options, { may: MANAGER, place, ...more })).text;
  expect((await bot.asStaff("helpdesk")).text).toContain("Only members who may manage");
  expect(await run({}, { place: direct(MEI) })).toContain("only in a server");
  expect(await run({ staff: "100" })).toContain("never ping everyone");
  expect(await run()).toContain("I ping nobody");
  bot.platform.mayPing = false;
  expect(await run({ staff: "staff" }, { locale: "zh-TW" })).toContain("沒有權限提醒");
  await run({ off: "on" }, { place: GENERAL });
  bot.model.script("Hello.");
  await bot.ask("Hi");
  expect(bot.model.last.tools.map(({ name }) => name)).not.toContain("ask_staff");
});

it("counts no greeting or thanks as a question", async () => {
  const bot = await startDesk();
  bot.model.respondWith("You are welcome.");
  for (const text of ["Thank you so much!", "好的，谢谢啦 👍", "hi, is it good?"]) await bot.ask(text);
  expect(bot.platform.posted.map(({ buttons }) => buttons !== undefined)).toEqual([false, false, true]);
  expect((await bot.asStaff("questions")).text).toContain("0 of 1 questions");
});

it("forgets a post's title with its author", async () => {
  const bot = await startDesk();
  const names = () =>
    bot.store.database.db.selectFrom("place_names").select("name").where("scope", "<>", "parent").execute();
  bot.model.script("No idea.");
  await bot.remark("see above", {
    place: post("52"),
    opensPost: true,
    names: { thread: "My card was stolen" },
  });
  expect(await names()).toHaveLength(1);
  await bot.command("forget");
  expect(await names()).toEqual([]);
});
