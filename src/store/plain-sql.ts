import type { QueryResult } from "kysely";
import { CompiledQuery } from "./library.js";
import type { Db } from "./schema.js";

// For the statements that every turn, or every second, runs. Building a query costs several times what running it does.

/** Both databases take $1, $2 and so on, if they first appear in that order. */
export function execute<Row>(db: Db, text: string, values: unknown[]): Promise<QueryResult<Row>> {
  return db.executeQuery<Row>(CompiledQuery.raw(text, values));
}

/** Adds to a statement's values, and gives their marks, as for `in (…)`. */
export function marks(values: unknown[], more: readonly unknown[]): string {
  return more.map((value) => `$${values.push(value)}`).join();
}

/** False if a row with that id exists already. The row's keys are column names, never anyone's input. */
export async function insertNew(db: Db, table: "turns", row: object): Promise<boolean> {
  const values: unknown[] = [];
  const text = `insert into ${table} (${Object.keys(row).join()}) values (${marks(values, Object.values(row))})
    on conflict (id) do nothing`;
  return Number((await execute(db, text, values)).numAffectedRows) > 0;
}
