import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { messageOf, SetupError } from "../base/errors.js";

const MODES = {
  shared: {
    statement: "begin; select * from sqlite_master",
    refusal: "is being restored or moved. Try again when that has finished.",
  },
  exclusive: {
    statement: "pragma journal_mode = off; begin exclusive",
    refusal: "is in use by a running liaobot. Stop it first. Nothing was changed.",
  },
};

/**
 * Whatever opens the SQLite data shares this lock, and whatever replaces or moves the data holds it alone.
 * The operating system frees it when the process dies. Returns the function that frees it sooner.
 */
export function lockFolder(dataDir: string, mode: keyof typeof MODES): () => void {
  let connection: Libsql.Database | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    connection = new Libsql(join(dataDir, "liaobot.lock"));
    connection.exec(MODES[mode].statement);
    return () => void connection?.close();
  } catch (error) {
    connection?.close();
    throw new SetupError(
      /database is locked/.test(messageOf(error))
        ? `The data in ${dataDir} ${MODES[mode].refusal}`
        : `The folder ${dataDir} cannot be opened: ${messageOf(error)}. Nothing was changed. Check that DATA_DIR is writable and has space.`,
      1,
    );
  }
}
