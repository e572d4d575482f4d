import { EventEmitter, setMaxListeners } from "node:events";
import { ToolExecutor } from "./agent/executor.js";
import { SetupError } from "./base/errors.js";
import { Limiter } from "./base/flow/limiter.js";
import type { Network } from "./base/net/network.js";
import type { Place } from "./base/place.js";
import { fractionOf } from "./base/place.js";
import { Holidays } from "./base/time/holidays.js";
import { SteadyClock } from "./base/time/steady-clock.js";
import { Budget } from "./budget/budget.js";
import { connectModels, ModelGateway, type Models } from "./budget/gateway.js";
import { Meter } from "./budget/meter.js";
import type { Config } from "./config/schema.js";
import { Access } from "./conversation/access/access.js";
import type { Activity, Services } from "./conversation/bot.js";
import { Eraser } from "./conversation/erasure.js";
import type { FeatureContext } from "./conversation/feature.js";
import { Hooks } from "./conversation/hooks.js";
import { logActivity } from "./conversation/run/log-activity.js";
import { Supervisor } from "./conversation/supervisor.js";
import { keepTidyUntil } from "./conversation/upkeep.js";
import { FEATURES } from "./features/list.js";
import { Knowledge, type KnowledgeWorkers } from "./knowledge/knowledge.js";
import { Memory } from "./memory/memory.js";
import type { Platform } from "./platforms/platform.js";
import { openStore } from "./store/open.js";

interface AppOptions extends Pick<FeatureContext, "config" | "variables" | "network" | "log"> {
  platforms: readonly Platform[];
  /** Used in place of the models that the settings name. */
  models?: Models;
  /** Used in place of the thread that indexes documents and the process that fetches them. */
  workers?: KnowledgeWorkers;
  /** Ends the app in good order. */
  stop: AbortSignal;
  /** Prints a line on the operator's console. */
  announce(line: string): void;
  /** A platform is connected and served. */
  onReady?(platform: string): void;
}

/** Runs the bot until `stop` aborts or a platform fails for good. What is opened last is closed first. */
export async function runApp(options: AppOptions): Promise<void> {
  const { config, variables, network, platforms, log, stop, announce } = options;
  const store = await openStore(config);
  const closers: (() => Promise<unknown>)[] = [(): Promise<void> => store.database.close()];
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  stop.addEventListener("abort", () => ending.abort());
  try {
    const [fraction, models] = await Promise.all([
      fractionOfShards(platforms, config),
      options.models ?? connectModels(config, network, log),
    ]);
    const clock = new SteadyClock(await store.lastSeen.get(), (offsetMs) => {
      if (offsetMs === 0) log.info("the system's clock is trusted again");
      else log.warn({ offsetMs }, "the system's clock seems to be wrong, so it is not trusted");
    });
    const hooks = new Hooks(FEATURES, log);
    const parts = { config, store, models, hooks, log, announce, now: clock.now, fraction };
    const services = await withOptionalModels(
      createServices({ ...parts, workers: options.workers }),
      network,
    );
    services.activity.on("platformTime", (epochMs, source) => clock.compareWith(epochMs, source));
    closers.push(
      async () => services.eraser.close(),
      () => hooks.close(),
    );
    await services.eraser.followOutside();
    await hooks.open({ ...services, variables, network });
    if (stop.aborted) return;

    const isAlone = platforms.length === 1;
    const supervisors = platforms.map(
      (platform) => new Supervisor(services, { platform, hooks, isAlone, onReady: options.onReady }),
    );

    if (config.HTTP_PORT !== "off") {
      const { startAdmin } = await import("./admin/server.js");
      const admin = await startAdmin(services, () => supervisors.map((supervisor) => supervisor.status()));
      closers.push(() => admin.close());
    }

    const work = [
      ...supervisors.map((supervisor) => supervisor.run(ending.signal)),
      hooks.watch(supervisors, ending.signal),
      services.eraser.followOutsideUntil(ending.signal),
      keepTidyUntil(services, hooks, ending.signal),
      clock.settleUntil(ending.signal, () => platforms.some((platform) => platform.isConnected())),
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

interface ServiceParts extends Pick<Services, "config" | "store" | "log" | "announce" | "now"> {
  models: Models;
  hooks: Hooks;
  /** This process's part of all shards, and so of the provider's limits. */
  fraction: number;
  workers?: KnowledgeWorkers | undefined;
  /** Used in place of the one that `store` keeps. */
  budget?: Budget;
}

export function createServices(parts: ServiceParts): Services {
  const { config, store, models, hooks, log, announce, now, fraction, workers = {} } = parts;
  const ourPartOf = (limit: number): number => Math.max(1, Math.floor(limit * fraction));
  const modelLimiter = new Limiter({
    concurrency: ourPartOf(config.MODEL_CONCURRENCY),
    perMinute: ourPartOf(config.MODEL_REQUESTS_PER_MINUTE),
  });
  const toolLimiter = new Limiter({
    concurrency: config.TOOL_CONCURRENCY,
    perMinute: ourPartOf(config.TOOL_CALLS_PER_MINUTE),
  });
  const access = new Access(config, store, log, now);
  const memberCapIn = (place: Place): number | undefined => access.policies.known(place).memberBudget;
  const budget = parts.budget ?? new Budget(store, { ...config, memberCapIn }, log, now);
  const activity: Activity = new EventEmitter();
  logActivity(activity, log);
  const eraser = new Eraser({
    store,
    log,
    now,
    eraseInFeatures: (erasure, tables): Promise<boolean> => hooks.erase(erasure, tables, now()),
    onTurnsErased: (...turns): void => void activity.emit("turnsErased", ...turns),
    onErased: (erasure): void => void activity.emit("erased", erasure),
  });
  return {
    config,
    store,
    budget,
    activity,
    holidays: new Holidays(),
    log,
    now,
    hooks,
    eraser,
    access,
    announce,
    knowledge: new Knowledge({ config, store, log }, workers),
    memory: new Memory(store, config.CONTEXT_TOKENS, hooks.kindOf, log),
    models: new ModelGateway(models, new Meter(budget, modelLimiter, now), log, now),
    executor: new ToolExecutor(toolLimiter, log, now),
  };
}

/** Their code is loaded only if they are set up. */
export async function withOptionalModels(services: Services, network: Network): Promise<Services> {
  const { TRANSCRIBE_MODEL: speech, EMBEDDING_MODEL: embedding } = services.config;
  const transcriber = speech
    ? (await import("./budget/transcriber.js")).connectTranscriber(speech, services, network)
    : undefined;
  const embedder = embedding
    ? (await import("./budget/embedder.js")).connectEmbedder(embedding, services, network)
    : undefined;
  return { ...services, transcriber, embedder };
}
