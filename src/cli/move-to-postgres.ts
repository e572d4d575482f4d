import { SetupError } from "../base/errors.js";
import { describeCounts } from "../store/backup/copy.js";
import { moveSqliteToPostgres } from "../store/backup/move.js";
import { describePostgres } from "../store/settings.js";
import { readSettings } from "./settings.js";
import { cliTexts } from "./texts.js";

export async function moveToPostgres(): Promise<number> {
  const { DATA_DIR, DATABASE_URL } = readSettings([]).config;
  if (!DATABASE_URL) throw new SetupError(cliTexts().noDatabaseUrl);
  const counts = await moveSqliteToPostgres(DATA_DIR, DATABASE_URL);
  process.stdout.write(cliTexts().moved(describePostgres(DATABASE_URL), describeCounts(counts), DATA_DIR));
  return 0;
}
