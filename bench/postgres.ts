// The built bot on a PostgreSQL that is 2 ms away, against itself on SQLite.
import { startDelayingProxy } from "../test/support/delaying-proxy.js";
import { createDatabase, NO_POSTGRES } from "../test/support/postgres.js";
import type { Row } from "./report.js";
import { median, now, type Rig, withRig } from "./rig.js";
import { allAtOnce } from "./versus.js";

const ROUNDS = 3;
const ROUND_TRIP_MS = 2;
const CROWD = 1000;
/** The rig turns these off. They are the defaults, and each costs a look at the database. */
const MEMBER_LIMITS = { USER_MESSAGES_PER_MINUTE: "10", USER_DAILY_USD: "1" };

/** Runs a bot on a new database, behind the delaying proxy. */
export async function withFarawayPostgres<T>(
  settings: Record<string, string>,
  measure: (rig: Rig) => Promise<T>,
) {
  const { url, drop } = await createDatabase();
  const proxy = await startDelayingProxy(url, ROUND_TRIP_MS);
  try {
    return await withRig("liaobot", { settings: { ...settings, DATABASE_URL: proxy.url } }, measure);
  } finally {
    await proxy.close();
    await drop();
  }
}

/** Each member asks in a channel of their own. One who is refused never gets the answer. */
async function crowd({ discord, turn }: Rig) {
  const members = Array.from(
    { length: CROWD },
    (_, n) => [discord.addChannel(), discord.addUser(`m${n}`)] as const,
  );
  // The gateway keeps its order, so after this answer the bot knows every channel.
  await turn(discord.channel);
  const startedAt = now();
  const outcomes = await Promise.allSettled(members.map(([channel, user]) => turn(channel, user)));
  return { ms: now() - startedAt, answered: outcomes.filter(({ status }) => status === "fulfilled").length };
}

export async function postgres(): Promise<Row[]> {
  if (NO_POSTGRES) {
    console.error("postgres is skipped: TEST_DATABASE_URL is not set.");
    return [];
  }
  const [onSqlite, onPostgres] = [[], []] as [number[], number[]];
  for (let round = 0; round < ROUNDS; round++) {
    onSqlite.push((await withRig("liaobot", {}, allAtOnce)).burst);
    onPostgres.push((await withFarawayPostgres({}, allAtOnce)).burst);
  }
  const near = await withRig("liaobot", { settings: MEMBER_LIMITS }, crowd);
  const far = await withFarawayPostgres(MEMBER_LIMITS, crowd);
  return [
    {
      name: `the burst on PostgreSQL ${ROUND_TRIP_MS} ms away, against SQLite`,
      unit: "ms",
      reference: median(onSqlite),
      measured: median(onPostgres),
      limit: 1.25,
    },
    {
      name: "members who ask at once there, against those answered",
      unit: "members",
      reference: far.answered,
      measured: CROWD,
      limit: 1,
    },
    {
      name: "until the last of them is answered, against SQLite",
      unit: "ms",
      reference: near.ms,
      measured: far.ms,
    },
  ];
}
