import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runApp } from "../app.js";
import { createLogger } from "../base/log.js";
import { networkOf } from "../base/net/network.js";
import { readEnvironment } from "../config/environment.js";
import { inspectConfig, type Need } from "../config/load.js";
import { platformNamed } from "../config/platform-names.js";
import { cacheRoot } from "../knowledge/indexing/cache.js";
import { configuredPlatforms } from "../platforms/table.js";
import { isOnTerminal, readSettings } from "./settings.js";
import { shutdownController } from "./shutdown.js";
import { cliTexts } from "./texts.js";

const NEEDS: Need[] = ["platform", "model"];

/**
 * A bot runs much code seldom, and V8 spends a quarter of a first burst's CPU on optimizing it. With this it
 * waits ten to fifteen times as long.
 */
const OPTIMIZE_LATER = process.version.startsWith("v20.")
  ? "--interrupt-budget=1000000"
  : "--invocation-count-for-turbofan=30000";

export async function start(): Promise<void> {
  if (isOnTerminal() && inspectConfig(readEnvironment(), NEEDS).isIncomplete) {
    await (await import("./init.js")).offerInit();
  }
  const { config, variables } = readSettings(NEEDS);
  const log = createLogger(config.LOG_LEVEL ?? "info");
  const { signal: stop } = shutdownController(log);
  const network = await networkOf(config);
  const announce = (line: string): void => void process.stdout.write(`${line}\n`);
  const platforms = await Promise.all(
    configuredPlatforms(config).map(({ create }) => create(config, { network, log, announce })),
  );
  setFlagsFromString(OPTIMIZE_LATER);
  // V8 lets the heap grow fourfold between collections. With an index, collecting sooner saves 40 MB.
  // It counts from the next collection, so it has to be set before the rest is loaded.
  if ([config.KNOWLEDGE_DIR, cacheRoot(config.DATA_DIR)].some(existsSync))
    setFlagsFromString("--heap-growing-percent=50");
  const onReady = (platform: string): void => {
    if (process.stdout.isTTY) announce(cliTexts().running(platformNamed(platform) ?? platform));
  };
  await runApp({ config, variables, network, platforms, log, stop, announce, onReady });
}
