import { spellTime } from "../../base/time/wall-clock.js";
import { DeliveryError, type Platform } from "../../platforms/platform.js";

/** Stands where a platform would, and can reach nobody. */
export function noPlatform(name: string): Platform {
  const refuse = (): Promise<never> => Promise.reject(new DeliveryError("unreachable"));
  return {
    name,
    limits: {
      messageLength: Infinity,
      messagesPerAnswer: Infinity,
      requestsPerSecond: Infinity,
      writeWindows: () => [],
      drafts: true,
      buttons: true,
    },
    share: async () => ({ platform: name, shardIds: [0], shardCount: 1 }),
    start: refuse,
    stop: refuse,
    send: refuse,
    download: refuse,
    isConnected: () => false,
    hearsEverything: () => false,
    formatTime: spellTime,
    // Only the real platform knows who can see another channel.
    leastSightOf: () => "none",
  };
}
