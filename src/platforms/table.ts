import type { Network } from "../base/net/network.js";
import { type Config, CREDENTIALS } from "../config/schema.js";
import type { Checkup } from "./diagnosis.js";
import type { AdapterContext, Platform } from "./platform.js";

export interface PlatformEntry {
  name: keyof typeof CREDENTIALS;
  /** The setting that holds the service's address. */
  address: Extract<keyof Config, `${string}_API_URL`>;
  create(config: Config, surroundings: AdapterContext): Promise<Platform>;
  /** It is safe to run while the bot is running. */
  check(config: Config, network: Network): Promise<Checkup>;
}

/** An adapter is loaded only when its row is used. */
export const PLATFORMS: readonly PlatformEntry[] = [
  {
    name: "Discord",
    address: "DISCORD_API_URL",
    create: async (config, rest) =>
      (await import("./discord/platform.js")).createDiscordPlatform({ ...discord(config), ...rest }),
    check: async (config, network) =>
      (await import("./discord/setup.js")).checkDiscord({ ...discord(config), network }),
  },
  {
    name: "Telegram",
    address: "TELEGRAM_API_URL",
    create: async (config, rest) =>
      (await import("./telegram/platform.js")).createTelegramPlatform({ ...telegram(config), ...rest }),
    check: async (config, network) =>
      (await import("./telegram/setup.js")).checkTelegram({ ...telegram(config), network }),
  },
  {
    name: "Feishu",
    address: "FEISHU_API_URL",
    create: async (config, rest) =>
      (await import("./feishu/platform.js")).createFeishuPlatform({ ...feishu(config), ...rest }),
    check: async (config, network) =>
      (await import("./feishu/setup.js")).checkFeishu({ ...feishu(config), network }),
  },
  {
    name: "QQ",
    address: "QQ_API_URL",
    create: async (config, rest) =>
      (await import("./qq/platform.js")).createQqPlatform({ ...qq(config), ...rest }),
    check: async (config, network) => (await import("./qq/setup.js")).checkQq({ ...qq(config), network }),
  },
];

type Login = { token: string; apiUrl: string };

function discord(config: Config): Login & { shardIds?: number[]; shardCount?: number } {
  const { DISCORD_TOKEN: token = "", DISCORD_API_URL: apiUrl } = config;
  return { token, apiUrl, shardIds: config.SHARD_IDS, shardCount: config.SHARD_COUNT };
}

function telegram({ TELEGRAM_TOKEN: token = "", TELEGRAM_API_URL: apiUrl }: Config): Login {
  return { token, apiUrl };
}

type AppLogin = { appId: string; appSecret: string; apiUrl: string };

function feishu(config: Config): AppLogin & { memberDailyRequests: number } {
  const { FEISHU_APP_ID: appId = "", FEISHU_APP_SECRET: appSecret = "", FEISHU_API_URL: apiUrl } = config;
  return { appId, appSecret, apiUrl, memberDailyRequests: config.FEISHU_USER_DAILY_REQUESTS };
}

function qq(config: Config): AppLogin & { tokenUrl: string } {
  const { QQ_APP_ID: appId = "", QQ_APP_SECRET: appSecret = "" } = config;
  return { appId, appSecret, apiUrl: config.QQ_API_URL, tokenUrl: config.QQ_TOKEN_URL };
}

export function configuredPlatforms(settings: Readonly<Record<string, unknown>>): PlatformEntry[] {
  return PLATFORMS.filter(({ name }) => CREDENTIALS[name].some((setting) => settings[setting]));
}
