import { expect, onTestFinished } from "vitest";
import { createLogger } from "../../../src/base/log.js";
import { placeAt } from "../../../src/platforms/feishu/places.js";
import {
  createFeishuPlatform,
  type FeishuOptions as Settings,
} from "../../../src/platforms/feishu/platform.js";
import { type FeishuOptions, type FeishuServer, startFeishuServer } from "../../support/feishu/server.js";
import { recordingHost } from "../recording-host.js";

export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

export async function server(options: FeishuOptions = {}) {
  const feishu = await startFeishuServer(options);
  onTestFinished(async () => {
    await feishu.close();
    expect(feishu.violations).toEqual([]);
  });
  return feishu;
}

export function accessTo({ url, world: { appId, appSecret } }: FeishuServer) {
  return { appId, appSecret, apiUrl: url, network: { fetch } };
}

export function secretsOf({ env, world, gateway }: FeishuServer) {
  return [env.FEISHU_APP_SECRET, ...world.tokens, ...gateway.tickets];
}

/** An adapter that is not started yet. */
export function adapter(feishu: FeishuServer, settings: Partial<Settings> = {}) {
  const logs: string[] = [];
  const announced: string[] = [];
  const platform = createFeishuPlatform({
    ...accessTo(feishu),
    log: createLogger("debug", { write: (line) => void logs.push(line) }),
    announce: (line) => void announced.push(line),
    ...settings,
  });
  onTestFinished(async () => {
    await platform.stop();
    for (const secret of secretsOf(feishu)) expect(logs.join()).not.toContain(secret);
  });
  return { platform, logs, announced, ...recordingHost() };
}

/** Another process, which remembers nothing. */
export async function started(feishu: FeishuServer, settings: Partial<Settings> = {}) {
  const bot = adapter(feishu, settings);
  await bot.platform.start(bot.host);
  return { ...bot, feishu, place: placeAt(feishu.group.id), direct: placeAt(feishu.user.id) };
}

export async function connected(options: FeishuOptions = {}) {
  return started(await server(options));
}
