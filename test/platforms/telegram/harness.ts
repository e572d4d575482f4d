import { expect, onTestFinished } from "vitest";
import { createLogger } from "../../../src/base/log.js";
import { placeAt } from "../../../src/platforms/telegram/places.js";
import { createTelegramPlatform } from "../../../src/platforms/telegram/platform.js";
import { startTelegramServer, type TelegramOptions } from "../../support/telegram/server.js";
import { recordingHost } from "../recording-host.js";

export async function server(options: TelegramOptions = {}) {
  const telegram = await startTelegramServer({ rateLimits: false, privacyMode: false, ...options });
  onTestFinished(async () => {
    await telegram.close();
    expect(telegram.violations).toEqual([]);
  });
  return telegram;
}

/** An adapter that is not started yet. */
export function adapter({ url, token }: { url: string; token: string }) {
  const logs: string[] = [];
  const announced: string[] = [];
  const platform = createTelegramPlatform({
    token,
    apiUrl: url,
    network: { fetch },
    log: createLogger("debug", { write: (line) => void logs.push(line) }),
    announce: (line) => void announced.push(line),
  });
  onTestFinished(async () => {
    await platform.stop();
    expect(logs.join()).not.toContain(token);
  });
  return { platform, logs, announced, ...recordingHost() };
}

export async function connected(options: TelegramOptions = {}) {
  const telegram = await server(options);
  const bot = adapter(telegram);
  await bot.platform.start(bot.host);
  /** Resolves once every update so far is confirmed. */
  const caughtUp = () => telegram.waitFor(() => telegram.unconfirmed().length === 0);
  return { ...bot, telegram, caughtUp, place: placeAt(String(telegram.group.id)) };
}
