// Usage: npm run build && npx tsx bench/search-quality.ts DATA.json...
// Each file holds {"passages": [{"id", "text"}], "questions": [{"q", "passage"}]}. A question may have its
// "translation". With EMBEDDING_MODEL and its provider's settings, in the environment or in .env, the questions
// are asked again with that model, which is paid for.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { z } from "zod";
import { createLogger } from "../src/base/log.js";
import { openMeaning } from "../src/cli/search-meaning.js";
import { readSettings } from "../src/cli/settings.js";
import { openKnowledge } from "../src/knowledge/knowledge.js";
import type { Ranked } from "../src/search/ranking.js";

const NEVER = new AbortController().signal;
const id = z.union([z.string(), z.number()]);
const dataSchema = z.object({
  passages: z.array(z.object({ id, text: z.string() })),
  questions: z.array(z.object({ q: z.string(), translation: z.string().optional(), passage: id })).min(1),
});

async function measure(path: string, root: string): Promise<void> {
  const { passages, questions } = dataSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  const folder = join(root, "knowledge");
  mkdirSync(folder);
  // Names are searched too, so they must give nothing away.
  const fileOf = new Map(passages.map((passage, number) => [passage.id, `p${number}.txt`]));
  for (const passage of passages) writeFileSync(join(folder, fileOf.get(passage.id) ?? ""), passage.text);

  const [dataDir, log] = [join(root, "data"), createLogger("warn")];
  const knowledge = await openKnowledge({ folder, dataDir, log });
  if (knowledge === undefined) throw new Error(`${folder} has gone.`);

  const ask = async (label: string, byMeaning?: (wordings: string[]) => Promise<Ranked[]>): Promise<void> => {
    const ranks: number[] = [];
    for (const { q, translation, passage } of questions) {
      const wordings = translation ? [q, translation] : [q];
      const results = await knowledge.search(wordings, 5, await byMeaning?.(wordings));
      ranks.push(results.findIndex(({ file }) => file === fileOf.get(passage)));
    }
    const recall = (depth: number): string =>
      ((100 * ranks.filter((rank) => rank >= 0 && rank < depth).length) / ranks.length).toFixed(1);
    console.log(`  ${label}: recall@1 ${recall(1)}%, recall@5 ${recall(5)}%`);
  };

  try {
    await knowledge.whenCurrent();
    console.log(`${basename(path)}: ${passages.length} passages, ${questions.length} questions`);
    await ask("by words");
    // The bot's own database is left alone.
    const config = { ...readSettings([]).config, DATA_DIR: dataDir, DATABASE_URL: undefined };
    if (!config.EMBEDDING_MODEL) return;
    const { meaning, close } = await openMeaning(knowledge, config.EMBEDDING_MODEL, config, log);
    await meaning
      .catchUp(NEVER)
      .then(() =>
        ask(`with ${config.EMBEDDING_MODEL}`, (wordings) => meaning.rank(wordings, "operator", NEVER)),
      )
      .finally(close);
  } finally {
    await knowledge.close();
  }
}

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error("Usage: npx tsx bench/search-quality.ts DATA.json...");
  process.exitCode = 2;
}
for (const path of paths) {
  const root = mkdtempSync(join(tmpdir(), "liaobot-quality-"));
  try {
    await measure(path, root);
  } finally {
    rmSync(root, { recursive: true });
  }
}
