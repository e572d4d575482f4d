import { existsSync } from "node:fs";
import { SetupError } from "../../base/errors.js";
import { lockFolder } from "../folder-lock.js";
import { describePostgres } from "../settings.js";
import { sqlitePath } from "../sqlite/database.js";
import type { Counts } from "./copy.js";
import { checkFile, loadIntoPostgres } from "./load-file.js";
import { backupTexts } from "./texts.js";

/** Copies DATA_DIR's SQLite data, which is only read, to an empty PostgreSQL database. */
export async function moveSqliteToPostgres(dataDir: string, url: string): Promise<Counts> {
  const file = sqlitePath(dataDir);
  if (!existsSync(file)) throw new SetupError(backupTexts().nothingToMove(file), 1);
  const unlock = lockFolder(dataDir, "exclusive");
  try {
    const counts = await checkFile(file);
    await loadIntoPostgres(url, file, async () => {
      throw new SetupError(backupTexts().occupied(describePostgres(url), file), 1);
    });
    return counts;
  } finally {
    unlock();
  }
}
