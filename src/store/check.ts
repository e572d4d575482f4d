import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { MEBIBYTE } from "../base/bytes.js";
import { type Finding, failure, messageOf, ok, warning } from "../base/errors.js";
import { holdsData } from "./backup/copy.js";
import { sql } from "./library.js";
import { MIGRATIONS, schemaVersion, tooNew } from "./migrations.js";
import { describePostgres, type StoreSettings } from "./settings.js";
import { sqlitePath } from "./sqlite/database.js";
import { type Connection, checkIntegrity, inspectFile } from "./sqlite/file.js";
import { storeTexts } from "./texts.js";

const LITTLE_SPACE = 200 * MEBIBYTE;
const NO_SPACE = 5 * MEBIBYTE;

/** For `liaobot doctor`. It creates and changes nothing, and never rejects. */
export async function checkStorage({ DATA_DIR, DATABASE_URL }: StoreSettings): Promise<Finding[]> {
  const folder = checkFolder(DATA_DIR);
  const database = DATABASE_URL ? await checkPostgres(DATABASE_URL, DATA_DIR) : await checkSqlite(DATA_DIR);
  return [folder, ...database];
}

function checkFolder(dataDir: string): Finding {
  const path = sqlitePath(dataDir);
  // A folder that does not exist yet will be made in the nearest one that does.
  let folder = resolve(dataDir);
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error(storeTexts().isAFile(folder));
    accessSync(folder, constants.W_OK | constants.X_OK);
    if (existsSync(path)) accessSync(path, constants.R_OK | constants.W_OK);
    const { bavail, bsize } = statfsSync(folder);
    const free = bavail * bsize;
    const detail = storeTexts().writable(dataDir, Math.floor(free / MEBIBYTE));
    // An upgrade begins with a backup, which is as large as the database.
    if (free >= LITTLE_SPACE + (statSync(path, { throwIfNoEntry: false })?.size ?? 0)) return ok(detail);
    return { status: free < NO_SPACE ? "failure" : "warning", detail, fix: storeTexts().makeRoom };
  } catch (error) {
    return failure(storeTexts().notWritable(dataDir, messageOf(error)), storeTexts().chooseFolder);
  }
}

async function checkSqlite(dataDir: string): Promise<Finding[]> {
  const path = sqlitePath(dataDir);
  if (!existsSync(path)) return [ok(storeTexts().willBeCreated(path))];
  try {
    return await inspectFile(path, async (file) => {
      await checkIntegrity(file);
      return [await checkFormat(path, file)];
    });
  } catch (error) {
    return [failure(storeTexts().unreadable(path, messageOf(error)), storeTexts().restore)];
  }
}

async function checkPostgres(url: string, dataDir: string): Promise<Finding[]> {
  const name = describePostgres(url);
  try {
    const database = await (await import("./postgres/database.js")).openPostgres(url);
    try {
      const { rows } = await sql<{ writable: boolean | null }>`
        select has_schema_privilege(current_schema(), 'create')
          and current_setting('transaction_read_only') = 'off' as writable`.execute(database.db);
      if (!rows[0]?.writable) return [failure(storeTexts().noCreateRight(name), storeTexts().makeOwner)];
      return [await checkFormat(name, database), ...(await checkForDataLeftBehind(dataDir, database))];
    } finally {
      await database.close();
    }
  } catch (error) {
    return [failure(messageOf(error), storeTexts().correctUrl)];
  }
}

async function checkFormat(name: string, connection: Connection): Promise<Finding> {
  const version = await schemaVersion(connection.db, connection);
  if (version > MIGRATIONS.length)
    return failure(storeTexts().newerFormat(name, tooNew(version)), storeTexts().upgrade);
  if (version === 0) return ok(storeTexts().empty(name));
  const upgrade = version < MIGRATIONS.length ? ` ${storeTexts().willUpgrade}` : "";
  return ok(storeTexts().inOrder(name, version, upgrade));
}

/** Setting DATABASE_URL does not move anything, and the bot would seem to have forgotten everyone. */
export async function checkForDataLeftBehind(dataDir: string, postgres: Connection): Promise<Finding[]> {
  const path = sqlitePath(dataDir);
  if (!existsSync(path) || (await holdsData(postgres))) return [];
  if (!(await inspectFile(path, (file) => holdsData(file)).catch(() => false))) return [];
  return [warning(storeTexts().leftBehind(path), storeTexts().move)];
}
