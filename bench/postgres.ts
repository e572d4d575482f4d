// The built bot on PostgreSQL, against itself on SQLite.
import { randomUUID } from "node:crypto";
import pg from "pg";
import type { Row } from "./report.js";
import { median, withRig } from "./rig.js";
import { allAtOnce } from "./versus.js";

const ROUNDS = 3;

async function burstOn(server: string) {
  const name = `liaobot_bench_${randomUUID().replaceAll("-", "")}`;
  const client = new pg.Client(server);
  await client.connect();
  try {
    await client.query(`create database ${name}`);
    const DATABASE_URL = Object.assign(new URL(server), { pathname: `/${name}` }).href;
    return await withRig("liaobot", { settings: { DATABASE_URL } }, allAtOnce);
  } finally {
    await client.query(`drop database if exists ${name} with (force)`).finally(() => client.end());
  }
}

export async function postgres(): Promise<Row[]> {
  const server = process.env.TEST_DATABASE_URL;
  if (!server) {
    console.error("postgres is skipped: TEST_DATABASE_URL is not set.");
    return [];
  }
  const [onSqlite, onPostgres] = [[], []] as [number[], number[]];
  for (let round = 0; round < ROUNDS; round++) {
    onSqlite.push((await withRig("liaobot", {}, allAtOnce)).burst);
    onPostgres.push((await burstOn(server)).burst);
  }
  const name = "the burst on PostgreSQL, against SQLite";
  return [{ name, unit: "ms", reference: median(onSqlite), measured: median(onPostgres) }];
}
