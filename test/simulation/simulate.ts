// `npm run simulate`. See docs/contributing.md.
import { createHash, randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { Histories, type History } from "./history.js";
import { PARTS } from "./parts.js";
import { prepareTemplate, run } from "./run.js";
import { PostgresStorage } from "./world/postgres.js";
import { SqliteStorage } from "./world/sqlite.js";

const { values: options } = parseArgs({
  options: {
    histories: { type: "string" },
    minutes: { type: "string" },
    seed: { type: "string" },
    path: { type: "string" },
    kind: { type: "string", default: "" },
    "keep-going": { type: "boolean", default: false },
    verbose: { type: "boolean", default: false },
  },
});

function numberOf(name: "histories" | "minutes" | "seed", otherwise: number): number {
  const value = Number(options[name] ?? otherwise);
  if (!(value >= 0)) throw new Error(`--${name} takes a number.`);
  return value;
}

const firstSeed = numberOf("seed", randomInt(1e9));
const mostHistories = numberOf("histories", options.minutes ? Infinity : 100);
const mostSeconds = numberOf("minutes", Infinity) * 60;
const histories = new Histories(PARTS.flatMap(({ actions = [] }) => actions));
const server = process.env.TEST_DATABASE_URL;
const storage = server ? new PostgresStorage(server) : new SqliteStorage();

/** The history of a seed, or the smaller one that a path leads to from there. */
function historyOf(seed: number, path = "0"): History {
  return fc.sample(histories, { seed, path, numRuns: 1 })[0] as History;
}

/** Shrinks a seed's history for as long as it breaks the same promise, and returns the path to the smallest. */
async function shrink(seed: number, kind: string): Promise<string | undefined> {
  const holds = async (history: History) =>
    !(await run(storage, history)).violations.some((one) => one.kind === kind);
  const { counterexamplePath } = await fc.check(fc.asyncProperty(histories, holds), { seed, numRuns: 1 });
  return counterexamplePath ?? undefined;
}

/** Prints a history and what it breaks. Says whether it passed. */
async function show(seed: number, path = "0"): Promise<boolean> {
  const history = historyOf(seed, path);
  const { world, violations } = await run(storage, history, options.verbose ? "detail" : "events");
  const settings = Object.entries(history.settings).map(([name, value]) => `${name}=${value}`);
  console.log([...settings, ...world.transcript].join("\n"));
  for (const { kind, detail } of violations) console.log(`✗ ${kind}: ${detail}`);
  console.log(`Replay: npm run simulate -- --seed ${seed} --path ${path}`);
  return violations.length === 0;
}

/** Runs the histories of consecutive seeds. Says whether all passed. */
async function explore(): Promise<boolean> {
  const failures = new Map<string, { seed: number; steps: number }[]>();
  const digest = createHash("sha256");
  const totals = {
    histories: 0,
    failed: 0,
    actions: 0,
    messages: 0,
    posts: 0,
    "model calls": 0,
    restarts: 0,
  };
  for (let seed = firstSeed; totals.histories < mostHistories && process.uptime() < mostSeconds; seed++) {
    const history = historyOf(seed);
    const { world, violations } = await run(storage, history);
    const { messages, posts, modelCalls, exits } = world.journal;
    const kinds = new Set(violations.map(({ kind }) => kind).filter((kind) => kind.includes(options.kind)));
    totals.histories++;
    totals.failed += Number(kinds.size > 0);
    totals.actions += history.steps.length;
    totals.messages += messages.length;
    totals.posts += posts.length;
    totals["model calls"] += modelCalls.length;
    totals.restarts += exits.length - 1;
    digest.update(JSON.stringify([posts.map(({ history }) => history), modelCalls]));
    for (const kind of kinds) {
      if (!options["keep-going"]) {
        console.log(`Seed ${seed} fails: ${kind}. Shrinking it.`);
        await show(seed, await shrink(seed, kind));
        return false;
      }
      console.log(`Seed ${seed} fails: ${kind}.`);
      failures.set(kind, [...(failures.get(kind) ?? []), { seed, steps: history.steps.length }]);
    }
  }

  for (const [kind, found] of [...failures].sort(([a], [b]) => a.localeCompare(b))) {
    const shortest = found.toSorted((a, b) => a.steps - b.steps).slice(0, 3);
    console.log(
      `${String(found.length).padStart(6)}  ${kind} (seeds ${shortest.map(({ seed }) => seed).join(", ")})`,
    );
  }
  const { user, system } = process.cpuUsage();
  const counts = Object.entries(totals).map(([name, count]) => `${count} ${name}`);
  console.log(`From seed ${firstSeed} on ${server ? "PostgreSQL" : "SQLite"}: ${counts.join(", ")}.`);
  console.log(`Digest of all posts and model calls: ${digest.digest("hex").slice(0, 16)}.`);
  console.log(`CPU for each history: ${Math.round((user + system) / 1000 / totals.histories)} ms.`);
  return totals.failed === 0;
}

process.once("SIGINT", () => void storage.dispose().finally(() => process.exit(130)));
try {
  await prepareTemplate(storage);
  process.exitCode = (await (options.path ? show(firstSeed, options.path) : explore())) ? 0 : 1;
} finally {
  await storage.dispose();
}
