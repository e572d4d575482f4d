import type { Logger } from "../base/log.js";
import type { Network } from "../base/net/network.js";
import type { Config } from "../config/schema.js";
import type { Platform } from "./platform.js";

interface Surroundings {
  network: Network;
  log: Logger;
  /** Prints a line for the operator. */
  announce(line: string): void;
}

/** Every platform that has a token. The others are never loaded. */
export async function configuredPlatforms(config: Config, surroundings: Surroundings): Promise<Platform[]> {
  const platforms: Platform[] = [];
  if (config.DISCORD_TOKEN) {
    const { createDiscordPlatform } = await import("./discord/platform.js");
    const shards = { shardIds: config.SHARD_IDS, shardCount: config.SHARD_COUNT };
    platforms.push(
      createDiscordPlatform({
        ...surroundings,
        ...shards,
        token: config.DISCORD_TOKEN,
        apiUrl: config.DISCORD_API_URL,
      }),
    );
  }
  if (config.TELEGRAM_TOKEN) {
    const { createTelegramPlatform } = await import("./telegram/platform.js");
    platforms.push(
      createTelegramPlatform({
        ...surroundings,
        token: config.TELEGRAM_TOKEN,
        apiUrl: config.TELEGRAM_API_URL,
      }),
    );
  }
  return platforms;
}
