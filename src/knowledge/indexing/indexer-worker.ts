// The thread that live-index.ts starts. It posts the state of the index after every round.
import { setTimeout as delay } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { SECOND } from "../../base/time/clock.js";
import { Indexer } from "./indexer.js";

const FIRST_ROUND_MS = 2 * SECOND;
const ROUND_MS = 10 * SECOND;
const MIN_PAUSE_MS = SECOND;
const MAX_PAUSE_MS = 15 * SECOND;
/** Looking for changes in a large folder may take a twentieth of the time. */
const PAUSE_PER_ROUND = 20;

const { folder, dataDir }: { folder: string; dataDir: string } = workerData;
const indexer = new Indexer(folder, dataDir);
let quickestRoundMs = Number.POSITIVE_INFINITY;

// It polls because change events do not cross network mounts, nor many container mounts.
for (let budgetMs = FIRST_ROUND_MS; ; budgetMs = ROUND_MS) {
  const startedAt = performance.now();
  const state = await indexer.refresh(budgetMs);
  parentPort?.postMessage(state);
  if (!state.status.isCurrent) continue;
  // The first round also verifies the cache, so it says nothing about the cost of a look.
  const isFirst = budgetMs === FIRST_ROUND_MS;
  if (!isFirst) quickestRoundMs = Math.min(quickestRoundMs, performance.now() - startedAt);
  const pauseMs = isFirst ? 0 : quickestRoundMs * PAUSE_PER_ROUND;
  await delay(Math.min(MAX_PAUSE_MS, Math.max(MIN_PAUSE_MS, pauseMs)));
}
