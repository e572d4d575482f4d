import { existsSync } from "node:fs";
import { commandLine } from "../base/command-line.js";
import { messageOf, SetupError } from "../base/errors.js";
import { MIGRATIONS, schemaVersion, TOO_NEW_FIX, tooNew } from "./migrations.js";
import { describePostgres, type StoreSettings } from "./settings.js";
import { sqlitePath } from "./sqlite/database.js";
import { type Connection, inspectFile } from "./sqlite/file.js";

/** Creates, migrates and writes nothing, so `read` may meet an older format and must keep to the first. */
export async function readDatabase<T>(
  { DATA_DIR, DATABASE_URL }: StoreSettings,
  read: (database: Connection) => Promise<T>,
): Promise<T> {
  const name = DATABASE_URL ? describePostgres(DATABASE_URL) : sqlitePath(DATA_DIR);
  const checkThenRead = async (database: Connection): Promise<T> => {
    requireKnownFormat(name, await schemaVersion(database.db, database));
    return read(database);
  };
  try {
    if (DATABASE_URL)
      return await (await import("./postgres/database.js")).withPostgres(DATABASE_URL, checkThenRead);
    if (!existsSync(name)) throw new SetupError(`${name} does not exist. Check DATA_DIR.`, 1);
    return await inspectFile(name, checkThenRead);
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`${name} cannot be read: ${messageOf(error)}. Run \`${commandLine("doctor")}\`.`, 1);
  }
}

function requireKnownFormat(name: string, format: number): void {
  if (format === 0)
    throw new SetupError(`${name} holds no liaobot data. Check DATA_DIR and DATABASE_URL.`, 1);
  if (format > MIGRATIONS.length) throw new SetupError(`${name} ${tooNew(format)}. ${TOO_NEW_FIX}`, 1);
}
