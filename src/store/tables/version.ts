import type { SelectQueryBuilder } from "kysely";
import { sql } from "../library.js";

/** Changes whenever one of these rows is added or deleted, or changes in `column`. Far cheaper than reading them. */
export async function versionOf<Rows, Table extends keyof Rows>(
  rows: SelectQueryBuilder<Rows, Table, object>,
  column: keyof Rows[Table] & string,
): Promise<string> {
  const totals = rows.select(({ fn }) => [
    fn.countAll().as("count"),
    fn.sum(sql`${sql.ref(column)} % 1000000007`).as("sum"),
  ]);
  return Object.values(await totals.executeTakeFirstOrThrow()).join(":");
}
