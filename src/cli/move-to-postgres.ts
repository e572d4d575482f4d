import { SetupError } from "../base/errors.js";
import { describeCounts } from "../store/backup/copy.js";
import { moveSqliteToPostgres } from "../store/backup/move.js";
import { describePostgres } from "../store/settings.js";
import { readSettings } from "./settings.js";

export async function moveToPostgres(): Promise<number> {
  const { DATA_DIR, DATABASE_URL } = readSettings([]).config;
  if (!DATABASE_URL)
    throw new SetupError("DATABASE_URL is missing. Set it to postgres://user:password@host/liaobot.");
  const counts = await moveSqliteToPostgres(DATA_DIR, DATABASE_URL);
  process.stdout.write(
    `Copied to ${describePostgres(DATABASE_URL)} and verified (${describeCounts(counts)}).\n` +
      `The SQLite data in ${DATA_DIR} is unchanged. Start the bot with DATABASE_URL set.\n`,
  );
  return 0;
}
