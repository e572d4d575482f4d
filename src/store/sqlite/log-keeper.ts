import { SECOND } from "../../base/time/clock.js";
import type { Db } from "../schema.js";
import type { GuardedConnection } from "./connection.js";

const RETRY_MS = SECOND;

/** For an exit that gives nothing time to close, such as the end of a shutdown's time limit. */
const open = new Set<GuardedConnection>();
process.on("exit", () => {
  for (const connection of open) connection.close();
});

/** Sees to it that the write-ahead log is emptied after an erasure, and however the process ends. */
export class LogKeeper {
  #retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly db: Db,
    private readonly connection: GuardedConnection,
  ) {
    open.add(connection);
  }

  /** A reader, such as a backup, holds on to the log. This does not wait for it, but comes back until done. */
  async empty(): Promise<void> {
    // Holding the one connection keeps transactions out.
    const isEmpty = await this.db.connection().execute(async () => this.connection.emptyLog(0));
    clearTimeout(this.#retry);
    // After a failure, the next erasure or the exit tries again.
    if (!isEmpty) this.#retry = setTimeout(() => this.empty().catch(() => undefined), RETRY_MS).unref();
  }

  async close(): Promise<void> {
    clearTimeout(this.#retry);
    open.delete(this.connection);
    await this.db.destroy();
    // Kysely closes only a connection that it has used.
    this.connection.close();
  }
}
