import { expect, it } from "vitest";
import { startBot } from "../support/bot.js";
import * as discordHarness from "./discord/harness.js";
import * as telegramHarness from "./telegram/harness.js";

const [GUILD, DIRECT] = [0, 1];
const [MANAGE_SERVER, MANAGE_MESSAGES] = ["32", "8192"];

it("Discord is told who may see each command, and where", async () => {
  const { platform, host, discord } = await discordHarness.adapter(await discordHarness.server());
  await platform.start({ ...host, commands: (await startBot()).commands });
  await expect.poll(() => discord.commands().length).toBeGreaterThan(0);
  const shown = (name: string) => {
    const command = discord.commands().find((one) => one.name === name);
    return [command?.default_member_permissions, command?.contexts];
  };
  for (const name of ["help", "reset", "settings", "model"])
    expect(shown(name)).toEqual([null, [GUILD, DIRECT]]);
  for (const name of ["staff", "teach", "Teach", "questions"]) expect(shown(name)).toEqual([null, [GUILD]]);
  for (const name of ["block", "unblock"]) expect(shown(name)).toEqual([MANAGE_MESSAGES, [GUILD]]);
  for (const name of ["knowledge", "helpdesk", "server"])
    expect(shown(name)).toEqual([MANAGE_SERVER, [GUILD]]);
  expect(shown("access")).toEqual([MANAGE_SERVER, [GUILD, DIRECT]]);
});

it.each(["", " zh"])(
  "Telegram has a menu%s each for direct chats, groups and their administrators",
  async (zh) => {
    const telegram = await telegramHarness.server();
    const { platform, host } = telegramHarness.adapter(telegram);
    await platform.start({ ...host, commands: (await startBot()).commands });
    await telegram.waitFor(() => telegram.menus.size === 6);
    const some = ["access", "block", "help", "knowledge", "staff", "teach"];
    const menu = (scope: string) =>
      some.filter((name) =>
        telegram.menus.get(`${scope}${zh}`.trim())?.some(({ command }) => command === name),
      );
    expect(menu("")).toEqual(["access", "help"]);
    expect(menu("all_group_chats")).toEqual(["help", "staff"]);
    expect(menu("all_chat_administrators")).toEqual(some);
  },
);
