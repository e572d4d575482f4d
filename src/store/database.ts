import type { Share } from "../base/place.js";
import type { Db } from "./schema.js";

/** The right to run a share of the conversations. A killed process loses it at once. */
export interface Lease {
  /** Aborts if the lease is lost. */
  readonly lost: AbortSignal;
  release(): Promise<void>;
}

/** The few things that SQLite and PostgreSQL do differently. Every query above this serves both. */
export interface Database {
  readonly db: Db;
  /** Transactions run one at a time, across all processes, so each may read and then write. */
  transaction<T>(work: (db: Db) => Promise<T>): Promise<T>;
  hasTable(db: Db, name: string): Promise<boolean>;
  /** Whether writes are known to fail, although reads may still work. */
  refusesWrites(): boolean;
  /** Undefined if another process holds the share and this one should stand by. */
  lease(share: Share): Promise<Lease | undefined>;
  /** Removes the traces of deleted text from the database's files, as far as it can. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}
