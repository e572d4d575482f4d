import { setMaxListeners } from "node:events";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Limiter, OverloadedError } from "../../src/base/flow/limiter.js";
import { createLogger } from "../../src/base/log.js";
import { Budget, type PaidWork } from "../../src/budget/budget.js";
import { Ledger } from "../../src/store/tables/ledger.js";
import { NOW, open } from "../store/samples.js";
import { GENERAL, MEI } from "../support/bot.js";
import { DATABASES } from "../support/postgres.js";
import { gate } from "../support/scripted-model.js";

const payer = (id: unknown) => ({ turnId: `${id}`, place: GENERAL, member: { ...MEI, id: `${id}` } });

describe.each(DATABASES)("spending on $name", ({ fresh, skip }) => {
  const test = it.skipIf(skip);

  /** By default, work may cost a dollar and turns out to be free. */
  async function setUp(caps: object, concurrency = 16) {
    const store = await open(await fresh());
    const settings = { USER_DAILY_USD: Infinity, GUILD_DAILY_USD: Infinity, TOTAL_DAILY_USD: Infinity };
    const budget = new Budget(
      store,
      { ...settings, ...caps, TIMEZONE: "UTC" },
      createLogger("silent"),
      () => NOW,
    );
    const limiter = new Limiter({ concurrency, perMinute: Infinity });
    const { signal } = new AbortController();
    setMaxListeners(0, signal);
    const usual = { worstCase: 1, limiter, signal, run: async () => {}, bill: () => ({ dollars: 0 }) };
    const spend = (id: unknown, more: Partial<PaidWork<void>> = {}) =>
      budget.spend({ ...usual, payer: payer(id), ...more });
    const tries = vi.spyOn(Ledger.prototype, "reserve");
    onTestFinished(() => tries.mockRestore());
    const spent = (id: unknown) => budget.spentToday(GENERAL, payer(id).member);
    return { store, limiter, spend, spent, tries };
  }

  test("charges a crash for the work that was sent, and none that was queueing", async () => {
    const { store, limiter, spend, spent } = await setUp({ TOTAL_DAILY_USD: 100 });
    const hold = gate();
    const run = vi.fn(() => hold);
    const all = Array.from({ length: 250 }, (_, id) => spend(id, { run }));
    await expect.poll(() => [run.mock.calls.length, limiter.waiting]).toEqual([16, 234]);
    await store.transaction(({ ledger }) => ledger.chargeAbandoned({ before: NOW + 1 }));
    expect((await spent(0)).total).toBe(16);
    hold.open();
    await Promise.all(all);
  });

  test.for([30, 300])("serves %i waiters for money with a few tries each", async (waiters) => {
    const { spend, tries } = await setUp({ TOTAL_DAILY_USD: 2 });
    const hold = gate();
    const all = Array.from({ length: waiters }, (_, id) => spend(id, { run: () => hold }));
    await expect.poll(() => tries.mock.calls.length).toBeGreaterThan(waiters);
    hold.open();
    await Promise.all(all);
    expect(tries.mock.calls.length).toBeLessThan(4 * waiters);
  });

  test("writes a burst in a few transactions", async () => {
    const { store, spend } = await setUp({ USER_DAILY_USD: 1, TOTAL_DAILY_USD: 1000 }, 256);
    const transactions = vi.spyOn(store, "transaction");
    await Promise.all(Array.from({ length: 200 }, (_, id) => spend(id)));
    expect(transactions.mock.calls.length).toBeLessThanOrEqual(10);
  });

  test("lets no waiter for money sit on a slot", async () => {
    const { spend } = await setUp({ USER_DAILY_USD: 1 }, 2);
    const hold = gate();
    const run = vi.fn(() => hold);
    const flood = Array.from({ length: 5 }, () => spend("flooder", { run }));
    for (const id of [1, 2, 3]) await spend(id);
    expect(run).toHaveBeenCalledTimes(1);
    hold.open();
    await Promise.all(flood);
  });

  test("refuses every waiter once the money is spent, and one whose patience ends", async () => {
    const { spend, spent } = await setUp({ TOTAL_DAILY_USD: 1.5 });
    const hold = gate();
    const first = spend(0, { run: () => hold, bill: () => ({ dollars: 1 }) });
    const waiters = [1, 2, 3].map((id) => spend(id).catch(({ kind }) => kind));
    await expect(spend(4, { patienceMs: 1 })).rejects.toThrow(OverloadedError);
    hold.open();
    await first;
    expect(await Promise.all(waiters)).toEqual(Array(3).fill("total_budget"));
    expect((await spent(0)).total).toBe(1);
  });

  test("charges the operator or the server in the member's place", async () => {
    const { spend, spent } = await setUp({ USER_DAILY_USD: 0, GUILD_DAILY_USD: 1, TOTAL_DAILY_USD: 2 });
    const bill = () => ({ dollars: 1 });
    const byServer = { payer: { ...payer(0), serverPays: true }, bill };
    await spend(0, byServer);
    await expect(spend(0, byServer)).rejects.toMatchObject({ kind: "server_budget" });
    await spend(0, { payer: "operator", bill });
    await expect(spend(0, { payer: "operator" })).rejects.toMatchObject({ kind: "total_budget" });
    expect(await spent(0)).toEqual({ member: 0, server: 1, total: 2 });
  });

  test("bills work that failed, but not work that was stopped before it ran", async () => {
    const { store, limiter, spend, spent } = await setUp({});
    const bill = () => ({ dollars: 0.25 });
    await expect(spend(0, { bill, run: () => Promise.reject(new Error("broken")) })).rejects.toThrow(
      "broken",
    );
    const stop = new AbortController();
    const stopped = spend(0, { bill, signal: stop.signal });
    stop.abort();
    await expect(stopped).rejects.toThrow();
    expect((await spent(0)).member).toBe(0.25);
    expect(await store.database.db.selectFrom("reservations").select("id").execute()).toEqual([]);
    expect(limiter.isIdle).toBe(true);
  });
});
