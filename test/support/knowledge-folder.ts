import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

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
