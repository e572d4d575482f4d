import type { PostgresPool, PostgresPoolClient } from "kysely";
import pg from "pg";
import { waitAtMost } from "../../base/flow/async.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";

export interface Timeouts {
  connectMs: number;
  /** The server cancels a statement after this long. We give up on a silent server a little later. */
  statementMs: number;
  /** The server ends a transaction that is left waiting, so a frozen process cannot keep the write lock. */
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

const POOL_SIZE = 8;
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

/** A silent server never answers a goodbye. */
export async function closeSoon(closing: Promise<void>): Promise<void> {
  await waitAtMost(SECOND, closing);
}

/** Called as work on a connection begins. What it returns throws once that work must not go on. */
export type Fence = () => () => void;

/** A pool that never hands out a connection again after it has failed or gone silent. */
export function createPool(url: string, timeouts: Timeouts, fence: Fence): PostgresPool {
  const pool = new pg.Pool({
    ...connectionOptions(url, timeouts),
    max: POOL_SIZE,
    idleTimeoutMillis: MINUTE,
  });
  // A failure reaches the query that it concerns. Unheard, these events would also end the process.
  pool.on("error", () => undefined);
  pool.on("connect", (client) => client.on("error", () => undefined));

  const connect = async (): Promise<PostgresPoolClient> => {
    const checkFence = fence();
    const client = await pool.connect();
    let broken = false;
    const query = async (text: string, values: unknown[]): Promise<unknown> => {
      // Closing the connection rolls back too, and a failed rollback would hide the cause.
      if (broken && text === "rollback") return { rows: [] };
      try {
        checkFence();
        const result = await client.query(text, values);
        checkFence();
        return result;
      } catch (error) {
        broken ||= !(error instanceof pg.DatabaseError && error.severity === "ERROR");
        // These two can quote a row, and errors are logged.
        if (error instanceof pg.DatabaseError) Object.assign(error, { detail: undefined, where: undefined });
        throw error;
      }
    };
    return { query, release: () => client.release(broken) } as PostgresPoolClient;
  };
  return { connect, end: () => closeSoon(pool.end()) };
}
