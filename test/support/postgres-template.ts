import { createDatabase, NO_POSTGRES } from "./postgres.js";

/** Vitest's global set-up: migrates one database for the tests to copy. */
export default async function prepareTemplate() {
  if (NO_POSTGRES) return undefined;
  const { openPostgres } = await import("../../src/store/postgres/database.js");
  const { migrate } = await import("../../src/store/migrations.js");
  const { name, url, drop } = await createDatabase();
  const database = await openPostgres(url);
  await migrate(database, async () => {}).finally(() => database.close());
  process.env.TEST_DATABASE_TEMPLATE = name;
  return drop;
}
