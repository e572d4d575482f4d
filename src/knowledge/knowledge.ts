import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { SetupError } from "../base/errors.js";
import type { Logger } from "../base/log.js";
import type { KnowledgePlace, LiveIndex } from "./indexing/live-index.js";
import { knowledgeTexts } from "./texts.js";

/** Starts indexing in the background and keeps following the folder. Undefined if there is no folder. */
export async function openKnowledge(
  options: KnowledgePlace & { log: Logger },
): Promise<LiveIndex | undefined> {
  const { folder, dataDir, log } = options;
  const stats = await stat(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw new SetupError(knowledgeTexts().notOpened(folder, String(error.code)));
  });
  if (stats === undefined) return undefined;
  if (!stats.isDirectory()) {
    throw new SetupError(knowledgeTexts().isAFile(folder));
  }
  const { LiveIndex } = await import("./indexing/live-index.js");
  return new LiveIndex({ folder: await realpath(folder), dataDir: resolve(dataDir) }, log);
}
