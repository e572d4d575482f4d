import { MEBIBYTE } from "../../base/bytes.js";
import { firstThatFit } from "../../base/flow/batch.js";
import { SECOND } from "../../base/time/clock.js";
import { giveWay } from "../../store/give-way.js";
import { type DocumentEntry, type StoredDocument, storedForm } from "../../store/tables/documents.js";
import { newRevision } from "../../store/tables/sources.js";
import type { SkippedFile } from "../documents/document.js";
import { REASONS } from "../documents/reason-texts.js";
import { type Found, SourceError } from "./fetching.js";
import type { Lease } from "./lease.js";
import { MAX_DOCUMENT_BYTES } from "./limits.js";

const BATCH = { rows: 100, bytes: MEBIBYTE / 2, ms: 2 * SECOND };
/** During a long sync, the indexes take up what has come this often. */
const PUBLISH_EVERY_MS = 15 * SECOND;
const SKIPPED_NAMED = 50;

/** What a sync has done so far. */
export class Tally {
  total = 0;
  done = 0;
  changed = 0;
  removed = 0;
  failed = 0;
  skippedCount = 0;
  /** The first of the files that were skipped or failed. */
  readonly skipped: SkippedFile[] = [];
}

/** Stores one sync's findings as they come. Nothing is deleted until the source has been seen whole. */
export class Intake {
  readonly tally = new Tally();
  readonly #kept = new Set<string>();
  #documents: StoredDocument[] = [];
  #versions: [path: string, version: string][] = [];
  #writtenAt = performance.now();
  #publishedAt = -Infinity;
  #keptBytes = 0;

  /**
   * @param entries what is stored, which this keeps up to date
   * @param prefix is put before each version
   */
  constructor(
    private readonly lease: Lease,
    readonly entries: Map<string, DocumentEntry>,
    private readonly prefix: string,
    private readonly room: { bytes: number; limit: number },
  ) {}

  async take(found: Exclude<Found, { kind: "end" }>): Promise<void> {
    if (found.kind === "total") {
      this.tally.total = found.count;
      return;
    }
    this.tally.done++;
    if (found.kind === "document")
      this.#takeDocument(storedForm(found.path, this.prefix + found.version, found.document));
    else if (found.kind === "unchanged") this.#keep(found.path, found.version && this.prefix + found.version);
    else this.#note(found.path, found.reason);
    if (found.kind === "failed") {
      this.tally.failed++;
      this.#keep(found.path);
    }
    const waiting = this.#documents.length + this.#versions.length;
    const bytes = this.#documents.reduce((sum, document) => sum + document.bytes, 0);
    const isDue = waiting > 0 && performance.now() - this.#writtenAt > BATCH.ms;
    if (waiting >= BATCH.rows || bytes >= BATCH.bytes || isDue) await this.flush();
  }

  get keptCount(): number {
    return this.#kept.size;
  }

  async flush(): Promise<void> {
    const [batch, versions] = [this.#documents, this.#versions];
    [this.#documents, this.#versions, this.#writtenAt] = [[], [], performance.now()];
    if (batch.length + versions.length === 0) return;
    const publishes = batch.length > 0 && this.#writtenAt - this.#publishedAt > PUBLISH_EVERY_MS;
    if (publishes) this.#publishedAt = this.#writtenAt;
    await giveWay();
    const count = this.entries.size + batch.filter(({ path }) => !this.entries.has(path)).length;
    await this.lease.write(async ({ documents }, state) => {
      await documents.put(this.lease.id, batch);
      for (const [path, version] of versions) await documents.setVersion(this.lease.id, path, version);
      return publishes ? { ...state, contents: newRevision(), documents: count } : undefined;
    });
    for (const { document: _text, ...entry } of batch) this.entries.set(entry.path, entry);
  }

  /** Deletes what no finding has named. The fetcher was not told of older versions, so a failure may hide those. */
  deleteGone(): Promise<void> {
    const isOlder = (path: string): boolean => !this.entries.get(path)?.version.startsWith(this.prefix);
    return this.deleteAllBut((path) => this.#kept.has(path) || (this.tally.failed > 0 && isOlder(path)));
  }

  async deleteAllBut(isKept: (path: string) => boolean): Promise<void> {
    const gone = [...this.entries.keys()].filter((path) => !isKept(path));
    while (gone.length > 0) {
      const sizeOf = (path: string): number => this.entries.get(path)?.bytes ?? 0;
      const some = gone.splice(0, firstThatFit(gone.slice(0, BATCH.rows), BATCH.bytes, sizeOf).length);
      await giveWay();
      await this.lease.write(async ({ documents }, state) => {
        await documents.delete(this.lease.id, some);
        return gone.length === 0 ? { ...state, contents: newRevision() } : undefined;
      });
      for (const path of some) this.entries.delete(path);
      this.tally.removed += some.length;
    }
  }

  #takeDocument(document: StoredDocument): void {
    const { path, version, digest, bytes } = document;
    if (bytes > MAX_DOCUMENT_BYTES) this.#note(path, REASONS.too_long);
    else if (this.entries.get(path)?.digest === digest) this.#keep(path, version);
    else if (!this.#kept.has(path)) {
      this.#count(path, bytes);
      this.#documents.push(document);
      this.tally.changed++;
    }
  }

  #keep(path: string, version?: string): void {
    const entry = this.entries.get(path);
    if (!entry || this.#kept.has(path)) return;
    this.#count(path, entry.bytes);
    if (version && version !== entry.version) this.#versions.push([path, version]);
  }

  #count(path: string, bytes: number): void {
    this.#keptBytes += bytes;
    if (this.#keptBytes > this.room.bytes)
      throw new SourceError("too_much_text", String(this.room.limit / MEBIBYTE));
    this.#kept.add(path);
  }

  #note(file: string, reason: string): void {
    if (this.tally.skippedCount++ < SKIPPED_NAMED)
      this.tally.skipped.push({ file: file.slice(0, 200), reason });
  }
}
