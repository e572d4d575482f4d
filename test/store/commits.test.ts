import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import type { Store } from "../../src/store/store.js";
import { scratchFolder } from "../support/folder.js";
import { open, turn } from "./samples.js";

const insert = (store: Store, id: string, then = async (): Promise<unknown> => undefined) =>
  store.transaction(({ turns }) => turns.insert(turn(id), "bot").then(then), { member: id });
const stored = async (store: Store, ids: string[]) => [...(await store.turns.takenUp(ids))].sort();

describe("transactions that start together on SQLite", () => {
  it("share commits, and none is lost beyond the size of one", async () => {
    const store = await open({ DATA_DIR: scratchFolder() });
    const used = new Set<unknown>();
    const write = (n: number) =>
      store.database.transaction(async (db) => {
        used.add(db);
        await sql`insert into keyv (key, value) values (${`k${n}`}, '')`.execute(db);
        return n;
      }, "ledger");
    const numbers = Array.from({ length: 100 }, (_, n) => n);
    expect(await Promise.all(numbers.map(write))).toEqual(numbers);
    expect(used.size).toBe(2);
    expect(await store.database.db.selectFrom("keyv").select("key").execute()).toHaveLength(100);
  });

  it("go through although one of them fails, which leaves nothing", async () => {
    const store = await open({ DATA_DIR: scratchFolder() });
    const failing = () => Promise.reject(new Error("no"));
    const all = [insert(store, "a"), insert(store, "b", failing), insert(store, "c")];
    const results = await Promise.allSettled(all);
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(await stored(store, ["a", "b", "c"])).toEqual(["a", "c"]);
  });

  it("all fail if their commit does", async () => {
    const store = await open({ DATA_DIR: scratchFolder() });
    const { db, transaction } = store.database;
    await sql`pragma foreign_keys = on`.execute(db);
    await sql`create table late (id text references turns (id) deferrable initially deferred)`.execute(db);
    const spoil = (db: typeof store.database.db) => sql`insert into late values ('nobody')`.execute(db);
    const results = await Promise.allSettled([insert(store, "a"), transaction(spoil, "ledger")]);
    expect(results.map(({ status }) => status)).toEqual(["rejected", "rejected"]);
    await insert(store, "b");
    expect(await stored(store, ["a", "b"])).toEqual(["b"]);
  });
});
