import { expect, it } from "vitest";
import { emptyDatabase, NO_POSTGRES, query, SERVER_PROGRAMS } from "../support/postgres.js";

if (NO_POSTGRES) {
  process.stderr.write(
    "\nSKIPPED, as TEST_DATABASE_URL is not set: the store and backup suites on PostgreSQL, move-to-postgres,\n" +
      "leases, two-process shards and standby, and the database restart. Run them with `.ci/postgres npm test`.\n\n",
  );
} else if (!SERVER_PROGRAMS) {
  process.stderr.write("\nSKIPPED, as initdb is not installed: the database restart.\n\n");
}

it.skipIf(NO_POSTGRES)("TEST_DATABASE_URL names a server where tests may create databases", async () => {
  const tables = "select tablename from pg_tables where schemaname = 'public'";
  expect(await query(await emptyDatabase(), tables)).toEqual([]);
});
