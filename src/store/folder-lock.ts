import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { messageOf, SetupError } from "../base/errors.js";
import { storeTexts } from "./texts.js";

const MODES = {
  shared: "begin; select * from sqlite_master",
  exclusive: "pragma journal_mode = off; begin exclusive",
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
    connection.exec(MODES[mode]);
    return () => void connection?.close();
  } catch (error) {
    connection?.close();
    throw new SetupError(
      /database is locked/.test(messageOf(error))
        ? storeTexts()[mode === "shared" ? "beingReplaced" : "inUse"](dataDir)
        : storeTexts().folderNotOpened(dataDir, messageOf(error)),
      1,
    );
  }
}
