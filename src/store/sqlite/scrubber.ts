import { SECOND } from "../../base/time/clock.js";
import type { Db } from "../schema.js";
import type { GuardedConnection } from "./connection.js";
import { countPages, wipeUnusedSpace } from "./wipe.js";

const RETRY_MS = SECOND;
/** A wipe reads the whole file. This wait before it, four minutes a gigabyte, keeps wipes to a small share of the time. */
const WAIT_MS_PER_PAGE = 1;

/** Closed at exit, in case the process ends without closing them, as when a shutdown times out. */
const open = new Set<GuardedConnection>();
process.on("exit", () => {
  for (const connection of open) connection.close();
});

/** Takes erased text out of the write-ahead log and out of the pages' unused space. */
export class Scrubber {
  #retry: NodeJS.Timeout | undefined;
  #nextWipe: NodeJS.Timeout | undefined;

  constructor(
    private readonly db: Db,
    private readonly connection: GuardedConnection,
  ) {
    open.add(connection);
  }

  /** "wholly" wipes the pages and empties the log. "now" leaves the pages to the background, and "soon" leaves both. */
  async scrub(when: "now" | "soon" | "wholly"): Promise<void> {
    if (when === "wholly") await wipeUnusedSpace(this.db);
    else this.#wipeAfter(WAIT_MS_PER_PAGE * (await countPages(this.db)));
    if (when !== "soon") await this.#emptyLog();
  }

  async close(): Promise<void> {
    clearTimeout(this.#retry);
    clearTimeout(this.#nextWipe);
    open.delete(this.connection);
    await this.db.destroy();
    // Kysely closes only a connection that it has used.
    this.connection.close();
  }

  #wipeAfter(ms: number): void {
    if (!open.has(this.connection)) return;
    this.#nextWipe ??= setTimeout(() => {
      this.#nextWipe = undefined;
      wipeUnusedSpace(this.db)
        .then(() => this.#emptyLog())
        .catch(() => this.#wipeAfter(Math.max(ms, 5 * RETRY_MS)));
    }, ms).unref();
  }

  /** Waits for no other process, such as a backup. If it is held up or fails, it tries again until it is done. */
  async #emptyLog(): Promise<void> {
    let isEmpty = false;
    try {
      // Holding the one connection keeps transactions out.
      isEmpty = await this.db.connection().execute(async () => this.connection.emptyLog(0));
    } finally {
      clearTimeout(this.#retry);
      if (!isEmpty && open.has(this.connection))
        this.#retry = setTimeout(() => this.#emptyLog().catch(() => undefined), RETRY_MS).unref();
    }
  }
}
