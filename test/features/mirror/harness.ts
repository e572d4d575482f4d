import { expect } from "vitest";
import type { Place } from "../../../src/base/place.js";
import type { Incoming } from "../../../src/platforms/message.js";
import { type BotOptions, channel, GENERAL, MANAGER, startBot, type TestBot } from "../../support/bot.js";
import { gate } from "../../support/scripted-model.js";
import { translated } from "../../support/translator.js";

export const CHINESE = channel("20", "200");
export const THIRD = channel("40", "400");
export const soon = <T>(look: () => T) => expect.poll(look, { interval: 5, timeout: 8_000 });

export async function offer(bot: TestBot, place = GENERAL) {
  const { text } = await bot.command("mirror", { language: "en" }, { may: MANAGER, place });
  return /code:(\w+)/.exec(text)?.[1] ?? "";
}

export async function invite(bot: ReturnType<typeof around>, place: Place, language: string, host = GENERAL) {
  const code = await offer(bot, host);
  await bot.command("mirror", { code, language }, { may: MANAGER, place });
  await bot.idle();
}

export function around(bot: TestBot) {
  const rows = () => bot.store.database.db.selectFrom("crossings").selectAll().execute();
  const idle = () => soon(async () => (await rows()).filter(({ state }) => state !== "done")).toEqual([]);
  const shown = (place = CHINESE) =>
    bot.platform.posted.filter((one) => one.channel === place.channel && !one.isDeleted).slice(1);
  const chat = (text: string, more: Partial<Incoming> = {}) => bot.say(text, { addressed: false, ...more });
  return {
    ...bot,
    rows,
    idle,
    shown,
    chat,
    /** Without the line that names the author. */
    bodies: (place = CHINESE) => shown(place).map(({ text }) => text.replace(/^🌐 \*\*.*\n/, "")),
    /** Likewise, and without the notices. */
    copies: (place: Place) =>
      shown(place).flatMap(({ text }) => /^🌐 \*\*.*\n([\s\S]*)/.exec(text)?.[1] ?? []),
    async cross(text: string, more: Partial<Incoming> = {}) {
      const message = await chat(text, more);
      await idle();
      return message;
    },
  };
}

export async function mirrored(options: BotOptions = {}) {
  const bot = around(await startBot(options));
  bot.platform.hears = true;
  bot.model.respondWith(({ asked }) => translated(asked) || "An answer.");
  await bot.command("mirror", { code: await offer(bot) }, { may: MANAGER, place: CHINESE });
  await bot.idle();
  return bot;
}

/** Keeps the model busy with a first message, so that later ones pile up. */
export async function holdUp(bot: ReturnType<typeof around>) {
  const hold = gate();
  const calls = bot.model.requests.length;
  bot.model.script(({ asked }) => ({ text: translated(asked), hold }));
  const message = await bot.chat("first");
  await soon(() => bot.model.requests).toHaveLength(calls + 1);
  return { message, release: hold.open };
}
