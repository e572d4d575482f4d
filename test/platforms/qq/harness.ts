import { expect, onTestFinished } from "vitest";
import { createLogger } from "../../../src/base/log.js";
import type { Network } from "../../../src/base/net/network.js";
import { groupPlace } from "../../../src/platforms/qq/places.js";
import { createQqPlatform } from "../../../src/platforms/qq/platform.js";
import { type QqServer, startQqServer } from "../../support/qq/server.js";
import { recordingHost } from "../recording-host.js";

export async function server() {
  const qq = await startQqServer();
  onTestFinished(async () => {
    await qq.close();
    expect(qq.violations).toEqual([]);
  });
  return qq;
}

export function accessTo({ appId, appSecret, url }: QqServer, network: Network = { fetch }) {
  return { appId, appSecret, apiUrl: url, tokenUrl: `${url}/`, network };
}

/** An adapter that is not started yet. */
export function adapter(qq: QqServer, more: Partial<ReturnType<typeof accessTo>> = {}) {
  const logs: string[] = [];
  const announced: string[] = [];
  const platform = createQqPlatform({
    ...accessTo(qq),
    ...more,
    log: createLogger("debug", { write: (line) => void logs.push(line) }),
    announce: (line) => void announced.push(line),
  });
  const bot = recordingHost();
  onTestFinished(async () => {
    await platform.stop();
    const texts = [...qq.said.values(), ...qq.posted]
      .map(({ text }) => text)
      .filter(({ length }) => length > 12);
    for (const hidden of [...qq.secrets(), ...texts]) expect(logs.join()).not.toContain(hidden);
    expect(JSON.stringify([bot.received, bot.invoked])).not.toContain(qq.authToken);
  });
  return { platform, logs, announced, ...bot };
}

export async function connected(rules: Partial<QqServer["rules"]> = {}) {
  const qq = await server();
  Object.assign(qq.rules, rules);
  const bot = adapter(qq);
  await bot.platform.start(bot.host);
  /** Resolves to a message as the bot took it. */
  const heard = ({ id }: { id: string }) => qq.waitFor(() => bot.received.find((one) => one.id === id));
  const ran = ({ id }: { id: string }) => qq.waitFor(() => bot.invoked.find((one) => one.id === id));
  return { ...bot, qq, heard, ran, place: groupPlace(qq.group.id) };
}
