// The built bot on a PostgreSQL that is 2 ms away, against itself on SQLite.
import { startDelayingProxy } from "../test/support/delaying-proxy.js";
import { createDatabase, NO_POSTGRES } from "../test/support/postgres.js";
import type { Row } from "./report.js";
import { median, now, type Rig, type RigOptions, seatsFor, withRig } from "./rig.js";
import { allAtOnce } from "./versus.js";

const ROUNDS = 3;
const ROUND_TRIP_MS = 2;
const CROWD = 1000;

/** Runs a bot on a new database, behind the delaying proxy. */
async function withFarawayPostgres<T>(options: RigOptions, measure: (rig: Rig) => Promise<T>) {
  const { url, drop } = await createDatabase();
  const proxy = await startDelayingProxy(url, ROUND_TRIP_MS);
  try {
    return await withRig("liaobot", { ...options, settings: { DATABASE_URL: proxy.url } }, measure);
  } finally {
    await proxy.close();
    await drop();
  }
}

/** Each member asks in a channel of their own. */
async function askAtOnce(rig: Rig) {
  const seats = await seatsFor(rig, CROWD);
  const startedAt = now();
  const outcomes = await Promise.allSettled(seats.map(([channel, user]) => rig.turn(channel, user)));
  const reasons = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [`${outcome.reason}`] : []));
  for (const reason of new Set(reasons)) console.error(reason);
  return { ms: now() - startedAt, answered: CROWD - reasons.length };
}

function isSkipped() {
  if (NO_POSTGRES) console.error("PostgreSQL is skipped: TEST_DATABASE_URL is not set.");
  return NO_POSTGRES;
}

export async function farBurst(): Promise<Row[]> {
  if (isSkipped()) return [];
  const [onSqlite, onPostgres] = [[], []] as [number[], number[]];
  for (let round = 0; round < ROUNDS; round++) {
    onSqlite.push((await withRig("liaobot", {}, allAtOnce)).burst);
    onPostgres.push((await withFarawayPostgres({}, allAtOnce)).burst);
  }
  return [
    {
      name: `the burst on PostgreSQL ${ROUND_TRIP_MS} ms away, against SQLite`,
      unit: "ms",
      reference: median(onSqlite),
      measured: median(onPostgres),
      limit: 1.25,
    },
  ];
}

export async function farCrowd(): Promise<Row[]> {
  if (isSkipped()) return [];
  const near = await withRig("liaobot", { defaults: true }, askAtOnce);
  const far = await withFarawayPostgres({ defaults: true }, askAtOnce);
  return [
    {
      name: "answered of 1,000 who ask at once on PostgreSQL, against SQLite",
      unit: "",
      reference: near.answered,
      measured: far.answered,
      target: { text: "all", isMet: near.answered === CROWD && far.answered === CROWD },
    },
    { name: "until the last of them is answered", unit: "ms", reference: near.ms, measured: far.ms },
  ];
}
