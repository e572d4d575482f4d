import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { openStore } from "../../src/store/open.js";
import { sqlitePath } from "../../src/store/sqlite/database.js";
import { scratchFolder } from "./folder.js";

let migrated: Promise<Buffer> | undefined;

async function migrateOnce() {
  const DATA_DIR = scratchFolder();
  await (await openStore({ DATA_DIR })).database.close();
  return readFileSync(sqlitePath(DATA_DIR));
}

/** Gives a folder without a SQLite file the one that a first start would make, in a fifth of the time. */
export async function addMigratedFile(dataDir: string) {
  migrated ??= migrateOnce();
  const [path, bytes] = [sqlitePath(dataDir), await migrated];
  if (existsSync(dataDir) && !existsSync(path)) writeFileSync(path, bytes, { mode: 0o600 });
}
