import type { PostgresPool } from "kysely";
import pg from "pg";
import { waitAtMost } from "../../base/flow/async.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { Kysely, PostgresDialect } from "../library.js";
import type { Db } from "../schema.js";
import { Semaphore, StallTimer } from "./waiting.js";

export interface Timeouts {
  connectMs: number;
  /** The server cancels a statement after this long. We give up on a silent server a little later. */
  statementMs: number;
  /** The server ends a transaction that is left waiting, so a frozen process cannot keep its locks. */
  idleTransactionMs: number;
  /** The server frees the shards of a process that it has not heard from for this long. */
  leaseMs: number;
}

export const SERVING: Timeouts = {
  connectMs: 5 * SECOND,
  statementMs: 15 * SECOND,
  idleTransactionMs: 5 * SECOND,
  leaseMs: 10 * SECOND,
};

/** For migrations and copies. */
export const BULK: Timeouts = { ...SERVING, statementMs: 10 * MINUTE, idleTransactionMs: MINUTE };

/** A process opens one more connection for each lease that it holds. */
export const POOL_SIZE = 8;
const { INT8, NUMERIC } = pg.types.builtins;

export function connectionOptions(url: string, timeouts: Timeouts): pg.ClientConfig {
  // Times, counts and sums all fit a double, and SQLite gives them as numbers too.
  const types = new pg.TypeOverrides();
  for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);
  return {
    connectionString: url,
    types,
    fallback_application_name: "liaobot",
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
    connectionTimeoutMillis: timeouts.connectMs,
    statement_timeout: timeouts.statementMs,
    query_timeout: timeouts.statementMs * 1.2,
    idle_in_transaction_session_timeout: timeouts.idleTransactionMs,
  };
}

/** Bounds the wait for a close, which an unresponsive server never answers. */
export async function closeSoon(closing: Promise<void>): Promise<void> {
  await waitAtMost(SECOND, closing);
}

/** Call it when work on a connection begins. The check that it returns throws once a lease has been lost. */
export type Fence = () => () => void;

export interface Client {
  /** Is sent at once, without waiting for the answers to earlier queries. They run in order. */
  query(text: string, values?: unknown[]): Promise<pg.QueryResult>;
  /** Never rejects, which would hide the cause. */
  rollBack(): Promise<void>;
  release(): void;
}

export interface Pool<Lent = Client> {
  connect(): Promise<Lent>;
  end(): Promise<void>;
}

export function queriesOn(pool: Pool<Omit<Client, "rollBack">>): Db {
  return new Kysely({ dialect: new PostgresDialect({ pool: pool as unknown as PostgresPool }) });
}

/** A pool that never hands out a connection again after it has failed or gone silent. */
export function createPool(url: string, timeouts: Timeouts, fence: Fence): Pool {
  const pool = new pg.Pool({
    ...connectionOptions(url, timeouts),
    pipeline: true,
    max: POOL_SIZE,
    idleTimeoutMillis: MINUTE,
  });
  // The query itself gets the error. Without a listener, these events would also crash the process.
  pool.on("error", () => undefined);
  pool.on("connect", (client) => client.on("error", () => undefined));
  // In the pool's own queue a waiter would time out however well the server is keeping up.
  const semaphore = new Semaphore(POOL_SIZE);
  const stallTimer = new StallTimer(timeouts.connectMs);

  const connect = async (): Promise<Client> => {
    const [checkFence, checkProgress] = [fence(), stallTimer.begin()];
    await semaphore.enter();
    let client: pg.PoolClient;
    try {
      checkProgress();
      client = await pool.connect();
    } catch (error) {
      semaphore.leave();
      throw error;
    }
    let broken = false;
    const query: Client["query"] = async (text, values) => {
      // Closing the connection rolls back too, and a failed rollback would hide the cause.
      if (broken && text === "rollback") return { rows: [] } as unknown as pg.QueryResult;
      try {
        checkFence();
        const result = await client.query(text, values);
        stallTimer.noteProgress();
        checkFence();
        return result;
      } catch (error) {
        broken ||= !(error instanceof pg.DatabaseError && error.severity === "ERROR");
        // These two can quote a row, and errors are logged.
        if (error instanceof pg.DatabaseError) Object.assign(error, { detail: undefined, where: undefined });
        throw error;
      }
    };
    return {
      query,
      async rollBack(): Promise<void> {
        await query("rollback").catch(() => {
          broken = true;
        });
      },
      release(): void {
        client.release(broken);
        semaphore.leave();
      },
    };
  };
  return { connect, end: () => closeSoon(pool.end()) };
}
