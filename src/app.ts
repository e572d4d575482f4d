import { EventEmitter, setMaxListeners } from "node:events";
import { ToolExecutor } from "./agent/executor.js";
import { SetupError } from "./base/errors.js";
import { Limiter } from "./base/flow/limiter.js";
import type { Logger } from "./base/log.js";
import type { Network } from "./base/net/network.js";
import { fractionOf } from "./base/place.js";
import type { Clock } from "./base/time/clock.js";
import { Budget } from "./budget/budget.js";
import { ModelGateway, type Models } from "./budget/gateway.js";
import { Meter } from "./budget/meter.js";
import { connectModels } from "./budget/priced-models.js";
import type { Variables } from "./config/environment.js";
import type { Config } from "./config/schema.js";
import type { Activity, Services } from "./conversation/bot.js";
import { logActivity } from "./conversation/log-activity.js";
import { Supervisor } from "./conversation/supervisor.js";
import { keepTidyUntil } from "./conversation/upkeep.js";
import { openExtensions } from "./features/extensions/feature.js";
import { toolbox } from "./features/list.js";
import { Memory } from "./memory/memory.js";
import type { Platform } from "./platforms/platform.js";
import { openStore } from "./store/open.js";
import type { Store } from "./store/store.js";

export interface AppOptions {
  config: Config;
  variables: Variables;
  network: Network;
  platforms: readonly Platform[];
  log: Logger;
  /** Ends the app in good order. */
  stop: AbortSignal;
}

/** Runs the bot until `stop` aborts or a platform fails for good. What is opened last is closed first. */
export async function runApp({
  config,
  variables,
  network,
  platforms,
  log,
  stop,
}: AppOptions): Promise<void> {
  const store = await openStore(config);
  const closers: (() => Promise<unknown>)[] = [(): Promise<void> => store.database.close()];
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  stop.addEventListener("abort", () => ending.abort());
  try {
    const [fraction, models] = await Promise.all([
      fractionOfShards(platforms, config),
      connectModels(config, network, log),
    ]);
    const extensions = await openExtensions(config, variables, network, log);
    closers.push(() => extensions.close());
    if (stop.aborted) return;

    const services = createServices({ config, store, models, log, now: Date.now, fraction });
    const supervisors = platforms.map(
      (platform) =>
        new Supervisor(services, {
          platform,
          isAlone: platforms.length === 1,
          toolsFor: toolbox(services, platform, network, extensions),
        }),
    );

    if (config.HTTP_PORT !== "off") {
      const { startAdmin } = await import("./admin/server.js");
      const admin = await startAdmin(services, () => supervisors.map((supervisor) => supervisor.status()));
      closers.push(() => admin.close());
    }

    const work = [
      ...supervisors.map((supervisor) => supervisor.run(ending.signal)),
      keepTidyUntil(services, ending.signal),
    ];
    closers.push(() => Promise.allSettled(work));
    await Promise.all(work);
  } finally {
    ending.abort();
    for (const close of closers.reverse()) await close();
  }
}

/** A platform that cannot be reached must not keep another from starting. Its supervisor will ask again. */
async function fractionOfShards(platforms: readonly Platform[], config: Config): Promise<number> {
  const { SHARD_IDS, SHARD_COUNT } = config;
  const asConfigured = (error: unknown): number => {
    if (error instanceof SetupError || platforms.length === 1) throw error;
    return SHARD_IDS && SHARD_COUNT ? SHARD_IDS.length / SHARD_COUNT : 1;
  };
  const fractions = platforms.map((platform) => platform.share().then(fractionOf, asConfigured));
  return Math.min(...(await Promise.all(fractions)));
}

export interface ServiceParts extends Pick<Services, "config" | "log"> {
  store: Store;
  models: Models;
  now: Clock;
  /** This process's part of all shards, and so of the provider's limits. */
  fraction: number;
}

export function createServices({ config, store, models, log, now, fraction }: ServiceParts): Services {
  const ourPartOf = (limit: number): number => Math.max(1, Math.floor(limit * fraction));
  const modelLimiter = new Limiter({
    concurrency: ourPartOf(config.MODEL_CONCURRENCY),
    perMinute: ourPartOf(config.MODEL_REQUESTS_PER_MINUTE),
  });
  const toolLimiter = new Limiter({
    concurrency: config.TOOL_CONCURRENCY,
    perMinute: ourPartOf(config.TOOL_CALLS_PER_MINUTE),
  });
  const budget = new Budget(store, config, log, now);
  const activity: Activity = new EventEmitter();
  logActivity(activity, log);
  return {
    config,
    store,
    budget,
    activity,
    log,
    now,
    memory: new Memory(store, config.CONTEXT_TOKENS, log),
    models: new ModelGateway(models, new Meter(budget, modelLimiter, now), log, now),
    executor: new ToolExecutor(toolLimiter, log, now),
  };
}
