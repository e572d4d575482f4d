// Usage: npm run build && npx tsx bench/search-scale.ts [PASSAGES] [PASSAGES_PER_FILE] [zh|en|both] [DIMENSIONS]
// Writes a folder of made-up text, then searches it during and after indexing: alone, and in the whole bot.
// With DIMENSIONS it also searches by meaning, with made-up vectors from a stand-in.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startEmbeddingsServer } from "../test/support/embeddings-server.js";
import { proseIn } from "./prose.js";
import { beside, INSTANT, median, type Rig, withRig } from "./rig.js";

const passageCount = Number(process.argv[2] ?? 50_000);
const perFile = Number(process.argv[3] ?? 1);
const language = process.argv[4] ?? "both";
const dimensions = Number(process.argv[5] ?? 0);
const WORDS_PER_PASSAGE = 130;
const WORDS_PER_QUERY = 10;
const TURNS_AFTERWARDS = 200;
const MAX_TURNS = 10_000;
const SEARCH_LOGGED = /"search_knowledge"[^}]*"ms":(\d+)/g;

function prose(number: number, wordCount: number): string {
  return proseIn(language === "both" ? number % 2 === 0 : language === "zh", wordCount);
}

/** Every turn searches, while the index is built and for a while afterwards. */
async function chat({ discord, claude, program, turn, sample }: Rig): Promise<void> {
  let asked = 0;
  const done = dimensions > 0 ? "The knowledge is embedded" : "The knowledge index is current";
  claude.respondWith(({ toolResults: [result] }) => {
    if (result?.isError) throw new Error(result.content);
    const [query, query_translated] = [prose(asked, WORDS_PER_QUERY), prose(asked + 1, WORDS_PER_QUERY)];
    return result ? INSTANT : { calls: [{ name: "search_knowledge", input: { query, query_translated } }] };
  });
  const times = { "while indexing": [] as number[], afterwards: [] as number[] };
  while (times.afterwards.length < TURNS_AFTERWARDS && asked++ < MAX_TURNS) {
    const isCurrent = program.output.stdout.includes(done);
    const { askedAt, finalTextAt } = await turn(discord.addChannel());
    times[isCurrent ? "afterwards" : "while indexing"].push(finalTextAt - askedAt);
    await sleep(100);
  }
  for (const [label, ms] of Object.entries(times))
    console.log(`  a turn ${label}: median ${median(ms).toFixed(1)} ms over ${ms.length} turns`);
  const searches = [...program.output.stdout.matchAll(SEARCH_LOGGED)].slice(-TURNS_AFTERWARDS);
  const ms = searches.map(([, figure]) => Number(figure)).sort((a, b) => a - b);
  console.log(`  a search afterwards: p50 ${median(ms)} ms, p95 ${ms[Math.floor(ms.length * 0.95)]} ms`);
  console.log(`  memory: ${Math.round(((await sample()).peakMb * 2 ** 20) / 1e6)} MB at the peak`);
}

const embeddings = dimensions > 0 ? await startEmbeddingsServer({ dimensions, record: false }) : undefined;
const root = mkdtempSync(join(tmpdir(), "liaobot-scale-"));
try {
  mkdirSync(join(root, "knowledge"));
  for (let first = 0; first < passageCount; first += perFile) {
    const sections = Array.from(
      { length: Math.min(perFile, passageCount - first) },
      (_, at) => `# ${first + at}\n${prose(first + at, WORDS_PER_PASSAGE)}\n`,
    );
    writeFileSync(join(root, "knowledge", `${first}.md`), sections.join("\n"));
  }
  const queries = Array.from({ length: 500 }, (_, number) => prose(number, WORDS_PER_QUERY));
  writeFileSync(join(root, "queries.json"), JSON.stringify(queries));
  for (const start of embeddings ? [] : ["First start", "Second start"]) {
    console.log(start);
    execFileSync(process.execPath, [beside("search-scale-probe.mjs"), root], { stdio: "inherit" });
  }
  console.log("The whole bot, at its first start");
  const settings = { KNOWLEDGE_DIR: join(root, "knowledge"), ...embeddings?.settings };
  await withRig("liaobot", { record: false, settings }, chat);
} finally {
  embeddings?.close();
  rmSync(root, { recursive: true });
}
