import { MEBIBYTE } from "../../base/bytes.js";
import { giveWay } from "../../store/give-way.js";
import type { DocumentEntry, Documents } from "../../store/tables/documents.js";
import type { StoredBatch } from "./rounds.js";

const BATCH_BYTES = 4 * MEBIBYTE;
const READ_AT_ONCE = 100;

/** Feeds one revision of a source's documents to the indexer, a batch at a time. */
export class StoredDocuments {
  /** Set it when the documents may have changed. */
  revision = 0;
  #entries: Map<string, DocumentEntry> | undefined;
  /** The revision that `#entries` were listed at. */
  #listedAt: number | undefined;

  constructor(
    private readonly table: Documents,
    private readonly source: string,
  ) {}

  /** @param waiting the paths that the index lacked after the last round */
  readonly nextBatch = async (waiting: readonly string[]): Promise<StoredBatch> => {
    // What has changed comes in the round that drops its old text, so that no search falls between the two.
    const changed = this.#listedAt === this.revision ? [] : await this.#reload(this.revision);
    const entries = this.#entries ?? new Map<string, DocumentEntry>();
    const paths: string[] = [];
    let bytes = 0;
    for (const path of new Set([...changed, ...waiting])) {
      if (bytes >= BATCH_BYTES) break;
      bytes += entries.get(path)?.bytes ?? 0;
      paths.push(path);
    }
    const documents = new Map<string, string>();
    for (let at = 0; at < paths.length; at += READ_AT_ONCE) {
      await giveWay();
      const some = paths.slice(at, at + READ_AT_ONCE);
      const rows = await this.table.get(this.source, some);
      // A sync may have changed or deleted them since they were listed.
      for (const path of some) entries.delete(path);
      for (const { document, ...entry } of rows) {
        entries.set(entry.path, entry);
        documents.set(entry.path, document);
      }
    }
    return { digests: new Map(Array.from(entries, ([path, { digest }]) => [path, digest])), documents };
  };

  /** Returns the paths that are new or changed. */
  async #reload(revision: number): Promise<string[]> {
    const before = this.#entries;
    this.#entries = await this.table.entriesOf(this.source);
    this.#listedAt = revision;
    const isChanged = ({ path, digest }: DocumentEntry): boolean => before?.get(path)?.digest !== digest;
    return before ? [...this.#entries.values()].filter(isChanged).map(({ path }) => path) : [];
  }
}
