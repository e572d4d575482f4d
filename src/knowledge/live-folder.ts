// KNOWLEDGE_DIR is a source like the others, but is indexed where it lies and needs no row until it has options.
import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { SetupError } from "../base/errors.js";
import type { Config } from "../config/schema.js";
import { newState, type Source } from "../store/tables/sources.js";
import { cacheDirectory } from "./indexing/cache.js";
import type { Indexed } from "./indexing/live-index.js";
import { knowledgeTexts } from "./texts.js";

export type Folders = Pick<Config, "KNOWLEDGE_DIR" | "DATA_DIR">;

export const LIVE_FOLDER = "folder";

/** The real path of a folder or, if there is none, the one that it would have. */
export function realFolder(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}

/** Whether there is a knowledge folder. Throws if something else is in its place. */
export function hasLiveFolder({ KNOWLEDGE_DIR: folder }: Folders): boolean {
  try {
    if (statSync(folder).isDirectory()) return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return false;
    throw new SetupError(knowledgeTexts().notOpened(folder, String(code)));
  }
  throw new SetupError(knowledgeTexts().isAFile(folder));
}

export function liveSource(stored: readonly Source[], { KNOWLEDGE_DIR }: Folders): Source {
  const plain = {
    name: "KNOWLEDGE_DIR",
    server: undefined,
    include: [],
    exclude: [],
    only: [],
    state: newState(),
  };
  const own = stored.find(({ id }) => id === LIVE_FOLDER);
  return { ...plain, ...own, id: LIVE_FOLDER, kind: "live", address: realFolder(KNOWLEDGE_DIR) };
}

export function indexedFolder(
  { id, address: folder, include, exclude, linkBase }: Source,
  dataDir: string,
): Indexed {
  const options = { folder, include, exclude, linkBase };
  const from = { ...options, closedFolders: [realFolder(dataDir)] };
  return { id, directory: cacheDirectory(resolve(dataDir), id, options), revision: 0, from };
}
