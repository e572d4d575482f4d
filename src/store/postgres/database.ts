import { messageOf, SetupError } from "../../base/errors.js";
import type { Share } from "../../base/place.js";
import type { Database, Lease } from "../database.js";
import { sql } from "../library.js";
import type { Db } from "../schema.js";
import { describePostgres, isAmbiguous } from "../settings.js";
import { storeTexts } from "../texts.js";
import { type PostgresLease, SERVING_LOCK, takeLease } from "./lease.js";
import { BULK, closeSoon, createPool, type Fence, queriesOn, SERVING, type Timeouts } from "./pool.js";
import { transactionsOn } from "./transactions.js";

/** The first version with `idle_session_timeout`, which frees a frozen process's shards. */
const OLDEST_VERSION = 14;

const NO_FENCE: Fence = () => (): void => undefined;

export async function openPostgres(url: string, timeouts: Timeouts = SERVING): Promise<Database> {
  const leases = new Set<PostgresLease>();
  // From losing a lease to releasing it, every query fails, and so does one that was under way.
  const fence: Fence = () => {
    const held = [...leases];
    return () => {
      for (const lease of held) lease.throwIfLost();
    };
  };
  const pool = createPool(url, timeouts, fence);
  const db = queriesOn(pool);
  const transaction = transactionsOn(pool, fence, timeouts.statementMs);
  await checkServer(db, url);

  return {
    db,
    transaction: (work, scope) => (scope === "statement" ? work(db) : transaction(work, scope)),
    async hasTable(on: Db, name: string): Promise<boolean> {
      const query = sql`select 1 from pg_tables where schemaname = current_schema() and tablename = ${name}`;
      return (await query.execute(on)).rows.length > 0;
    },
    refusesWrites: () => false,
    async lease(share: Share): Promise<Lease | undefined> {
      const first = await takeLease({ db, url, timeouts }, share);
      if (!first) return undefined;
      let lease = first;
      let isReleased = false;
      leases.add(lease);
      return {
        get lost(): AbortSignal {
          return lease.lost;
        },
        async regain(): Promise<boolean> {
          await lease.release();
          // The lost lease still fences the pool, and must until the new one is held.
          const unfenced = queriesOn(createPool(url, timeouts, NO_FENCE));
          const next = await takeLease({ db: unfenced, url, timeouts }, share).finally(() =>
            closeSoon(unfenced.destroy()),
          );
          if (isReleased) await next?.release();
          if (!next || isReleased) return false;
          leases.delete(lease);
          lease = next;
          leases.add(lease);
          return true;
        },
        async release(): Promise<void> {
          isReleased = true;
          await lease.release();
          leases.delete(lease);
        },
      };
    },
    // Autovacuum reclaims dead rows. Nothing short of rewriting a table under a lock overwrites them.
    scrub: async () => undefined,
    async close(): Promise<void> {
      await Promise.all([db.destroy(), ...[...leases].map((lease) => lease.release())]);
    },
  };
}

/** Opens the database for one long piece of work. */
export async function withPostgres<T>(url: string, work: (database: Database) => Promise<T>): Promise<T> {
  const database = await openPostgres(url, BULK);
  return work(database).finally(() => database.close());
}

/** Keeps every process standing by until the transaction ends. Throws if one is serving. */
export async function excludeBots(transaction: Db): Promise<void> {
  const query = sql<{ locked: boolean }>`select pg_try_advisory_xact_lock(${SERVING_LOCK}) as locked`;
  if ((await query.execute(transaction)).rows[0]?.locked) return;
  throw new SetupError(storeTexts().postgresInUse, 1);
}

async function checkServer(db: Db, url: string): Promise<void> {
  try {
    const { rows } = await sql<{ version: number; encoding: string }>`
      select current_setting('server_version_num')::integer / 10000 as version,
        current_setting('server_encoding') as encoding`.execute(db);
    const { version, encoding } = rows[0] as (typeof rows)[number];
    if (version < OLDEST_VERSION) throw new Error(storeTexts().oldVersion(version));
    if (encoding !== "UTF8" && encoding !== "SQL_ASCII")
      throw new Error(storeTexts().wrongEncoding(encoding));
  } catch (error) {
    await db.destroy();
    // A host with several addresses fails with an error for each, and no message of its own.
    const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new SetupError(
      storeTexts().postgresUnusable(
        describePostgres(url),
        isAmbiguous(url) ? "" : storeTexts().because(reason),
        OLDEST_VERSION,
      ),
      1,
    );
  }
}
