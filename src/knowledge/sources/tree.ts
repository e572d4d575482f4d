// Reads the documents among the files of a folder or a commit.
import { posix } from "node:path";
import { type Document, readDocument, reasonOf, type SkippedFile } from "../documents/document.js";
import { REASONS } from "../documents/reason-texts.js";
import { type FetchJob, type Found, SourceError } from "./fetching.js";
import { chooserOf, matcherOf, type Patterns } from "./patterns.js";

const READABLE =
  /\.(?:md|markdown|mdx|txt|text|rst|adoc|jsonl?|ya?ml|csv|tsv|html?|xhtml|pdf|doc[xm]?|xls[xmb]?|ppt[xm]?|rtf)$/i;
/** Documents that cannot be read. Any other file is source code or an asset, and nobody expects it to be searched. */
const UNREADABLE =
  /\.(?:od[tsp]|wps|et|dps|pages|numbers|key|epub|mobi|chm|ofd|xps|one|mht(?:ml)?|eml|msg|zip|rar|7z)$/i;
/** Hidden files and editors' leftovers. */
const HIDDEN = /^\.|^~\$|~$|^(?:node_modules|__MACOSX)$/i;
/** Programs' settings are no documents, and may hold keys. */
const SETTINGS =
  /^(?:package|mcp|[jt]sconfig.*|(?:docker-)?compose.*|.*-lock|.*(?:secret|credential).*)\.(?:json|ya?ml)$/i;

export interface Tree {
  /** For each file that `isListed` lets through, a text that changes when the file does. Paths use "/". */
  stamps: ReadonlyMap<string, string>;
  read(path: string): Promise<Buffer>;
}

export interface TreeOptions extends Patterns {
  linkBase?: string | undefined;
}

/** Whether a file or folder of this name belongs in a tree. */
export function isListed(name: string): boolean {
  return !HIDDEN.test(name) && !SETTINGS.test(name);
}

/** The paths to read, and those of the documents in a format that cannot be. */
export function documentsIn({ stamps }: Tree, patterns: Patterns): { paths: string[]; unreadable: string[] } {
  const isChosen = chooserOf(patterns);
  const matching = (format: RegExp): string[] =>
    [...stamps.keys()].filter((path) => format.test(path) && isChosen(path));
  return { paths: matching(READABLE), unreadable: matching(UNREADABLE) };
}

/** A version lists the stamps of a document's file and of those that it includes. */
export function isCurrent({ stamps }: Tree, version: string): boolean {
  const files: [path: string, stamp: string][] = JSON.parse(version);
  return files.every(([path, stamp]) => (stamps.get(path) ?? "") === stamp);
}

export async function readFromTree(
  tree: Tree,
  path: string,
  { exclude, linkBase }: TreeOptions,
): Promise<{ version: string; read: Document | SkippedFile }> {
  const used = new Set([path]);
  const include = async (wanted: string): Promise<Buffer | undefined> => {
    const other = posix.normalize(wanted);
    used.add(other);
    return tree.stamps.has(other) && !matcherOf(exclude)(other) ? tree.read(other) : undefined;
  };
  const read = await tree.read(path).then(
    (bytes) => readDocument({ path, bytes, linkBase, include }),
    (error: unknown) => ({ file: path, reason: reasonOf(error) }),
  );
  return { version: JSON.stringify([...used].map((one) => [one, tree.stamps.get(one) ?? ""])), read };
}

/** All findings but `end`. */
export async function* syncTree(tree: Tree, job: FetchJob): AsyncGenerator<Found> {
  const { paths, unreadable } = documentsIn(tree, job);
  if (paths.length > job.limits.documents)
    throw new SourceError("too_many_documents", String(job.limits.documents));
  yield { kind: "total", count: paths.length + unreadable.length };
  for (const path of unreadable) yield { kind: "skipped", path, reason: REASONS.unsupported };
  for (const path of paths) {
    const known = job.known.get(path);
    if (known && isCurrent(tree, known)) {
      yield { kind: "unchanged", path };
      continue;
    }
    const { version, read } = await readFromTree(tree, path, job);
    if ("text" in read) yield { kind: "document", path, version, document: read };
    else yield { kind: "skipped", path, reason: read.reason };
  }
}
