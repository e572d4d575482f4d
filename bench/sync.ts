// Usage: npm run build && npx tsx bench/sync.ts [--pages 2000] [--sidebar LINKS] [--git] [--by command|bot]
// Syncs made-up docs beside a running bot, and in it. With TEST_DATABASE_URL the bot is on PostgreSQL. Linux only.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { loadConfig } from "../src/config/load.js";
import { cacheRoot } from "../src/knowledge/indexing/cache.js";
import { openStore } from "../src/store/open.js";
import type { Store } from "../src/store/store.js";
import { newState } from "../src/store/tables/sources.js";
import { createDatabase, NO_POSTGRES } from "../test/support/postgres.js";
import { launch } from "../test/support/program.js";
import { type Docs, startRepository, startSite } from "./made-up-docs.js";
import { watchTrees } from "./process-tree.js";
import { BLOCK_PROBE, INSTANT, now, type Rig, withRig } from "./rig.js";

const { values: options } = parseArgs({
  options: {
    pages: { type: "string", default: "2000" },
    sidebar: { type: "string" },
    git: { type: "boolean", default: false },
    by: { type: "string", multiple: true, default: ["command", "bot"] },
  },
});
const pages = Number(options.pages);
const NAME = "manual";
const WORD = "quokka";
const PATIENCE_MS = 30 * 60_000;
/** Long enough for the bot to have looked at its index after a sync. */
const AFTERMATH_MS = 3000;

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;

/** Resolves to how long it took. */
async function until(holds: () => boolean | Promise<boolean>): Promise<number> {
  const startedAt = now();
  while (!(await holds())) {
    if (now() - startedAt > PATIENCE_MS) throw new Error(`This never came true: ${holds}`);
    await sleep(50);
  }
  return now() - startedAt;
}

/** Files of the index are written once, so indexing any page again would change this. */
function stampOfIndex(dataDir: string): string {
  const root = cacheRoot(dataDir);
  const files = readdirSync(root, { recursive: true }).map((name) => statSync(join(root, String(name))));
  return files.flatMap((file) => (file.isFile() ? `${file.ino} ${file.mtimeMs}` : [])).join();
}

/** Whether a member's question finds the word. */
async function finds({ claude, discord, turn }: Rig): Promise<boolean> {
  let isFound = false;
  claude.respondWith(({ toolResults: [result] }) => {
    isFound = result?.content.includes(WORD) ?? false;
    return result ? INSTANT : { calls: [{ name: "search_knowledge", input: { query: WORD } }] };
  });
  await turn(discord.addChannel());
  return isFound;
}

async function measure(rig: Rig, docs: Docs, store: Store, env: Record<string, string>, by: string) {
  const { program, cwd } = rig;
  const running = [Number(program.child.pid)];
  const logged = (message: string) => program.logs().filter(({ msg }) => msg === message);

  async function command(...args: string[]): Promise<void> {
    const { child, exited, output } = launch(["knowledge", ...args], { cwd, env, input: "" });
    running.push(Number(child.pid));
    if ((await exited) !== 0) throw new Error(output.stderr);
  }

  /** Makes the source due, as its schedule would. The wait for the bot's next look counts. */
  async function syncInBot(): Promise<void> {
    const settings = { id: NAME, server: undefined, name: NAME, include: [], exclude: [], only: [] };
    await store.transaction(async ({ sources }) => {
      const state = { ...((await sources.get(NAME))?.state ?? newState()), isPending: true };
      await sources.put({ ...settings, kind: docs.kind, address: docs.address, state });
    });
    await until(async () => (await store.sources.get(NAME))?.state.isPending === false);
    const fault = (await store.sources.get(NAME))?.state.fault;
    if (fault) throw new Error(`The sync failed: ${fault.problem}`);
  }

  async function timed(label: string, sync: () => Promise<void>, aftermath: () => Promise<unknown>) {
    await rig.sample();
    const [watch, startedAt] = [watchTrees(running), now()];
    await sync();
    const ms = now() - startedAt;
    await aftermath();
    const [{ cpuMs, peakBytes }, { block, peakMb }] = [watch.end(), await rig.sample()];
    console.log(`  ${label}: ${seconds(ms)}, with ${seconds(cpuMs)} of CPU in all processes`);
    console.log(
      `    peak: the bot so far ${megabytes(peakMb * 2 ** 20)}, all processes ${megabytes(peakBytes)}`,
    );
    console.log(
      `    the bot's longest stall: ${block?.ms.toFixed(0)} ms (${block?.cpuMs.toFixed(0)} of CPU)`,
    );
  }

  const startedAt = now();
  await timed(
    "first sync",
    by === "bot" ? syncInBot : () => command("add", docs.address, "--name", NAME),
    async () => {
      await until(() => logged("The knowledge index is current").some(({ files }) => files === pages));
      console.log(`  every page is searchable after ${seconds(now() - startedAt)}`);
    },
  );

  const [stamp, downloads] = [stampOfIndex(join(cwd, "data")), docs.downloads()];
  await timed("nothing changed", by === "bot" ? syncInBot : () => command("sync"), () => sleep(AFTERMATH_MS));
  if (stampOfIndex(join(cwd, "data")) !== stamp) throw new Error("Something was indexed again.");
  console.log(`    downloads: ${docs.downloads() - downloads}; no file of the index was written`);

  docs.append(WORD);
  await command("sync");
  console.log(`  the bot finds a change ${seconds(await until(() => finds(rig)))} after \`knowledge sync\``);
  await command("remove", NAME);
  console.log(
    `  and no longer ${seconds(await until(async () => !(await finds(rig))))} after \`knowledge remove\``,
  );
}

for (const by of options.by) {
  const docs = await (options.git
    ? startRepository(pages)
    : startSite(pages, Number(options.sidebar ?? pages)));
  const database = NO_POSTGRES ? undefined : await createDatabase();
  const settings = { KNOWLEDGE_PACE_MS: "off", ...(database && { DATABASE_URL: database.url }) };
  console.log(
    `${pages} pages from a ${docs.kind} source, on ${database ? "PostgreSQL" : "SQLite"}, by the ${by}`,
  );
  try {
    await withRig(
      "liaobot",
      { record: false, rateLimits: false, settings, nodeArguments: BLOCK_PROBE },
      async (rig) => {
        const variables = { ...settings, DATA_DIR: join(rig.cwd, "data") };
        const store = await openStore(loadConfig({ variables, inFile: [] }, []).config);
        await measure(rig, docs, store, settings, by).finally(() => store.database.close());
      },
    );
  } finally {
    await docs.close();
    await database?.drop();
  }
}
