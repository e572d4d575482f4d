import type { SqliteDatabase, SqliteStatement } from "kysely";
import type Libsql from "libsql";

type Changes = ReturnType<SqliteStatement["run"]>;

/** libsql is synchronous: while it waits for a lock, so does the whole process. */
export const BUSY_TIMEOUT_MS = 2000;
/** Once a lock has outlasted that, waiting as long for every write would freeze the bot. */
const IMPATIENT_TIMEOUT_MS = 10;
const MAX_PREPARED_STATEMENTS = 200;

/** libsql as Kysely wants it, made safe against a locked, full or damaged database. */
export class GuardedConnection implements SqliteDatabase {
  /** Kysely prepares each query anew, which costs libsql more than running it. */
  readonly #statements = new Map<string, SqliteStatement>();
  #lockedOut = false;
  #isFull = false;
  #isClosed = false;
  #damage: unknown;

  constructor(private readonly libsql: Libsql.Database) {}

  prepare(query: string): SqliteStatement {
    let statement = this.#statements.get(query);
    if (!statement) {
      if (this.#statements.size >= MAX_PREPARED_STATEMENTS) this.#statements.clear();
      statement = this.#guarded(query);
      this.#statements.set(query, statement);
    }
    return statement;
  }

  #guarded(query: string): SqliteStatement {
    if (query === "begin") return asStatement(() => this.#begin());
    if (query === "rollback") return asStatement(() => this.#rollBack());
    const statement = this.#watch(() => this.libsql.prepare(query) as unknown as SqliteStatement);
    const isWrite = /^\s*(insert|update|delete)/.test(query);
    const execute = <T>(act: () => T): T => this.#watch(() => (isWrite ? this.#write(act) : act()));
    return {
      reader: statement.reader,
      all: (parameters): unknown[] => execute(() => statement.all(parameters)),
      run: (parameters): Changes => {
        const result = execute(() => statement.run(parameters));
        if (result.changes > 0 && isWrite) this.#isFull = false;
        return result;
      },
      iterate: (parameters): IterableIterator<unknown> => statement.iterate(parameters),
    };
  }

  /** Damage lasts. A full disk counts until a write gets through again. */
  refusesWrites(): boolean {
    return this.#isFull || this.#damage !== undefined;
  }

  /** Moves the write-ahead log into the database's own file. False if a reader held it for over `waitMs`. */
  emptyLog(waitMs: number): boolean {
    if (this.#damage) throw this.#damage;
    this.libsql.exec(`pragma busy_timeout = ${waitMs}`);
    try {
      const [result] = this.prepare("pragma wal_checkpoint(truncate)").all([]);
      return (result as { busy: number }).busy === 0;
    } finally {
      this.#resetTimeout();
    }
  }

  /** libsql skips SQLite's closing checkpoint while a prepared statement lives, which leaves data in the log. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    try {
      this.#rollBack();
      this.emptyLog(BUSY_TIMEOUT_MS);
    } catch {
      // The disk is full or the file damaged. The log stays, and the next start reads it.
    }
    this.libsql.close();
  }

  /**
   * Takes the lock before the statement runs. libsql never resets a prepared statement that met a lock,
   * and from then on other writes would report success without being committed.
   */
  #write<T>(act: () => T): T {
    if (this.libsql.inTransaction) return act();
    this.#begin();
    try {
      const result = act();
      this.libsql.exec("commit");
      return result;
    } finally {
      this.#rollBack();
    }
  }

  /** Immediate, as a transaction that reads and then writes fails at once if another process wrote between. */
  #begin(): void {
    // Writing to a damaged file could spread the damage.
    if (this.#damage) throw this.#damage;
    try {
      this.#watch(() => this.libsql.exec("begin immediate"));
      this.#setLockedOut(false);
    } catch (error) {
      this.#setLockedOut(codeOf(error).startsWith("SQLITE_BUSY"));
      throw error;
    }
  }

  /** After a full disk SQLite has rolled back by itself, and a second rollback would hide the cause. */
  #rollBack(): void {
    if (this.libsql.inTransaction) this.libsql.exec("rollback");
  }

  #setLockedOut(lockedOut: boolean): void {
    if (lockedOut === this.#lockedOut) return;
    this.#lockedOut = lockedOut;
    this.#resetTimeout();
  }

  #resetTimeout(): void {
    this.libsql.exec(`pragma busy_timeout = ${this.#lockedOut ? IMPATIENT_TIMEOUT_MS : BUSY_TIMEOUT_MS}`);
  }

  #watch<T>(act: () => T): T {
    try {
      return act();
    } catch (error) {
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error))) this.#damage ??= error;
      if (codeOf(error) === "SQLITE_FULL") this.#isFull = true;
      throw error;
    }
  }
}

function codeOf(error: unknown): string {
  return String((error as { code?: unknown }).code);
}

function asStatement(act: () => void): SqliteStatement {
  const run = (): Changes => {
    act();
    return { changes: 0, lastInsertRowid: 0 };
  };
  return { reader: false, run, all: () => [], iterate: () => [].values() };
}
