import { expect, onTestFinished } from "vitest";
import { createLogger } from "../../../src/base/log.js";
import type { Place } from "../../../src/base/place.js";
import { Digests } from "../../../src/features/digest/table.js";
import { createDiscordPlatform } from "../../../src/platforms/discord/platform.js";
import type { Incoming } from "../../../src/platforms/message.js";
import { type BotOptions, GENERAL, MANAGER, startBot, type TestBot } from "../../support/bot.js";
import { startDiscordServer } from "../../support/discord/server.js";
import { MemoryPlatform } from "../../support/memory-platform.js";
import type { Seen } from "../../support/scripted-model.js";

export const SOON = { interval: 5, timeout: 20_000 };

/** Repeats every word that ends in a digit, so that a test can follow it, and cites the first message. */
export function echo({ asked, system }: Seen) {
  const words = new Set(asked.match(/\b[a-z]+\d\b/g));
  return `- ${system.includes("Write in English") ? "About" : "关于"} ${[...words].join(" ")} [1]`;
}

export async function finished({ store, bot }: TestBot) {
  const isBusy = async () =>
    (await store.of(Digests).inShare(bot.share)).some(({ run, nextAt }) => run || nextAt <= bot.now());
  await expect.poll(isBusy, SOON).toBe(false);
}

/** Like Telegram, it hears a group and keeps no history. */
export function groupPlatform() {
  const linkToMessage = ({ channel }: Place, id: string) => `https://chat.example/${channel}/${id}`;
  return Object.assign(new MemoryPlatform(), {
    hears: true,
    isModerator: async () => false,
    recentMessages: undefined,
    linkToMessage,
  }) as MemoryPlatform;
}

/** A bot on a Friday at 08:00 in Shanghai. */
export async function startInGroup(
  options: BotOptions = {},
  clock = { now: Date.parse("2030-03-15T00:00:00Z") },
) {
  const settings = { TIMEZONE: "Asia/Shanghai", ...options.settings };
  const bot = await startBot({ platform: groupPlatform(), now: () => clock.now, ...options, settings });
  bot.model.respondWith(echo);
  return {
    ...bot,
    clock,
    digest: async (given: Record<string, string> = {}, place = GENERAL) =>
      (await bot.command("digest", given, { may: MANAGER, place })).text,
    remark(text: string, more: Partial<Incoming> = {}) {
      clock.now += 10;
      return bot.say(text, { addressed: false, ...more });
    },
    posts: () => bot.platform.posted.filter(({ key }) => key.startsWith("digest:")).map(({ text }) => text),
  };
}

/** The whole bot in this process, with the real adapter and Discord's stand-in. */
export async function startOnDiscord(options: BotOptions = {}) {
  const discord = await startDiscordServer({ messageContent: true, rateLimits: false });
  onTestFinished(async () => {
    await discord.close();
    expect(discord.violations).toEqual([]);
  });
  const context = { network: { fetch }, log: createLogger("silent"), announce() {} };
  const platform = createDiscordPlatform({ token: discord.token, apiUrl: discord.url, ...context });
  const bot = await startBot({ ...options, platform: platform as MemoryPlatform });
  bot.model.respondWith(echo);
  return {
    bot,
    discord,
    digest: async (given: Record<string, string>, channel = discord.channel) =>
      (await discord.command("digest", given, { user: discord.owner, channel })).text,
    posts: () =>
      discord
        .botMessages()
        .filter(({ interactionId }) => !interactionId)
        .map(({ content }) => content),
  };
}
