// Usage: npx tsx bench/dashboard.ts [TURNS]
// Times the dashboard over made-up turns, and the longest that it keeps the bot from other work.

import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { startAdmin } from "../src/admin/server.js";
import { percentiles } from "../src/admin/totals.js";
import { createServices } from "../src/app.js";
import { createLogger } from "../src/base/log.js";
import { loadConfig } from "../src/config/load.js";
import { Hooks } from "../src/conversation/hooks.js";
import { type Price, priceOf } from "../src/models/prices.js";
import { openStore } from "../src/store/open.js";
import { sqlitePath } from "../src/store/sqlite/database.js";
import { fillWithSample } from "../test/admin/sample.js";
import { launchChromium } from "../test/browser/chromium.js";
import { ScriptedModel } from "../test/support/scripted-model.js";

const RUNS = 5;
const TOKEN = "a-token-for-the-benchmark";
// Playwright's own waiting polls too seldom for timing.
const CHARTS_DRAWN = `new Promise(function look(done) {
  document.querySelector("canvas") ? done() : setTimeout(look, 5, done);
})`;
const PATHS = [
  "/",
  "/?days=90",
  "/now",
  "/turns",
  "/turn?id=discord:3",
  "/turns?text=matches+nothing",
  "/turns?text=会议纪录",
  "/turns?member=nobody",
  "/turns?conversation=nowhere",
  "/turns?state=tool_failed",
  "/turns?conversation=discord:8800&state=bad_key",
  "/total?kind=chat",
  "/total?conversation=discord:8800",
  "/total?text=answer",
  "/moderation",
  "/community",
];

const turns = Number(process.argv[2] ?? 100_000);
const folder = mkdtempSync(join(tmpdir(), "liaobot-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const variables = { DATA_DIR: folder, HTTP_PORT: "0", ADMIN_TOKEN: TOKEN, TIMEZONE: "UTC" };
const { config } = loadConfig({ variables, inFile: [] }, []);
const store = await openStore(config);
await fillWithSample(store, { turns, days: 89, members: 2000, conversations: 300 }, Date.now(), "UTC");
await store.database.scrub();
console.log(`${turns} turns over 90 days, ${Math.round(statSync(sqlitePath(folder)).size / 1e6)} MB`);

let url = "";
const log = createLogger("info", {
  write(line) {
    url ||= JSON.parse(line).url;
  },
});
const model = new ScriptedModel();
const main = { model, price: priceOf(model.id, {}) as Price };
const models = { main, fallback: undefined, choices: [main] };
const admin = await startAdmin(
  createServices({
    hooks: new Hooks([], log),
    config,
    store,
    models,
    log,
    announce() {},
    now: Date.now,
    fraction: 1,
  }),
  () => [],
);
const headers = { authorization: `Bearer ${TOKEN}` };
await fetch(`${url}/healthz`);

async function measure(name: string, work: () => Promise<unknown>): Promise<void> {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  const times: number[] = [];
  const cpuBefore = process.cpuUsage();
  stalls.enable();
  for (let run = 0; run < RUNS; run++) {
    await delay(20);
    const started = performance.now();
    await work();
    times.push(Math.round(performance.now() - started));
  }
  stalls.disable();
  const { user, system } = process.cpuUsage(cpuBefore);
  const cpu = Math.round((user + system) / 1000 / RUNS);
  const stall = Math.round(stalls.max / 1e6);
  console.log(
    `${name}: first ${times[0]} ms, median ${percentiles(times).p50} ms, CPU ${cpu} ms, longest stall ${stall} ms`,
  );
}

for (const path of PATHS) {
  await measure(path, async () => {
    const response = await fetch(url + path, { headers });
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    await response.text();
  });
}

const browser = await launchChromium();
const page = await browser.newPage({ extraHTTPHeaders: headers });
for (const path of PATHS.slice(0, 2)) {
  await measure(`${path} in Chromium, until the charts are drawn`, async () => {
    await page.goto(url + path);
    await page.evaluate(CHARTS_DRAWN);
  });
}
await browser.close();
await admin.close();
await store.database.close();
