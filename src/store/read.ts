import { existsSync } from "node:fs";
import { messageOf, SetupError } from "../base/errors.js";
import { MIGRATIONS, schemaVersion, tooNew } from "./migrations.js";
import { describePostgres, type StoreSettings } from "./settings.js";
import { sqlitePath } from "./sqlite/database.js";
import { type Connection, inspectFile } from "./sqlite/file.js";
import { storeTexts } from "./texts.js";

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
    if (!existsSync(name)) throw new SetupError(storeTexts().absent(name), 1);
    return await inspectFile(name, checkThenRead);
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(storeTexts().askDoctor(name, messageOf(error)), 1);
  }
}

function requireKnownFormat(name: string, format: number): void {
  if (format === 0) throw new SetupError(storeTexts().noData(name), 1);
  if (format > MIGRATIONS.length)
    throw new SetupError(`${storeTexts().newerFormat(name, tooNew(format))} ${storeTexts().upgrade}`, 1);
}
