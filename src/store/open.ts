import { existsSync } from "node:fs";
import { messageOf, SetupError } from "../base/errors.js";
import { DAY } from "../base/time/clock.js";
import type { Migrations } from "./backup/copy.js";
import type { Database } from "./database.js";
import { lockFolder } from "./folder-lock.js";
import { MIGRATIONS, migrate, schemaVersion } from "./migrations.js";
import type { StoreSettings } from "./settings.js";
import { openSqlite, sqlitePath } from "./sqlite/database.js";
import { Store } from "./store.js";
import { storeTexts } from "./texts.js";

/** The cache holds the old format under this key, until a start has told the operator what changed. */
export const UPGRADED_FROM = "upgraded-from";

interface OpenOptions {
  migrations?: Migrations;
  /** Prints a line for the operator. */
  announce?: (line: string) => void;
}

function toStandardError(line: string): void {
  process.stderr.write(`liaobot: ${line}\n`);
}

async function openDatabase({ DATA_DIR, DATABASE_URL }: StoreSettings): Promise<Database> {
  if (DATABASE_URL) return (await import("./postgres/database.js")).openPostgres(DATABASE_URL);
  const unlock = lockFolder(DATA_DIR, "shared");
  try {
    const database = openSqlite(sqlitePath(DATA_DIR));
    return { ...database, close: () => database.close().finally(unlock) };
  } catch (error) {
    unlock();
    throw error;
  }
}

export async function openStore(
  settings: StoreSettings,
  { migrations = MIGRATIONS, announce = toStandardError }: OpenOptions = {},
): Promise<Store> {
  let oldFormat: number | undefined;
  const backUpFirst = async (version: number): Promise<void> => {
    oldFormat = version;
    const { backUp, backupPath } = await import("./backup/backup.js");
    const path = backupPath(settings.DATA_DIR, `format-${version}`);
    await backUp(settings, path, migrations);
    announce(storeTexts().aboutToUpgrade(path));
  };
  const upgrade = (database: Database): Promise<void> => migrate(database, backUpFirst, migrations);

  const database = await openDatabase(settings);
  try {
    if (settings.DATABASE_URL) {
      // A migration may take longer than a serving connection allows.
      if ((await schemaVersion(database.db, database)) !== migrations.length)
        await (await import("./postgres/database.js")).withPostgres(settings.DATABASE_URL, upgrade);
      const { checkForDataLeftBehind } = await import("./check.js");
      for (const { detail, fix } of await checkForDataLeftBehind(settings.DATA_DIR, database))
        announce(`${detail} ${fix}`);
    } else await upgrade(database);
    const store = new Store(database);
    if (oldFormat !== undefined) await store.cache.set(UPGRADED_FROM, oldFormat, 365 * DAY);
    await finishOldWork(store);
    return store;
  } catch (error) {
    await database.close();
    if (error instanceof SetupError) throw error;
    throw new SetupError(storeTexts().databaseUnreadable(messageOf(error)), 1);
  }
}

/** For a command that should leave no new database behind. */
export function hasStore({ DATA_DIR, DATABASE_URL }: StoreSettings): boolean {
  return Boolean(DATABASE_URL) || existsSync(sqlitePath(DATA_DIR));
}

export async function withStore<T>(settings: StoreSettings, work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(settings);
  return work(store).finally(() => store.database.close());
}

/** What an upgrade leaves to do, and the scrubbing that a killed process may still have owed. */
async function finishOldWork(store: Store): Promise<void> {
  for (;;) {
    const turn = await store.attachments.nextUnsplit();
    if (turn === undefined) break;
    await store.transaction(({ attachments }) => attachments.split(turn));
  }
  // A full disk must not keep the bot from starting.
  await store.database.scrub().catch(() => undefined);
}
