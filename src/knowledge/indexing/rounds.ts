// A round of indexing, as the bot's thread asks for it and the indexer's thread runs it.
import type { Document } from "../documents/document.js";
import { REASONS } from "../documents/reason-texts.js";
import { scanFolder } from "../sources/folder.js";
import { documentsIn, isCurrent, readFromTree, type TreeOptions } from "../sources/tree.js";
import { type Contents, Indexer, type IndexState } from "./indexer.js";
import { fingerprintOf } from "./searcher.js";

/** A folder that is indexed where it lies. */
export interface LiveFolder extends TreeOptions {
  /** Real paths. */
  folder: string;
  closedFolders: readonly string[];
}

/** A source whose documents are in the database, with some of those that the index lacks. */
export interface StoredBatch {
  digests: ReadonlyMap<string, string>;
  /** As JSON, by path. */
  documents: ReadonlyMap<string, string>;
}

export interface Round {
  directory: string;
  of: LiveFolder | StoredBatch;
  budgetMs: number;
  /** The `fingerprint` of the state that the caller has. */
  known?: string | undefined;
}

/** Undefined if the caller's state is still right. */
export type RoundResult = (IndexState & { fingerprint: string }) | undefined;

/** Rounds may overlap, but not those of one directory. */
export interface Rounds {
  run(round: Round): Promise<RoundResult>;
  close(): Promise<unknown>;
}

export function runRounds(): Rounds["run"] {
  // An indexer remembers which segments it has verified. One that is done with stored documents can go.
  const indexers = new Map<string, Indexer>();
  return async ({ directory, of, budgetMs, known }) => {
    const indexer = indexers.get(directory) ?? new Indexer(directory);
    indexers.set(directory, indexer);
    const state = await indexer.refresh(() => ("folder" in of ? inFolder(of) : inBatch(of)), budgetMs);
    const { status, segments } = state;
    if (status.isCurrent && !("folder" in of)) indexers.delete(directory);
    const fingerprint = JSON.stringify([status, fingerprintOf(segments), segments.map(({ path }) => path)]);
    return fingerprint === known ? undefined : { ...state, fingerprint };
  };
}

function inFolder(options: LiveFolder): Contents {
  const tree = scanFolder(options.folder, options);
  const { paths, unreadable } = documentsIn(tree, options);
  return {
    files: new Set(paths),
    skipped: [...tree.unseen, ...unreadable.map((file) => ({ file, reason: REASONS.unsupported }))],
    isCurrent: (_file, version) => isCurrent(tree, version),
    read: (file) => readFromTree(tree, file, options),
  };
}

function inBatch({ digests, documents }: StoredBatch): Contents {
  return {
    files: new Set(digests.keys()),
    skipped: [],
    isCurrent: (file, version) => digests.get(file) === version,
    async read(file): ReturnType<Contents["read"]> {
      const [json, version] = [documents.get(file), digests.get(file)];
      return json && version ? { version, read: JSON.parse(json) as Document } : undefined;
    },
  };
}
