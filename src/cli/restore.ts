import { describeCounts } from "../store/backup/copy.js";
import { restoreBackup } from "../store/backup/restore.js";
import { readSettings } from "./settings.js";

export async function restore(file: string, { force = false }: { force?: boolean }): Promise<number> {
  const { counts, replaced } = await restoreBackup(readSettings([]).config, file, force);
  process.stdout.write(`Restored ${file} (${describeCounts(counts)}).\n`);
  if (replaced) process.stdout.write(`What it replaced is in ${replaced}.\n`);
  return 0;
}
