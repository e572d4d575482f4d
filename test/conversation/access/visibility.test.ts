import { expect, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../../src/agent/tool.js";
import { HISTORY } from "../../../src/features/history/texts.js";
import { RESET } from "../../../src/features/reset/texts.js";
import { ModelError } from "../../../src/models/model.js";
import { DeliveryError } from "../../../src/platforms/platform.js";
import { BOB, channel, direct, GENERAL, MANAGER, MEI, restart, startBot } from "../../support/bot.js";
import { gate } from "../../support/scripted-model.js";

const STAFF = { id: "3", name: "Mod", roles: ["5"] };
const staffFile = defineTool({
  name: "staff_file",
  description: "Reads it.",
  input: z.object({}),
  isOpenTo: ({ roles }) => roles.includes("5"),
  run: () => "Bob earns 4711",
});

test("what a restricted tool returned is shown to the model only for those who may use it", async () => {
  const bot = await startBot({ tools: [staffFile] });
  await bot.command("trace", { mode: "full" }, { may: MANAGER });
  bot.model.script({ calls: [["calculate", { expression: "6*7" }]] }, "Forty-two.");
  await bot.ask("six times seven?");
  bot.model.script({ calls: [["staff_file"]] }, "It is in order.");
  expect(await bot.ask("check the file", { member: STAFF })).toMatch(/staff_file.*not shown/);
  bot.model.script({ calls: [["calculate", { expression: "4711*12" }]] }, "The year is in order too.");
  await bot.command("trace", { mode: "off" }, { may: MANAGER });
  await bot.ask("and the year?", { member: STAFF });

  bot.model.respondWith("OK");
  await bot.ask("what did the file say?");
  expect(JSON.stringify(bot.model.last)).not.toMatch(/4711|56532/);
  expect(bot.model.last.allText).toMatch(/42.*It is in order.*The year is in order too/s);
  await bot.ask("again?", { member: STAFF });
  expect(bot.model.last.allText).toContain("Bob earns 4711");

  // A task, a member who has lost the role, and a tool that is gone.
  bot.model.script({ error: new ModelError("no_credit") });
  await bot.command("task", { goal: "find out" });
  await bot.settled();
  expect(JSON.stringify(bot.model.last)).not.toContain("4711");
  await bot.ask("and now?", { member: { ...STAFF, roles: [] } });
  expect(JSON.stringify(bot.model.last)).not.toContain("4711");
  await (await restart(bot)).ask("and now?");
  expect(bot.model.last.allText).not.toContain("Bob earns");
});

test("a restricted result is not posted in place of a missing answer, except in a direct chat", async () => {
  const bot = await startBot({ tools: [staffFile] });
  bot.model.respondWith(({ results }) =>
    results[0] ? { error: new ModelError("no_credit") } : { calls: [["staff_file"]] },
  );
  expect(await bot.ask("check", { member: STAFF })).not.toContain("4711");
  expect(await bot.ask("check", { member: STAFF, place: direct(STAFF) })).toContain("4711");
});

test("a member who may not read the history gets none of it, by any way", async () => {
  const bot = await startBot();
  bot.platform.hears = true;
  bot.platform.sights.set("10 2", "live");
  bot.model.respondWith("OK");
  await bot.ask("my salary is 4711");
  await bot.say("mine is 4712", { addressed: false });
  await bot.ask("I am Bob", { member: BOB });
  await bot.store.memories.update("test:10", { summary: { text: "Mei earned 4713", first: 0, last: 0 } });

  bot.model.script({ calls: [["search_history", { query: "salary" }], ["read_recent_messages"]] });
  await bot.ask("what did Mei say?", { member: BOB });
  expect(bot.model.last.results.map(({ content }) => content)).toEqual(
    Array(2).fill(expect.stringContaining("may not read")),
  );
  expect(bot.model.last.allText).toContain("I am Bob");
  expect(bot.model.last.allText).not.toContain("471");
  for (const options of [{}, { export: "markdown" }] as Record<string, string>[])
    expect(await bot.command("history", options, { member: BOB })).toMatchObject({
      text: HISTORY.en.closed,
      file: undefined,
    });
  await bot.ask("and I?");
  expect(bot.model.last.allText).toMatch(/4713.*4711.*I am Bob/s);
});

test("an answer goes to a direct chat only while its member can see the channel", async () => {
  const bot = await startBot();
  const hold = gate();
  bot.model.respondWith({ text: "Secret.", hold });
  bot.platform.beforeWrite = ({ server }) => server && Promise.reject(new DeliveryError("unreachable"));
  await bot.say("hi");
  await bot.say("hi", { member: BOB, place: channel("11") });
  bot.platform.sights.set("10 1", "none");
  hold.open();
  await Promise.all([bot.settled(), bot.settled(channel("11"))]);
  expect([bot.texts(direct(MEI)), bot.texts(direct(BOB)).at(-1)]).toEqual([[], "Secret."]);
});

test("/reset hides others' words only for a moderator", async () => {
  const bot = await startBot();
  Object.assign(bot.platform, { hears: true, recentMessages: undefined });
  bot.model.respondWith(({ results }) => results[0]?.content ?? { calls: [["read_recent_messages"]] });
  await bot.say("Mei's remark", { addressed: false });
  await bot.say("Bob's remark", { addressed: false, member: BOB });
  expect(await bot.command("reset", {}, { member: STAFF })).toMatchObject({
    text: RESET.en.nothingOwn,
    private: true,
  });
  expect(await bot.ask("sum up", { member: BOB })).toMatch(/Bob's remark.*Mei's remark/s);
  expect((await bot.command("reset", {}, { member: BOB })).text).toBe(RESET.en.ownDone);
  const summary = await bot.ask("sum up", { member: STAFF });
  expect([summary.includes("Mei's remark"), bot.model.last.allText.includes("Bob")]).toEqual([true, false]);
  await bot.command("reset", {}, { may: MANAGER });
  expect(await bot.ask("sum up")).not.toContain("remark");
});

test("a member's /trace is their own, private, and ends with /forget or a manager's word", async () => {
  const bot = await startBot();
  bot.model.respondWith("OK");
  const thread = { ...channel("11"), parents: ["10"] };
  const isTraced = async (member = MEI, place = GENERAL) =>
    (await bot.ask("hi", { member, place })).includes("🔎");
  expect(await bot.command("trace", { mode: "full" })).toMatchObject({ private: true, isQuiet: true });
  expect([
    await isTraced(),
    await isTraced(MEI, thread),
    await isTraced(BOB),
    await isTraced(MEI, channel("12")),
  ]).toEqual([true, true, false, false]);

  expect(await bot.command("trace", {}, { member: STAFF, may: MANAGER })).toMatchObject({ private: false });
  expect((await bot.command("trace", { mode: "off" }, { member: BOB })).text).toMatch(
    /\*\*off\*\*\.\s+A moderator has set/,
  );
  expect(await isTraced(BOB)).toBe(true);
  await bot.command("trace", { mode: "off", who: "moderators" }, { member: STAFF, may: MANAGER });
  expect(await isTraced()).toBe(false);
  await bot.command("trace", { who: "everyone" }, { member: STAFF, may: MANAGER });
  expect(await isTraced()).toBe(true);
  expect((await bot.command("forget")).text).toContain("what I said to them, which can repeat your words");
  expect(await isTraced()).toBe(false);
});

test.each([
  ["every 5 minutes", false],
  ["every 23 hours", false],
  ["0 9,21 * * 1", false],
  ["every 24 hours", true],
  ["0 9 * * *", true],
  ["weekdays", true],
])("a member may set %s in a shared channel: %s", async (repeat, isAllowed) => {
  const bot = await startBot();
  Object.assign(bot.platform, { isModerator: async (_: unknown, id: string) => id === STAFF.id });
  const call = ["set_reminder", { reminder_text: "tea", remind_at_iso: "2050-01-03T09:00", repeat }] as [
    string,
    object,
  ];
  bot.model.respondWith(({ results }) => results[0]?.content ?? { calls: [call] });
  expect(await bot.ask("remind me")).toMatch(isAllowed ? /Reminder set/ : /^Not set.*direct chat/);
  expect(await bot.ask("remind me", { place: direct(MEI) })).toContain("Reminder set");
  expect(await bot.ask("remind me", { member: STAFF })).toContain("Reminder set");
});
