import { expect, test } from "vitest";
import { withoutSpoilers } from "../../../src/base/text/marks.js";
import { startBot } from "../../support/bot.js";
import { translated } from "../../support/translator.js";
import { mirrored } from "./harness.js";

test.for(["It was ||the butler||", "Come on ~~Friday~~ Saturday"])(
  "the original crosses when a translation loses a mark: %s",
  async (text) => {
    const bot = await mirrored();
    await bot.cross(text);
    bot.model.script(({ asked }) => translated(asked).replace(/[|~]/g, ""));
    await bot.cross(text);
    expect(bot.bodies()).toEqual([`«${text}»`, `${text}\n_（未翻译）_`]);
  },
);

test("a link that the model drops from a spoiler comes back hidden", async () => {
  const bot = await mirrored();
  bot.model.script(({ asked }) => translated(asked).replace("⟦1⟧", "x"));
  await bot.cross("The end is at ||https://example.org/butler||");
  expect(bot.bodies()).toEqual(["«The end is at ||x||»\n||https://example.org/butler||"]);
});

test("a message that is cut at the limit shows nothing of a spoiler across the cut", async () => {
  const bot = await mirrored();
  await bot.cross(`好 ||${"管家".repeat(4500)}||`);
  expect(bot.bodies()).toEqual(["好 …"]);
});

test("/translate hides all of a translation that has lost a spoiler", async () => {
  const bot = await startBot();
  bot.model.script("凶手是管家");
  const target = { author: "Bob", text: "It was ||the butler||", files: [] };
  expect(withoutSpoilers((await bot.command("translate", {}, { target })).text)).toBe("▒▒▒");
});

test("no part of an address reaches the translator", async () => {
  const bot = await mirrored();
  const text =
    "See the wall at https://zh.wikipedia.org/wiki/长城, (https://x.org/Clue_(film)) and https://x.org好吗";
  await bot.cross(text);
  expect(bot.model.last.asked).toContain("See the wall at ⟦1⟧, (⟦2⟧) and ⟦3⟧好吗");
  expect(bot.bodies()).toEqual([`«${text}»`]);
});
