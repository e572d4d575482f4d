import { readdirSync, realpathSync, statSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { MAX_FILE_BYTES, reasonOf, type SkippedFile } from "../documents/document.js";
import { MAX_DEPTH, MAX_ENTRIES, REASONS } from "../documents/reason-texts.js";
import { type FetchJob, type Found, SourceError } from "./fetching.js";
import { matcherOf } from "./patterns.js";
import { isListed, syncTree, type Tree } from "./tree.js";

/** No document includes these, so their changes need no watching. */
const ASSETS = /\.(?:png|jpe?g|gif|webp|svg|ico|woff2?|ttf|tmp|swp)$/i;

export interface FolderTree extends Tree {
  /** Files and folders that could not be looked at. "." is the folder itself. */
  unseen: SkippedFile[];
}

export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** `folder` and `closedFolders` are real paths. */
export function scanFolder(
  folder: string,
  { closedFolders, exclude }: Pick<FetchJob, "closedFolders" | "exclude">,
): FolderTree {
  const stamps = new Map<string, string>();
  const unseen: SkippedFile[] = [];
  const visited = new Set(closedFolders);
  const isExcluded = matcherOf(exclude);
  let entriesLeft = MAX_ENTRIES;

  function visitFolder(name: string, path: string, depth: number): void {
    if (depth > MAX_DEPTH) throw new Error(REASONS.too_deep);
    visited.add(path);
    // Links go last, so that a folder is known by its own name.
    const entries = readdirSync(path, { withFileTypes: true }).sort(
      (a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1),
    );
    for (const entry of entries) {
      if (entriesLeft-- <= 0) throw new Error(REASONS.too_many);
      const file = name === "" ? entry.name : `${name}/${entry.name}`;
      if (!isListed(entry.name) || ASSETS.test(entry.name) || isExcluded(file)) continue;
      const direct = join(path, entry.name);
      attempt(file, () => visitEntry(file, entry.isSymbolicLink() ? follow(direct) : direct, depth));
    }
  }

  function visitEntry(file: string, path: string, depth: number): void {
    const stats = statSync(path);
    if (stats.isFile()) stamps.set(file, [stats.size, stats.mtimeMs, stats.ctimeMs].join());
    else if (stats.isDirectory() && !visited.has(path)) visitFolder(file, path, depth + 1);
  }

  /** Members can read all that is indexed, so a link must not bring in what is left out, or the rest of the disk. */
  function follow(link: string): string {
    const target = realpathSync(link);
    const isClosed = closedFolders.some((closed) => isWithin(folder, closed) && isWithin(closed, target));
    const names = relative(folder, target).split(sep);
    // Kubernetes mounts each file as a link into a folder whose name starts with two dots.
    const isHidden = names.some((name) => !isListed(name) && !name.startsWith(".."));
    if (!isWithin(folder, target) || isClosed || isHidden || isExcluded(names.join("/")))
      throw new Error(REASONS.outside);
    return target;
  }

  function attempt(file: string, visit: () => void): void {
    try {
      visit();
    } catch (error) {
      unseen.push({ file, reason: reasonOf(error) });
    }
  }

  async function read(file: string): Promise<Buffer> {
    const path = join(folder, file);
    if ((await stat(path)).size > MAX_FILE_BYTES) throw new Error(REASONS.too_large);
    return readFile(path);
  }

  attempt(".", () => visitFolder("", folder, 0));
  return { stamps, unseen, read };
}

export async function* fetchFolder(job: FetchJob): AsyncGenerator<Found> {
  let folder: string;
  try {
    folder = realpathSync(job.address);
    readdirSync(folder);
  } catch (error) {
    throw new SourceError("no_folder", String((error as NodeJS.ErrnoException).code));
  }
  const tree = scanFolder(folder, job);
  if (tree.unseen.some(({ reason }) => reason === REASONS.too_many))
    throw new SourceError("too_many_documents", String(job.limits.documents));
  yield* syncTree(tree, job);
  for (const { file, reason } of tree.unseen) {
    // A folder that cannot be opened just now has not lost its documents.
    const hidden = [...job.known.keys()].filter((path) => path.startsWith(`${file}/`));
    if (hidden.length === 0 || reason === REASONS.outside) yield { kind: "skipped", path: file, reason };
    else for (const path of hidden) yield { kind: "failed", path, reason };
  }
  yield { kind: "end", version: "" };
}
