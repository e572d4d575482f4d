import { readdirSync, realpathSync, statSync } from "node:fs";
import { extname, isAbsolute, join, relative, sep } from "node:path";
import { MAX_FILE_BYTES, reasonOf, type SkippedFile } from "../documents/document.js";
import { MAX_DEPTH, MAX_ENTRIES, REASONS } from "../documents/reason-texts.js";

const READABLE =
  /^\.(?:md|markdown|mdx|txt|text|rst|adoc|jsonl?|ya?ml|csv|tsv|html?|xhtml|pdf|doc[xm]?|xls[xmb]?|ppt[xm]?|rtf)$/i;
/** Hidden files, editors' leftovers and the assets of pages, which nobody expects to be searched. */
const IGNORED =
  /^\.|^~\$|~$|^(?:node_modules|__MACOSX|Thumbs\.db|desktop\.ini)$|\.(?:png|jpe?g|gif|webp|svg|ico|css|woff2?|ttf|tmp|swp)$/i;
/** Programs' settings are no documents, and may hold keys. */
const SETTINGS =
  /^(?:package|mcp|[jt]sconfig.*|(?:docker-)?compose.*|.*-lock|.*(?:secret|credential).*)\.(?:json|ya?ml)$/i;

interface FolderScan {
  /** For each file, a text that changes when the file does. Paths are relative and use "/". */
  stamps: Map<string, string>;
  skipped: SkippedFile[];
}

/** Lists the files worth reading. `folder` and `excluded` are real paths. */
export function scanFolder(folder: string, excluded: string): FolderScan {
  const scan: FolderScan = { stamps: new Map(), skipped: [] };
  const visited = new Set([excluded]);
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
      if (IGNORED.test(entry.name) || SETTINGS.test(entry.name)) continue;
      const file = name === "" ? entry.name : `${name}/${entry.name}`;
      const direct = join(path, entry.name);
      attempt(file, () => visitEntry(file, entry.isSymbolicLink() ? follow(direct) : direct, depth));
    }
  }

  function visitEntry(file: string, path: string, depth: number): void {
    const stats = statSync(path);
    if (stats.isDirectory()) {
      if (!visited.has(path)) visitFolder(file, path, depth + 1);
      return;
    }
    if (!stats.isFile() || !READABLE.test(extname(file))) throw new Error(REASONS.unsupported);
    if (stats.size > MAX_FILE_BYTES) throw new Error(REASONS.too_large);
    scan.stamps.set(file, [stats.size, stats.mtimeMs, stats.ctimeMs].join());
  }

  /** Members can read all that is indexed, so a link must not bring in the rest of the disk. */
  function follow(link: string): string {
    const target = realpathSync(link);
    const route = relative(folder, target);
    if (route.split(sep)[0] === ".." || isAbsolute(route)) {
      throw new Error(REASONS.outside);
    }
    return target;
  }

  function attempt(file: string, visit: () => void): void {
    try {
      visit();
    } catch (error) {
      scan.skipped.push({ file, reason: reasonOf(error) });
    }
  }

  attempt(".", () => visitFolder("", folder, 0));
  return scan;
}
