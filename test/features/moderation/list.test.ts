import { expect, it } from "vitest";
import { HOUR } from "../../../src/base/time/clock.js";
import { BOB, channel, MANAGER, startBot } from "../../support/bot.js";
import { MemoryPlatform } from "../../support/memory-platform.js";

it("lists this server's blocks that are in force, privately and in pages, with the names that are not erased", async () => {
  let time = Date.now();
  const platform = Object.assign(new MemoryPlatform(), { isModerator: async () => false });
  const bot = await startBot({ platform, now: () => time });
  const block = (id: string, name: string, more: Record<string, string> = {}, place = channel("10")) => {
    time += 1;
    return bot.command("block", { member: id, ...more }, { may: MANAGER, named: { id, name }, place });
  };
  const list = (page = "1") => bot.command("blocks", { page }, { may: MANAGER });
  expect((await list()).text).toContain("Nobody");

  await block(BOB.id, "*Bob*", { reason: "[spam](https://x.example)" });
  await block("3", "Ended", { duration: "30m" });
  await block("4", "Elsewhere", {}, channel("20", "200"));
  for (let id = 10; id < 16; id++)
    await block(`${id}`, "名".repeat(80), { duration: "2h", reason: "_".repeat(500) });
  time += HOUR;

  const first = await list();
  expect(first).toMatchObject({ private: true, replaces: true, buttons: [{ options: { page: "2" } }] });
  expect([first.messages.length, first.text.match(/^- /gm)?.length]).toEqual([1, 6]);
  expect((await list("9")).text).toBe(
    "🚫 **Blocked in this server: 7**\n- **\\*Bob\\*** `2` · until unblocked · by Mei · \\[spam\\](https://x.example)\n\nPage 2 of 2",
  );
  await bot.command("forget", {}, { member: BOB });
  expect((await list("2")).text).toContain("\n- `2` · until unblocked");
  expect((await bot.command("blocks")).text).toContain("Only");
});
