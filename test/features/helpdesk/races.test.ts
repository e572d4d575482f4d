import { expect, it } from "vitest";
import { SAM, startDesk } from "./harness.js";

const LESSON = { question: "How much is a locker?", answer: "Lockers are free from May." };

it("does not count the wordings of a lesson against its teacher's rate", async () => {
  const bot = await startDesk({ settings: { USER_MESSAGES_PER_MINUTE: "1" } });
  bot.model.script("储物柜怎么收费？", "Nothing.");
  await bot.asStaff("teach", LESSON);
  expect(await bot.ask("locker price", { member: SAM })).toBe("Nothing.");
});
