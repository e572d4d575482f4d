import type { SessionInfo } from "discord.js";
import { pause, waitAtMost } from "../../base/flow/async.js";
import { networkFault } from "../../base/net/check.js";
import type { Share } from "../../base/place.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { AdapterContext } from "../platform.js";
import { type Credentials, restOptions } from "./api.js";
import { Client, Events, GatewayIntentBits, Options, SimpleShardingStrategy, Status } from "./library.js";
import { finalCloseError, unreachableError } from "./setup.js";
import { discordTexts } from "./setup-texts.js";

const QUICK_RECONNECTS = 3;
/** Keeps a shard under Discord's 1,000 logins a day, past which the token is reset. */
const LONGEST_BACKOFF_MS = 2 * MINUTE;
const GOODBYE_MS = 500;

type ShardManager = ConstructorParameters<typeof SimpleShardingStrategy>[0];
type Socket = { on(event: "error", listener: () => void): void; terminate(): void };
/** The private part of discord.js's sharding strategy that `#close` needs. */
type Sockets = { shards: Map<number, { connection: Socket | null }> };
type Actions = { actions: { MessageCreate: { handle(): object } } };

/** The pause before a shard connects again, after so many connections in a row that did not last. */
export function backoffMs(drops: number): number {
  return drops <= QUICK_RECONNECTS
    ? 0
    : Math.min(SECOND * 2 ** (drops - QUICK_RECONNECTS), LONGEST_BACKOFF_MS);
}

/** One discord.js client, from login to close. It caches servers, channels and roles, but no messages or members. */
export class Gateway {
  readonly client: Client;
  /** Makes `run` reject. */
  fail: (error: unknown) => void = () => undefined;
  readonly #drops = new Map<number, { count: number; upSince?: number; pause?: boolean }>();
  #strategy: SimpleShardingStrategy | undefined;

  constructor(
    private readonly options: Credentials & AdapterContext,
    { shardIds, shardCount }: Share,
    readsContent: boolean,
    private readonly stopped: AbortSignal,
  ) {
    const { Guilds, GuildWebhooks, GuildMessages, DirectMessages, MessageContent } = GatewayIntentBits;
    const onlyTheBot = {
      maxSize: 0,
      keepOverLimit: ({ id }: { id: string }): boolean => id === this.client.user?.id,
    };
    this.client = new Client({
      intents: Guilds | GuildWebhooks | GuildMessages | DirectMessages | (readsContent ? MessageContent : 0),
      shards: [...shardIds],
      shardCount: 2,
      rest: restOptions(options),
      makeCache: Options.cacheWithLimits({
        MessageManager: 0,
        GuildEmojiManager: 0,
        GuildStickerManager: 0,
        GuildScheduledEventManager: 0,
        ThreadMemberManager: 0,
        VoiceStateManager: 0,
        GuildMemberManager: onlyTheBot,
        UserManager: onlyTheBot,
      }),
      sweepers: { threads: { interval: 600, lifetime: 600 } },
      ws: { buildStrategy: (manager: ShardManager): SimpleShardingStrategy => this.#pacedStrategy(manager) },
    });
    // Given as 1, which is its default, it would be read from the environment.
    this.client.options.shardCount = shardCount;
    // Messages are read from the raw events, so discord.js need not build an object for each.
    (this.client as unknown as Actions).actions.MessageCreate.handle = (): object => ({});
    this.client.on(Events.Error, (err) => options.log.error({ err }, "Discord client error"));
  }

  get connected(): boolean {
    const { shards } = this.client.ws;
    return this.client.isReady() && shards.every((shard) => shard.status === Status.Ready);
  }

  /** Rejects once it is stopped and has closed, or when trying again cannot help. */
  run(onConnected: () => void, onReconnected: () => void): Promise<never> {
    const { client, stopped } = this;
    const { token, network, log } = this.options;
    stopped.throwIfAborted();
    const stopProxying = network.proxyWebSockets?.();

    return new Promise((_, reject) => {
      let started = false;
      this.fail = reject;
      stopped.addEventListener("abort", () => {
        stopProxying?.();
        this.#close().then(() => reject(stopped.reason), reject);
      });
      client.once(Events.ClientReady, () => {
        started = true;
        onConnected();
      });
      client.on(Events.ShardReady, (shard) => {
        this.#drops.set(shard, { count: this.#drops.get(shard)?.count ?? 0, upSince: Date.now() });
        if (started) onReconnected();
      });
      client.on(Events.ShardResume, (shard) => this.#drops.delete(shard));
      client.on(Events.ShardReconnecting, (shard) => {
        if (stopped.aborted) return;
        const drops = this.#countDrop(shard);
        if (!started && drops > QUICK_RECONNECTS)
          reject(unreachableError(() => discordTexts().gatewayCloses));
      });
      client.on(Events.ShardDisconnect, ({ code }) => reject(finalCloseError(code)));
      client.on(Events.ShardError, (err, shard) => log.warn({ err, shard }, "Discord gateway error"));
      client
        .login(token)
        .catch((error: unknown) =>
          reject(unreachableError(() => discordTexts().gatewayFault(networkFault(error)))),
        );
    });
  }

  async #close(): Promise<void> {
    this.client.ws.removeAllListeners();
    // discord.js waits half a minute for a dead socket, and leaves a half-open one to throw.
    const shards = (this.#strategy as unknown as Sockets | undefined)?.shards.values() ?? [];
    const sockets = [...shards].flatMap((shard) => shard.connection ?? []);
    for (const socket of sockets) socket.on("error", () => {});
    await waitAtMost(GOODBYE_MS, this.client.destroy());
    for (const socket of sockets) socket.terminate();
  }

  #countDrop(shard: number): number {
    const { count = 0, upSince = Date.now() } = this.#drops.get(shard) ?? {};
    const drops = Date.now() - upSince > LONGEST_BACKOFF_MS ? 1 : count + 1;
    this.#drops.set(shard, { count: drops, pause: true });
    this.options.log.warn(
      { shard, drops, waitMs: backoffMs(drops) },
      "Discord connection lost; reconnecting",
    );
    return drops;
  }

  /**
   * discord.js reconnects twice a second for ever, even after it is destroyed. A shard asks for its
   * session just before it connects, which is the one place where it can be held back.
   */
  #pacedStrategy(manager: ShardManager): SimpleShardingStrategy {
    const { retrieveSessionInfo } = manager.options;
    manager.options.retrieveSessionInfo = async (shard): Promise<SessionInfo | null> => {
      const drops = this.#drops.get(shard);
      if (drops?.pause) {
        drops.pause = false;
        await pause(backoffMs(drops.count), this.stopped);
      }
      return this.stopped.aborted ? new Promise(() => {}) : retrieveSessionInfo(shard);
    };
    this.#strategy = new SimpleShardingStrategy(manager);
    return this.#strategy;
  }
}
