import { expect, test } from "vitest";
import { fixture } from "../store/fixture.js";
import { setStage } from "../support/stage.js";

test("the first start after an upgrade names the defaults that changed, even if another command came first", async () => {
  const { spawn, start } = await setStage();
  const settings = { DATA_DIR: fixture("format-1").unpack().DATA_DIR, ALLOW_DMS: "off" };
  const other = spawn(["chat"], settings, "");
  await other.exited;
  expect(other.output.stderr).toContain("about to be upgraded");

  const first = await start(settings);
  await first.printed("CHANGELOG.md");
  expect(first.output.stdout).toMatch(/RECENT_MESSAGES=off.*\/access/s);
  expect(first.output.stdout).not.toMatch(/ALLOW_DMS|kimi/);
  await first.kill();

  expect((await start(settings)).output.stdout).not.toContain("CHANGELOG.md");
});

test("from the second release, only what has changed since is named, in the operator's language", async () => {
  const { start } = await setStage();
  const bot = await start({ DATA_DIR: fixture("format-2").unpack().DATA_DIR, BOT_LANGUAGE: "zh-CN" });
  await bot.printed("CHANGELOG.md");
  expect(bot.output.stdout).toMatch(/已升级.*ALLOW_DMS=on/s);
  expect(bot.output.stdout).not.toContain("RECENT_MESSAGES");
});
