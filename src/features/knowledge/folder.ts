import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { extname, isAbsolute, join, relative, sep } from "node:path";
import { MINUTE } from "../../base/time/clock.js";
import { type ExtractionLimits, extractText, type Hints, isWebPage } from "../../files/extract.js";
import { listPages, type Reading } from "../../files/problem.js";
import { addressInHtml, addressInText } from "./address.js";
import { MAX_DEPTH, MAX_ENTRIES, REASONS } from "./reasons.js";

const HTML_HEAD_BYTES = 100_000;
const MAX_FILE_BYTES = 50 * 2 ** 20;
const LIMITS: ExtractionLimits = { characters: MAX_FILE_BYTES, timeoutMs: 2 * MINUTE };

const HTML = /^\.(?:html?|xhtml)$/i;
const TABLE = /^\.(?:csv|tsv)$/i;
const OFFICE = /^\.(?:docm?|xls[xmb]?|ppt[xm]?)$/i;
const READABLE =
  /^\.(?:md|markdown|mdx|txt|text|rst|adoc|csv|tsv|html?|xhtml|pdf|doc[xm]?|xls[xmb]?|ppt[xm]?|rtf)$/i;
/** Hidden files, editors' leftovers and the assets of pages, which nobody expects to be searched. */
const IGNORED =
  /^\.|^~\$|~$|^(?:node_modules|__MACOSX|Thumbs\.db|desktop\.ini)$|\.(?:png|jpe?g|gif|webp|svg|ico|css|woff2?|ttf|tmp|swp)$/i;

export interface Document extends Reading {
  /** The address that it gives as its own. */
  link: string | undefined;
}

export interface SkippedFile {
  file: string;
  reason: string;
}

export interface FolderScan {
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
      if (IGNORED.test(entry.name)) continue;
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

export async function readDocument(folder: string, file: string): Promise<Document | SkippedFile> {
  try {
    const bytes = readFileSync(join(folder, file));
    const format = formatOf(extname(file), bytes);
    if (format === "old_format" || format === "unsupported") return { file, reason: REASONS[format] };
    const extraction = await extractText(bytes, LIMITS, { format });
    if (extraction.kind === "refused") return { file, reason: REASONS[extraction.problem] };
    if (extraction.truncated) return { file, reason: REASONS.too_large };
    const inHead = format === "html" ? addressInHtml(bytes.toString("utf8", 0, HTML_HEAD_BYTES)) : undefined;
    return { ...extraction, link: inHead ?? addressInText(extraction.text) };
  } catch (error) {
    return { file, reason: reasonOf(error) };
  }
}

/** The pages of an indexed file that are missing from the index. */
export function skippedPages(file: string, pages: readonly number[]): SkippedFile {
  const label = `${file} (${pages.length === 1 ? "page" : "pages"} ${listPages(pages)})`;
  return { file: label, reason: REASONS.needs_ocr };
}

/** Web sites export HTML, XML or tab-separated text under the names of Office files. */
function formatOf(extension: string, bytes: Buffer): Hints["format"] | "old_format" | "unsupported" {
  if (HTML.test(extension)) return "html";
  if (TABLE.test(extension)) return "csv";
  if (!OFFICE.test(extension)) return undefined;
  const start = bytes.toString("utf8", 0, 2000);
  if (isWebPage(start)) return "html";
  if (/^\s*(?:<|MIME-Version:|\{\\rtf)/i.test(start)) return "old_format";
  // A real Office file is binary, and is known by its content.
  if (start.includes("\0")) return undefined;
  return /^\.xls$/i.test(extension) && /[\t,]/.test(start) ? "csv" : "unsupported";
}

function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === undefined ? message : `it cannot be opened (${code})`;
}
