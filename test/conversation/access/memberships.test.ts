import { expect, test } from "vitest";
import { direct, MEI, restart, startBot } from "../../support/bot.js";
import { filesHold } from "../../support/database-faults.js";
import { scratchFolder } from "../../support/folder.js";

test("where a platform cannot say who its members are, a command shows it until /forget", async () => {
  const settings = { DATA_DIR: scratchFolder(), ALLOWED_GUILDS: "test:100", ALLOW_DMS: undefined };
  const first = await startBot({ settings });
  await first.command("help");
  expect(await first.bot.access.of(direct(MEI), MEI)).toBe("allowed");
  expect(filesHold(first, "last-server")).toBe(true);

  await first.command("forget");
  expect(filesHold(first, "last-server")).toBe(false);
  const second = await restart(first, { settings });
  expect(await second.bot.access.of(direct(MEI), MEI)).toBe("members_only");
});
