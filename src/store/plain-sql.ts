import { CompiledQuery, type QueryResult } from "kysely";
import type { Db } from "./schema.js";

// For the dozen statements that every turn runs. Building a query costs several times what running it does.

/** Both databases take $1, $2 and so on, if they first appear in that order. */
export function execute<Row>(db: Db, text: string, values: unknown[]): Promise<QueryResult<Row>> {
  return db.executeQuery<Row>(CompiledQuery.raw(text, values));
}

/** False if a row with that id exists already. The row's keys are column names, never anyone's input. */
export async function insertNew(db: Db, table: "turns", row: object): Promise<boolean> {
  const columns = Object.keys(row);
  const marks = columns.map((_, index) => `$${index + 1}`);
  const text = `insert into ${table} (${columns.join()}) values (${marks.join()}) on conflict (id) do nothing`;
  return Number((await execute(db, text, Object.values(row))).numAffectedRows) > 0;
}
