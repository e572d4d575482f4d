import { describeCounts } from "../store/backup/copy.js";
import { restoreBackup } from "../store/backup/restore.js";
import { readSettings } from "./settings.js";
import { cliTexts } from "./texts.js";

export async function restore(file: string, { force = false }: { force?: boolean }): Promise<number> {
  const { counts, replaced } = await restoreBackup(readSettings([]).config, file, force);
  process.stdout.write(cliTexts().restored(file, describeCounts(counts)));
  if (replaced) process.stdout.write(cliTexts().replaced(replaced));
  return 0;
}
