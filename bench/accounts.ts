// What the bot has charged, and what the stand-in for the model has really been sent.
import { join } from "node:path";
import Libsql from "libsql";
import { costOf, type Price, priceOf } from "../src/models/prices.js";
import type { RecordedRequest } from "../test/support/model-server/types.js";

type Query = (text: string) => unknown[];

export interface Abandoned {
  id: string;
  turn: string;
  amount: number;
  reservedAt: number;
}

/** Reads the SQLite database of the bot that runs in `cwd`. */
export function query(cwd: string, text: string): unknown[] {
  const database = new Libsql(join(cwd, "data", "liaobot.db"));
  try {
    return database.prepare(text).raw().all().flat();
  } finally {
    database.close();
  }
}

export const sum = (numbers: readonly unknown[]) =>
  numbers.reduce<number>((all, one) => all + Number(one), 0);

export const dollarsCharged = (ask: Query) => sum(ask("select amount from spending where scope = 'total'"));

export const dollarsSent = (requests: readonly RecordedRequest[]) =>
  sum(requests.map(({ usage, model }) => costOf(usage, priceOf(model, {}) as Price)));

/** The reservations that a killed bot has left. Its next start charges each in full. */
export function abandonedIn(ask: Query): Abandoned[] {
  const fields = "'id', id, 'turn', turn, 'amount', amount, 'reservedAt', created_at";
  return ask(`select json_object(${fields}) from reservations`).map((row) => JSON.parse(String(row)));
}
