import type { Share } from "../base/place.js";
import type { Db } from "./schema.js";

/** The right to run a share of the conversations. A killed process loses it at once. */
export interface Lease {
  /** Aborts if the lease is lost. */
  readonly lost: AbortSignal;
  /** Takes a lost lease again, which renews `lost`. False if another process has it. Rejects if the database is down. */
  regain(): Promise<boolean>;
  release(): Promise<void>;
}

/**
 * What a transaction's decisions rest on: one member's rows, one conversation's, or the ledger. A single
 * statement rests on nothing, and goes through `transaction` only to share a commit on SQLite.
 */
export type Scope = { member: string } | { conversation: string } | "ledger" | "statement";

/** The few things that SQLite and PostgreSQL do differently. Every query above this serves both. */
export interface Database {
  readonly db: Db;
  /**
   * Without a scope it runs alone, across all processes, so it may read and then write anything. With one,
   * it may overlap transactions of other scopes, so none of those may write what it has read. It may also
   * be rolled back and run again, so it should do nothing but read and write tables.
   */
  transaction<T>(work: (db: Db) => Promise<T>, scope?: Scope): Promise<T>;
  hasTable(db: Db, name: string): Promise<boolean>;
  /** Whether writes are known to fail, although reads may still work. */
  refusesWrites(): boolean;
  /** Undefined if another process holds the share and this one should stand by. */
  lease(share: Share): Promise<Lease | undefined>;
  /**
   * Removes the traces of deleted text from the database's files: as far as it can now, and the rest soon.
   * "wholly" waits for the rest too, for a process that is about to exit.
   */
  scrub(when?: "now" | "soon" | "wholly"): Promise<void>;
  close(): Promise<void>;
}
