import { expect, it } from "vitest";
import { channel, GENERAL } from "../../support/bot.js";
import type { Line } from "../../support/scripted-model.js";
import { SAM, startDesk } from "./harness.js";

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
