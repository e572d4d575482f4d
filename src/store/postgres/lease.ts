import { createHash } from "node:crypto";
import pg from "pg";
import { repeat } from "../../base/flow/async.js";
import type { Share } from "../../base/place.js";
import type { Lease } from "../database.js";
import { sql } from "../library.js";
import type { Db } from "../schema.js";
import { closeSoon, connectionOptions, type Timeouts } from "./pool.js";

export interface PostgresLease extends Omit<Lease, "regain"> {
  /** Also checks the clock: a process that was suspended may get here before any timer has fired. */
  throwIfLost(): void;
}

/** Every lease shares this advisory lock, and a restore takes it alone. */
export const SERVING_LOCK = 0x6c69_616f_01;

/** A shard's advisory lock has two keys: its platform's hash, and `count * SPAN + id`. */
const SPAN = 2 ** 15;

function platformKey({ platform }: Share): number {
  return createHash("sha256").update(`liaobot:${platform}`).digest().readUInt32BE() >>> 1;
}

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

/** Shard i of m and shard j of n have conversations in common if i and j agree modulo gcd(m, n). */
function overlaps(share: Share, id: number, count: number): boolean {
  const step = gcd(share.shardCount, count);
  return share.shardIds.some((own) => own % step === id % step);
}

/** Whether a session other than `ownPid` holds a shard, of any count, that overlaps the share. */
async function isTaken(db: Db, share: Share, ownPid = 0): Promise<boolean> {
  const { rows } = await sql<{ shard: number }>`
    select objid::bigint as shard from pg_locks
    where locktype = 'advisory' and objsubid = 2 and classid = ${platformKey(share)} and pid <> ${ownPid}
      and database = (select oid from pg_database where datname = current_database())`.execute(db);
  return rows.some(({ shard }) => overlaps(share, shard % SPAN, Math.floor(shard / SPAN)));
}

/**
 * Locks all of the share's shards or none, on a connection whose end frees them. These are session locks,
 * which a pooler in transaction mode does not keep.
 */
export async function takeLease(
  { db, url, timeouts }: { db: Db; url: string; timeouts: Timeouts },
  share: Share,
): Promise<PostgresLease | undefined> {
  if (await isTaken(db, share)) return undefined;
  // Unless pipelined, `end` cuts the socket during a heartbeat, and returns before the server has freed the shards.
  const client = new pg.Client({ ...connectionOptions(url, timeouts), pipeline: true });
  const loss = new AbortController();
  client.on("error", (error) => loss.abort(error));
  let lease: PostgresLease | undefined;
  try {
    await client.connect();
    await client.query(`set idle_session_timeout = ${timeouts.leaseMs}`);
    const askedAt = Date.now();
    const { rows } = await client.query<{ pid: number; locked: boolean }>(
      `select pg_backend_pid() as pid,
        bool_and(pg_try_advisory_lock($1, shard)) and pg_try_advisory_lock_shared($3) as locked
      from unnest($2::integer[]) as shard`,
      [platformKey(share), share.shardIds.map((id) => share.shardCount * SPAN + id), SERVING_LOCK],
    );
    // Locking before checking again means that of two processes with different shard counts, at least one sees the other.
    if (rows[0]?.locked && !(await isTaken(db, share, rows[0].pid)))
      lease = keepAlive(client, loss, askedAt, timeouts.leaseMs);
    return lease;
  } finally {
    if (!lease) await closeSoon(client.end());
  }
}

/**
 * The server ends the session `leaseMs` after it last heard from us. We give the lease up well before,
 * counting from when the last answered heartbeat was sent.
 */
function keepAlive(
  client: pg.Client,
  loss: AbortController,
  askedAt: number,
  leaseMs: number,
): PostgresLease {
  const released = new AbortController();
  const expire = (): void => loss.abort(new Error("The lease could not be renewed in time."));
  let expiresAt = 0;
  let expiry: NodeJS.Timeout | undefined;
  const renewFrom = (sentAt: number): void => {
    clearTimeout(expiry);
    expiresAt = sentAt + leaseMs * 0.7;
    expiry = setTimeout(expire, Math.max(0, expiresAt - Date.now())).unref();
  };
  const heartbeat = async (): Promise<void> => {
    const sentAt = Date.now();
    await client.query("select 1");
    if (!released.signal.aborted) renewFrom(sentAt);
  };
  renewFrom(askedAt);
  void repeat(leaseMs / 10, released.signal, heartbeat, (error) => {
    if (!released.signal.aborted) loss.abort(error);
  });

  return {
    lost: loss.signal,
    throwIfLost(): void {
      if (released.signal.aborted && !loss.signal.aborted) return;
      if (Date.now() > expiresAt) expire();
      if (loss.signal.aborted)
        throw new Error("This process has lost its lease on the database.", { cause: loss.signal.reason });
    },
    async release(): Promise<void> {
      released.abort();
      clearTimeout(expiry);
      await closeSoon(client.end());
      client.connection.stream.destroy();
    },
  };
}
