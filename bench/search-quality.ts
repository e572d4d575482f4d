// Usage: npm run build && npx tsx bench/search-quality.ts DATA.json...
// Each file holds {"passages": [{"id", "text"}], "questions": [{"q", "passage"}]}.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { z } from "zod";
import { createLogger } from "../src/base/log.js";
import { openKnowledge } from "../src/features/knowledge/knowledge.js";

const id = z.union([z.string(), z.number()]);
const dataSchema = z.object({
  passages: z.array(z.object({ id, text: z.string() })),
  questions: z.array(z.object({ q: z.string(), passage: id })).min(1),
});

async function measure(path: string, root: string): Promise<string> {
  const { passages, questions } = dataSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  const folder = join(root, "knowledge");
  mkdirSync(folder);
  // Names are searched too, so they must give nothing away.
  const fileOf = new Map(passages.map((passage, number) => [passage.id, `p${number}.txt`]));
  for (const passage of passages) writeFileSync(join(folder, fileOf.get(passage.id) ?? ""), passage.text);

  const knowledge = await openKnowledge({ folder, dataDir: join(root, "data"), log: createLogger("warn") });
  if (knowledge === undefined) throw new Error(`${folder} has gone.`);
  try {
    await knowledge.whenCurrent();
    const ranks: number[] = [];
    for (const { q, passage } of questions) {
      ranks.push((await knowledge.search(q, 5)).findIndex(({ file }) => file === fileOf.get(passage)));
    }
    const recall = (depth: number): string =>
      ((100 * ranks.filter((rank) => rank >= 0 && rank < depth).length) / ranks.length).toFixed(1);
    return `${passages.length} passages, ${ranks.length} questions, recall@1 ${recall(1)}%, recall@5 ${recall(5)}%`;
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
    console.log(`${basename(path)}: ${await measure(path, root)}`);
  } finally {
    rmSync(root, { recursive: true });
  }
}
