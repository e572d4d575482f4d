import { sql } from "kysely";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Scope } from "../../src/store/database.js";
import { openPostgres } from "../../src/store/postgres/database.js";
import { SERVING } from "../../src/store/postgres/pool.js";
import type { Store } from "../../src/store/store.js";
import { open } from "../store/samples.js";
import { channel, startBot } from "../support/bot.js";
import { startDelayingProxy } from "../support/delaying-proxy.js";
import { scratchFolder } from "../support/folder.js";
import { freshDatabase, NO_POSTGRES, query } from "../support/postgres.js";
import { gate } from "../support/scripted-model.js";

const storeAt = (DATABASE_URL: string) => open({ DATA_DIR: scratchFolder(), DATABASE_URL });

async function faraway(url: string, roundTripMs: number) {
  const proxy = await startDelayingProxy(url, roundTripMs);
  onTestFinished(proxy.close);
  return proxy;
}

/** Resolves once the transaction has its locks, which it keeps until it is released. */
async function hold(store: Store, scope?: Scope) {
  const [begun, resume] = [gate(), gate()];
  const done = store.transaction(async ({ members }) => {
    await members.get("anyone");
    begun.open();
    await resume;
  }, scope);
  await begun;
  return () => {
    resume.open();
    return done;
  };
}

describe.skipIf(NO_POSTGRES)("transactions on PostgreSQL", () => {
  it.each<[Scope | undefined, Scope | undefined]>([
    ["ledger", "ledger"],
    [{ member: "1" }, { member: "1" }],
    [{ conversation: "1" }, undefined],
    [undefined, { conversation: "1" }],
    [undefined, undefined],
  ])("of scope %j keep another process's of scope %j waiting", async (first, second) => {
    const url = await freshDatabase();
    const [one, other] = [await storeAt(url), await storeAt(url)];
    const release = await hold(one, first);
    const reading = other.transaction(({ members }) => members.get("1"), second);
    const waiters = `select 1 from pg_locks where locktype = 'advisory' and not granted
      and database = (select oid from pg_database where datname = current_database())`;
    await expect.poll(() => query(url, waiters)).toHaveLength(1);
    // Its first statement is at the server already, and must still see this.
    await one.members.update("1", { locale: "zh-TW" });
    await release();
    expect(await reading).toEqual({ locale: "zh-TW" });
  });

  it("of different scopes overlap", async () => {
    const store = await storeAt(await freshDatabase());
    const scopes: Scope[] = ["ledger", { member: "1" }, { member: "2" }, { conversation: "1" }];
    const releases = await Promise.all(scopes.map((scope) => hold(store, scope)));
    expect(await Promise.all(releases.map((release) => release()))).toHaveLength(4);
  });

  it("lose no update among processes, with and without a scope, and some failing", async () => {
    const url = await freshDatabase();
    const stores = [await storeAt(url), await storeAt(url)];
    const count = (store: Store, n: number) =>
      store.transaction(
        async ({ memories }) => {
          await memories.update("c", { windowStart: (await memories.get("c")).windowStart + 1 });
          if (n % 10 === 9) throw new Error("changed my mind");
        },
        n % 4 === 0 ? undefined : { conversation: "c" },
      );
    await Promise.allSettled(
      stores.flatMap((store) => Array.from({ length: 30 }, (_, n) => count(store, n))),
    );
    expect(await stores[0]?.memories.get("c")).toMatchObject({ windowStart: 1 + 2 * 27 });
  });

  it("do not pass for committed after a failure that the work swallowed, and end with their work", async () => {
    const { database } = await storeAt(await freshDatabase());
    const swallowing = database.transaction((db) => sql`select 1 / 0`.execute(db).catch(() => undefined));
    await expect(swallowing).rejects.toThrow("rolled back");
    const [leaked] = await database.transaction(async (db) => [db] as const);
    await expect(sql`select 1`.execute(leaked)).rejects.toThrow("is over");
  });

  it("spend one round trip on the locks and all statements that start together, and one on the commit", async () => {
    const proxy = await faraway(await freshDatabase(), 30);
    const database = await openPostgres(proxy.url);
    onTestFinished(() => database.close());
    const before = proxy.roundTrips();
    await database.transaction((db) => Promise.all([1, 2, 3].map(() => sql`select 1`.execute(db))), "ledger");
    expect(proxy.roundTrips() - before).toBe(2);
  });

  it("wait for longer than any time limit, as long as those ahead get done", async () => {
    const database = await openPostgres(await freshDatabase(), {
      ...SERVING,
      connectMs: 1000,
      statementMs: 1000,
    });
    onTestFinished(() => database.close());
    const slow = sql`select pg_sleep(0.1)`;
    const outcomes = await Promise.allSettled([
      ...Array.from({ length: 15 }, () => database.transaction((db) => slow.execute(db), "ledger")),
      ...Array.from({ length: 110 }, () => slow.execute(database.db)),
    ]);
    expect(outcomes.filter(({ status }) => status === "rejected")).toEqual([]);
  });

  it("answer a crowd from 2 ms away, in a fixed number of round trips each", async () => {
    const proxy = await faraway(await freshDatabase(), 2);
    const bot = await startBot({
      settings: { DATABASE_URL: proxy.url, USER_MESSAGES_PER_MINUTE: "5", TOTAL_DAILY_USD: "1000" },
    });
    bot.model.respondWith("OK");
    const before = proxy.roundTrips();
    // A first message also stores its member's language.
    const crowd = Array.from({ length: 100 }, (_, n) => ({ id: `${n}`, name: "Mei", roles: [] }));
    await Promise.all(crowd.map((member) => bot.ask("hello", { member, place: channel(member.id) })));
    expect(bot.platform.posted.map(({ text }) => text)).toEqual(crowd.map(() => "OK"));
    expect((proxy.roundTrips() - before) / crowd.length).toBeLessThan(20);
  });

  it("join, retry, start anew and follow a deletion", async () => {
    const bot = await startBot({ settings: { DATABASE_URL: await freshDatabase() } });
    const remembered = async () => (await bot.command("history", { export: "markdown" })).file?.content;
    bot.model.script({ hold: gate() }, "first try", "second try", "other answer");
    const first = await bot.say("one");
    await expect.poll(() => bot.model.requests).toHaveLength(1);
    expect(await bot.ask("two")).toBe("first try");
    await bot.command("retry").then(() => bot.settled());
    expect((await remembered())?.match(/one\ntwo|\w+ try/g)).toEqual(["one\ntwo", "second try"]);
    await bot.command("new");
    expect(await bot.ask("three")).toBe("other answer");
    expect(bot.model.last.history).toEqual([]);
    await bot.host.deleted(first.place, [first.id, "sent-3"]);
    expect(await remembered()).toBeUndefined();
  });

  it("hold a member's rate across processes", async () => {
    const settings = { DATABASE_URL: await freshDatabase(), USER_MESSAGES_PER_MINUTE: "3" };
    const bots = [await startBot({ settings }), await startBot({ settings })];
    for (const { model } of bots) model.respondWith("OK");
    await Promise.all(
      bots.flatMap((bot, b) =>
        Array.from({ length: 8 }, (_, n) => bot.ask("hi", { place: channel(`${b}-${n}`) })),
      ),
    );
    expect(bots.flatMap(({ model }) => model.requests)).toHaveLength(3);
  });
});
