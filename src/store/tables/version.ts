import { execute } from "../plain-sql.js";
import type { Db } from "../schema.js";

/** Changes whenever one of these rows is added, deleted or given a new time, and is far cheaper than reading them. */
export async function versionOf(db: Db, rows: string, timeColumn: string): Promise<string> {
  const query = `select count(*) as count, sum(${timeColumn} % 1000000007) as sum from ${rows}`;
  const [row] = (await execute<{ count: number; sum: number | null }>(db, query, [])).rows;
  return `${row?.count}:${row?.sum}`;
}
