import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAY, HOUR } from "../../base/time/clock.js";
import { type Manifest, readManifest, SEGMENT_SUFFIX } from "./segment.js";

/** Raise this with any change to how files are read, cut, analysed or stored. */
export const FORMAT = 6;
const ABANDONED_AFTER_MS = 30 * DAY;
const SCRATCH = "scratch";

export interface Segment extends Manifest {
  path: string;
}

/** The directory of segments for one source. Other processes may add to it or delete from it. */
export class IndexCache {
  #verified = new Map<string, Segment>();

  constructor(readonly directory: string) {}

  /** The sound segments, in an order that every process agrees on. Damaged ones are deleted. */
  segments(): Segment[] {
    mkdirSync(this.directory, { recursive: true });
    const verified = new Map<string, Segment>();
    for (const name of readdirSync(this.directory).sort()) {
      const path = join(this.directory, name);
      if (!name.endsWith(SEGMENT_SUFFIX)) {
        removeIfOlder(path, HOUR);
        continue;
      }
      try {
        const { size, mtimeMs } = statSync(path);
        const version = [name, size, mtimeMs].join();
        verified.set(version, this.#verified.get(version) ?? { ...readManifest(path), path });
      } catch {
        rmSync(path, { force: true, recursive: true });
      }
    }
    this.#verified = verified;
    return [...verified.values()];
  }
}

export function cacheRoot(dataDir: string): string {
  return join(dataDir, "knowledge-index");
}

/** @param options whatever else decides how the source's files are read */
export function cacheDirectory(dataDir: string, source: string, options: unknown = ""): string {
  // Word boundaries come from ICU, so its version is part of the format.
  const key = createHash("sha256").update(JSON.stringify([FORMAT, process.versions.icu, options]));
  return join(cacheRoot(dataDir), `${source}.${key.digest("hex").slice(0, 16)}`);
}

/** Deletes the indexes of removed sources, and what other formats and killed syncs have left behind. */
export function removeAbandoned(
  dataDir: string,
  sources: ReadonlySet<string>,
  inUse: readonly string[],
): void {
  const root = cacheRoot(dataDir);
  for (const name of existsSync(root) ? readdirSync(root) : []) {
    const [path, source = ""] = [join(root, name), ...name.split(".")];
    if (source === SCRATCH) removeIfOlder(path, DAY);
    else if (!sources.has(source)) rmSync(path, { force: true, recursive: true });
    else if (!inUse.includes(path)) removeIfOlder(path, ABANDONED_AFTER_MS);
  }
}

/** An empty folder for one sync. */
export function makeScratch(dataDir: string): string {
  mkdirSync(cacheRoot(dataDir), { recursive: true, mode: 0o700 });
  return mkdtempSync(join(cacheRoot(dataDir), `${SCRATCH}.`));
}

function removeIfOlder(path: string, ageMs: number): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && Date.now() - stats.mtimeMs > ageMs) rmSync(path, { force: true, recursive: true });
}
