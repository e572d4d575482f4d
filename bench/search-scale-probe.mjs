// The measured half of search-scale.ts. It is plain JavaScript so that no compiler counts in its memory.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { NEVER } from "../dist/base/flow/async.js";
import { createLogger } from "../dist/base/log.js";
import { Knowledge } from "../dist/knowledge/knowledge.js";

const root = process.argv[2];
const dataDir = join(root, "data");
const queries = JSON.parse(readFileSync(join(root, "queries.json"), "utf8"));
const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

const baseline = process.memoryUsage.rss();
const startedAt = performance.now();
const config = { KNOWLEDGE_DIR: join(root, "knowledge"), DATA_DIR: join(root, "data") };
const knowledge = new Knowledge({ config, log: createLogger("silent") });
await knowledge.open();
const search = (query) => knowledge.search("everywhere", [query], "operator", NEVER);
const status = () => knowledge.index.statusOf("folder");
await search("warm up");

async function timeQueries(label, shouldGoOn, pauseMs) {
  const times = [];
  while (shouldGoOn(times.length)) {
    const before = performance.now();
    await search(queries[times.length % queries.length]);
    times.push(performance.now() - before);
    await delay(pauseMs);
  }
  if (times.length === 0) return;
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor(times.length * share)].toFixed(1);
  console.log(`  ${label}: p50 ${at(0.5)} ms, p95 ${at(0.95)} ms over ${times.length} queries`);
}

await timeQueries("while indexing", () => !status().isCurrent, 200);
const { files, passages } = status();
console.log(
  `  ${passages} passages in ${files} files after ${((performance.now() - startedAt) / 1000).toFixed(1)} s`,
);
await timeQueries("afterwards", (count) => count < queries.length, 0);

const peak = process.resourceUsage().maxRSS * 1024;
const disk = readdirSync(dataDir, { recursive: true }).reduce(
  (sum, name) => sum + statSync(join(dataDir, name)).size,
  0,
);
console.log(
  `  memory added: ${megabytes(peak - baseline)} at the peak, ${megabytes(process.memoryUsage.rss() - baseline)} at the end`,
);
console.log(`  index on disk: ${megabytes(disk)}`);
await knowledge.close();
