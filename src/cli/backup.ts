import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { backUp, backupPath } from "../store/backup/backup.js";
import { readSettings } from "./settings.js";

/** Prints only the new file's path, for scripts. */
export async function backup(file: string | undefined): Promise<number> {
  const { config } = readSettings([]);
  const usual = backupPath(config.DATA_DIR, "liaobot");
  const isFolder = file && (/[\\/]$/.test(file) || statSync(file, { throwIfNoEntry: false })?.isDirectory());
  const path = isFolder ? join(file, basename(usual)) : file || usual;
  await backUp(config, path);
  process.stdout.write(`${path}\n`);
  return 0;
}
