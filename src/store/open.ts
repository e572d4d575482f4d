import { messageOf, SetupError } from "../errors.js";
import type { Database } from "./database.js";
import { migrate } from "./migrations.js";
import { openSqlite, sqlitePath } from "./sqlite.js";
import { Store } from "./store.js";

export interface StoreSettings {
  DATA_DIR: string;
  DATABASE_URL?: string | undefined;
}

export async function openDatabase(settings: StoreSettings): Promise<Database> {
  return openSqlite(sqlitePath(settings.DATA_DIR));
}

export async function openStore(settings: StoreSettings): Promise<Store> {
  const database = await openDatabase(settings);
  try {
    await migrate(database, async () => undefined);
    return new Store(database);
  } catch (error) {
    await database.close();
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `The database cannot be read: ${messageOf(error)}. Nothing was changed. Run \`liaobot doctor\`.`,
      1,
    );
  }
}
