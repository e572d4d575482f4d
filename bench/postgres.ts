// The built bot on PostgreSQL, against itself on SQLite.
import { createDatabase, NO_POSTGRES } from "../test/support/postgres.js";
import type { Row } from "./report.js";
import { median, withRig } from "./rig.js";
import { allAtOnce } from "./versus.js";

const ROUNDS = 3;

export async function postgres(): Promise<Row[]> {
  if (NO_POSTGRES) {
    console.error("postgres is skipped: TEST_DATABASE_URL is not set.");
    return [];
  }
  const [onSqlite, onPostgres] = [[], []] as [number[], number[]];
  for (let round = 0; round < ROUNDS; round++) {
    onSqlite.push((await withRig("liaobot", {}, allAtOnce)).burst);
    const { url, drop } = await createDatabase();
    onPostgres.push(
      (await withRig("liaobot", { settings: { DATABASE_URL: url } }, allAtOnce).finally(drop)).burst,
    );
  }
  const name = "the burst on PostgreSQL, against SQLite";
  return [{ name, unit: "ms", reference: median(onSqlite), measured: median(onPostgres) }];
}
