import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { IndexState } from "../../src/knowledge/indexing/indexer.js";
import { runRounds } from "../../src/knowledge/indexing/rounds.js";

/** A knowledge folder and a data folder that last for one test. */
export function knowledgeFolder(files: Record<string, string | Buffer>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "liaobot-knowledge-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const folder = join(root, "knowledge");
  const write = (file: string, content: string | Buffer) => {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), content);
  };
  for (const [file, content] of Object.entries(files)) write(file, content);
  return { folder, dataDir: join(root, "data"), write };
}

/** Gives a function that indexes the folder in this thread, as one process would. */
export function folderRounds(folder: string, dataDir: string) {
  const run = runRounds();
  const of = { folder, closedFolders: [], include: [], exclude: [] };
  return async () => (await run({ directory: join(dataDir, "index"), of, budgetMs: 60_000 })) as IndexState;
}
