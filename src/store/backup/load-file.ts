// What a restore and a move to PostgreSQL have in common.
import { statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { messageOf, SetupError } from "../../base/errors.js";
import { sql } from "../library.js";
import { MIGRATIONS, schemaVersion, tooNew } from "../migrations.js";
import { describePostgres } from "../settings.js";
import { checkIntegrity, inspectFile } from "../sqlite/file.js";
import {
  appliedMigrations,
  type Counts,
  copyDatabase,
  countRows,
  describeTables,
  holdsData,
  tablesAfter,
} from "./copy.js";
import { backupTexts } from "./texts.js";

/** Throws unless the file is whole, is ours, and has a format that this program knows. */
export async function checkFile(path: string): Promise<Counts> {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(backupTexts().noFile);
    return await inspectFile(path, async (file) => {
      await checkIntegrity(file);
      const expected = await tablesAfter(await appliedMigrations(file, MIGRATIONS));
      const found = await describeTables(file);
      if (!expected.every((table) => found.some((other) => isDeepStrictEqual(table, other))))
        throw new Error(backupTexts().foreignTables);
      return countRows(file, MIGRATIONS);
    });
  } catch (error) {
    throw new SetupError(backupTexts().unusable(path, messageOf(error)), 1);
  }
}

/** Replaces the database's tables with the file's, in one transaction. */
export async function loadIntoPostgres(
  url: string,
  path: string,
  beforeReplacing: () => Promise<void>,
): Promise<void> {
  const { excludeBots, withPostgres } = await import("../postgres/database.js");
  try {
    await withPostgres(url, ({ transaction, hasTable }) =>
      transaction(async (db) => {
        const target = { db, hasTable };
        await excludeBots(db);
        const format = await schemaVersion(db, target);
        if (format > MIGRATIONS.length) throw new Error(backupTexts().targetTooNew(tooNew(format)));
        // A backup leaves this transaction idle for as long as it takes.
        await sql`set local idle_in_transaction_session_timeout = 0`.execute(db);
        if (await holdsData(target, MIGRATIONS)) await beforeReplacing();
        await sql`set local idle_in_transaction_session_timeout to default`.execute(db);
        await inspectFile(path, (file) => copyDatabase(file, target, MIGRATIONS));
      }),
    );
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(backupTexts().leftAsItWas(describePostgres(url), messageOf(error)), 1);
  }
}
