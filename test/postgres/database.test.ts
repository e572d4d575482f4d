import { sql } from "kysely";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Database } from "../../src/store/database.js";
import { openPostgres } from "../../src/store/postgres/database.js";
import { SERVING } from "../../src/store/postgres/pool.js";
import { open, share } from "../store/samples.js";
import { scratchFolder } from "../support/folder.js";
import { emptyDatabase, endLeases, NO_POSTGRES, query, startRelay } from "../support/postgres.js";
import { gate } from "../support/scripted-model.js";

async function connect(url: string, timeouts = {}) {
  const database = await openPostgres(url, { ...SERVING, ...timeouts });
  onTestFinished(() => database.close());
  return database;
}

const ping = ({ db }: Pick<Database, "db">) => sql`select 1 as one`.execute(db).then(({ rows }) => rows);

describe.skipIf(NO_POSTGRES)("PostgreSQL", () => {
  it("is set up once by processes that start together, and keeps rows out of its errors", async () => {
    const settings = { DATA_DIR: scratchFolder(), DATABASE_URL: await emptyDatabase() };
    const [{ database }] = await Promise.all([open(settings), open(settings), open(settings)]);
    expect(await query(settings.DATABASE_URL, "select version from schema_version")).toHaveLength(1);
    const { rows } = await sql`select count(*), sum(1800000000000::bigint) from schema_version`.execute(
      database.db,
    );
    expect(rows).toEqual([{ count: 1, sum: 1_800_000_000_000 }]);
    const error = await sql`insert into keyv (key) values (${"private"})`
      .execute(database.db)
      .catch((err) => err);
    expect(error).toMatchObject({ code: "23502" });
    expect(JSON.stringify(error)).not.toContain("private");
  });

  it("leases all of a share or none, and never two shares that overlap", async () => {
    const url = await emptyDatabase();
    const [first, second] = [await connect(url), await connect(url)];
    const isFree = async (...args: Parameters<typeof share>) => {
      const lease = await second.lease(share(...args));
      await lease?.release();
      return lease !== undefined;
    };
    const held = await first.lease(share([1], 2));
    for (const [ids, count] of [
      [[1], 2],
      [[0, 1], 2],
      [[0], 1],
      [[0], 3],
      [[0, 3], 4],
    ] as [number[], number][])
      expect(await isFree(ids, count), `${ids} of ${count}`).toBe(false);
    expect([await isFree([0], 2), await isFree([0, 2], 4), await isFree([1], 2, "other")]).toEqual([
      true,
      true,
      true,
    ]);
    await held?.release();
    expect(held?.lost.aborted).toBe(false);

    for (let round = 0; round < 5; round++) {
      const rivals = await Promise.all([first.lease(share([0], 2)), second.lease(share([0], 3))]);
      expect(rivals.filter(Boolean).length).toBeLessThan(2);
      await Promise.all(rivals.map((lease) => lease?.release()));
    }
    expect(await isFree([0], 1)).toBe(true);
  });

  it("has freed a share when its release returns, also with a heartbeat on its way", async () => {
    const url = await emptyDatabase();
    const relay = await startRelay(url, { lagMs: 30 });
    const [distant, near] = [await connect(relay.url), await connect(url)];
    const lease = await distant.lease(share());
    await lease?.release();
    expect(await near.lease(share())).toBeDefined();
    expect(lease?.lost.aborted).toBe(false);
  });

  it("refuses every query, also one under way, from the loss of a lease until its release", async () => {
    const url = await emptyDatabase();
    const database = await connect(url);
    const lease = await database.lease(share());
    const [begun, resume] = [gate(), gate()];
    const writing = database.transaction(async (db) => {
      await sql`create table late (id integer)`.execute(db);
      begun.open();
      await resume;
    });
    await begun;
    await endLeases(url);
    await expect.poll(() => lease?.lost.aborted).toBe(true);
    await expect(ping(database)).rejects.toThrow("lost its lease");
    await lease?.release();
    resume.open();
    await expect(writing).rejects.toThrow("lost its lease");
    expect(await database.hasTable(database.db, "late")).toBe(false);
    expect(await database.lease(share())).toBeDefined();
  });

  it("knows that a lease has run out before any timer has fired", async () => {
    const database = await connect(await emptyDatabase(), { leaseMs: 1000 });
    const lease = await database.lease(share());
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 750);
    await expect(ping(database)).rejects.toThrow("lost its lease");
    expect(lease?.lost.aborted).toBe(true);
  });

  it("gives up a silent server before its lease can pass on, hangs on nothing, and comes back", async () => {
    const url = await emptyDatabase();
    const relay = await startRelay(url);
    const cutOff = await connect(relay.url, { leaseMs: 2500, connectMs: 1000, statementMs: 1000 });
    const standby = await connect(url);
    const lease = await cutOff.lease(share());
    relay.silence();
    const work = Array.from({ length: 20 }, () => [ping(cutOff), cutOff.transaction(async () => {})]);
    const outcomes = Promise.allSettled(work.flat());

    await expect.poll(() => standby.lease(share())).toBeDefined();
    expect(lease?.lost.aborted).toBe(true);
    expect((await outcomes).filter(({ status }) => status === "fulfilled")).toEqual([]);
    await lease?.release();
    relay.mend();
    expect(await ping(cutOff)).toEqual([{ one: 1 }]);
  });

  it("takes the write lock from a stalled transaction, and reads while writers queue", async () => {
    const url = await emptyDatabase();
    const [stalled, other] = [await connect(url, { idleTransactionMs: 1000 }), await connect(url)];
    const [begun, resume] = [gate(), gate()];
    const stuck = stalled.transaction(async (db) => {
      await ping({ db });
      begun.open();
      await resume;
    });
    await begun;
    let written = 0;
    const writers = Array.from({ length: 30 }, (_, n) =>
      other.transaction((db) => ping({ db }).then(() => written++), { member: `${n}` }),
    );
    await ping(other);
    expect(written).toBe(0);
    await Promise.all(writers);
    resume.open();
    await expect(stuck).rejects.toThrow();
    expect(await stalled.transaction(async () => "again")).toBe("again");
  });
});
