import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { SetupError } from "../../base/errors.js";
import type { Logger } from "../../base/log.js";
import type { KnowledgeStatus } from "./indexer.js";
import type { SearchResult } from "./searcher.js";

export interface Knowledge {
  /** The best passages among the files indexed so far, best first. */
  search(query: string, limit: number): Promise<SearchResult[]>;
  status(): KnowledgeStatus;
  /** Resolves once no file is waiting to be indexed. Rejects if the index cannot be built. */
  whenCurrent(): Promise<KnowledgeStatus>;
  close(): Promise<void>;
}

export interface KnowledgePlace {
  folder: string;
  dataDir: string;
}

/** Starts indexing in the background and keeps following the folder. Undefined if there is no folder. */
export async function openKnowledge(
  options: KnowledgePlace & { log: Logger },
): Promise<Knowledge | undefined> {
  const { folder, dataDir, log } = options;
  const stats = await stat(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw new SetupError(
      `KNOWLEDGE_DIR (${folder}) cannot be opened (${error.code}). Check the path and its permissions.`,
    );
  });
  if (stats === undefined) return undefined;
  if (!stats.isDirectory()) {
    throw new SetupError(`KNOWLEDGE_DIR (${folder}) is a file. Name the folder that holds your documents.`);
  }
  const { LiveIndex } = await import("./live-index.js");
  return new LiveIndex({ folder: await realpath(folder), dataDir: resolve(dataDir) }, log);
}
