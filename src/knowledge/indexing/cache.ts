import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { DAY, HOUR } from "../../base/time/clock.js";
import { type Manifest, readManifest, SEGMENT_SUFFIX } from "./segment.js";

/** Raise this with any change to how files are read, cut, analysed or stored. */
const FORMAT = 5;
const ABANDONED_AFTER_MS = 30 * DAY;

export interface Segment extends Manifest {
  path: string;
}

/** The directory of segments for one knowledge folder. Other processes may add to it or delete from it. */
export class IndexCache {
  readonly directory: string;
  #verified = new Map<string, Segment>();

  constructor(dataDir: string, folder: string) {
    // Word boundaries come from ICU, so its version is part of the format.
    const key = createHash("sha256").update([FORMAT, process.versions.icu, folder].join()).digest("hex");
    this.directory = join(dataDir, "knowledge-index", key.slice(0, 16));
  }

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

  /** Deletes what other folders and formats left behind. One that is still in use is rebuilt. */
  removeAbandoned(): void {
    const parent = dirname(this.directory);
    mkdirSync(parent, { recursive: true });
    for (const name of readdirSync(parent)) {
      if (name !== basename(this.directory)) removeIfOlder(join(parent, name), ABANDONED_AFTER_MS);
    }
  }
}

function removeIfOlder(path: string, ageMs: number): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && Date.now() - stats.mtimeMs > ageMs) rmSync(path, { force: true, recursive: true });
}
