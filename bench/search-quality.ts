// Usage: npm run build && npx tsx bench/search-quality.ts DATA.json...
// Each file holds {"passages": [{"id", "text"}], "questions": [{"q", "passage"}]}. A question may have its
// "translation". With EMBEDDING_MODEL and its provider's settings, in the environment or in .env, the questions
// are asked again with that model, which is paid for.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { NEVER } from "../src/base/flow/async.js";
import { createLogger } from "../src/base/log.js";
import type { Embedder } from "../src/budget/embedder.js";
import { embedderOf } from "../src/cli/search.js";
import { readSettings } from "../src/cli/settings.js";
import { Knowledge } from "../src/knowledge/knowledge.js";
import { openStore } from "../src/store/open.js";
import { unpackSet } from "./question-set.js";

async function measure(path: string, root: string): Promise<void> {
  const folder = join(root, "knowledge");
  const { passageCount, questions } = unpackSet(path, folder);

  // The bot's own database is left alone.
  const config = {
    ...readSettings([]).config,
    KNOWLEDGE_DIR: folder,
    DATA_DIR: join(root, "data"),
    DATABASE_URL: undefined,
  };
  const [store, log] = [await openStore(config), createLogger("warn")];

  const ask = async (label: string, embedder?: Embedder): Promise<void> => {
    const knowledge = new Knowledge({ config, store, log });
    const ranks: number[] = [];
    try {
      await knowledge.open(embedder);
      await knowledge.index?.whenCurrent();
      await knowledge.meaning?.catchUp(NEVER);
      for (const { q, translation, file: wanted } of questions) {
        const { results } = await knowledge.search(
          "everywhere",
          translation ? [q, translation] : [q],
          "operator",
          NEVER,
        );
        ranks.push(results.findIndex(({ file }) => file === wanted));
      }
    } finally {
      await knowledge.close();
    }
    const recall = (depth: number): string =>
      ((100 * ranks.filter((rank) => rank >= 0 && rank < depth).length) / ranks.length).toFixed(1);
    console.log(`  ${label}: recall@1 ${recall(1)}%, recall@5 ${recall(5)}%`);
  };

  try {
    console.log(`${basename(path)}: ${passageCount} passages, ${questions.length} questions`);
    await ask("by words");
    const embedder = await embedderOf(config, store, log);
    if (embedder) await ask(`with ${config.EMBEDDING_MODEL}`, embedder);
  } finally {
    await store.database.close();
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
