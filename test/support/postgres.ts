import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { onTestFinished } from "vitest";
import type { StoreSettings } from "../../src/store/settings.js";
import { scratchFolder } from "./folder.js";
import { freePort } from "./free-port.js";

const run = promisify(execFile);
const SERVER = process.env.TEST_DATABASE_URL ?? "";

export const NO_POSTGRES = SERVER === "";

/** Runs one statement on a connection of its own. */
export async function query(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows as Record<string, unknown>[];
}

export async function createDatabase(template = "template1") {
  const name = `liaobot_test_${randomUUID().replaceAll("-", "")}`;
  await query(SERVER, `create database ${name} template ${template}`);
  return {
    name,
    url: Object.assign(new URL(SERVER), { pathname: `/${name}` }).href,
    drop: async () => void (await query(SERVER, `drop database ${name} with (force)`)),
  };
}

/** The address of a database without tables, or of a copy of `template`. It is dropped after the test. */
export async function emptyDatabase(template?: string) {
  const { url, drop } = await createDatabase(template);
  onTestFinished(drop);
  return url;
}

/** One with tables and no rows, as copying takes half as long as migrating. See postgres-template.ts. */
export const freshDatabase = () => emptyDatabase(process.env.TEST_DATABASE_TEMPLATE);

const inFolder = async (): Promise<StoreSettings> => ({ DATA_DIR: scratchFolder() });
const onServer = (create: () => Promise<string>) => async (): Promise<StoreSettings> => ({
  DATA_DIR: scratchFolder(),
  DATABASE_URL: await create(),
});

/** For suites that run on both databases. `fresh` has no data, and `empty` has never been opened. */
export const DATABASES = [
  { name: "SQLite", skip: false, fresh: inFolder, empty: inFolder },
  { name: "PostgreSQL", skip: NO_POSTGRES, fresh: onServer(freshDatabase), empty: onServer(emptyDatabase) },
];

/** Ends the sessions that hold shards, as an administrator or a failover would. */
export function endLeases(url: string) {
  return query(
    url,
    `select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory' and objsubid = 2
      and database = (select oid from pg_database where datname = current_database())`,
  );
}

/** A way to the database that may be long, and can go silent like a pulled cable: neither end hears of it. */
export async function startRelay(url: string, { lagMs = 0 } = {}) {
  const target = new URL(url);
  const sockets = new Set<Socket>();
  const dead = new Set<Socket>();
  let silent = false;
  const arrive = (work: () => void) => (lagMs ? setTimeout(work, lagMs) : work());
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect(Number(target.port || 5432), target.hostname);
    const pass = (from: Socket, to: Socket) => {
      sockets.add(from);
      if (silent) dead.add(from);
      from.on("error", () => {}).on("data", (data) => dead.has(from) || arrive(() => to.write(data)));
      from.on("end", () => dead.has(from) || arrive(() => to.end()));
    };
    pass(near, far);
    pass(far, near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return {
    url: Object.assign(new URL(url), { host: `127.0.0.1:${(server.address() as AddressInfo).port}` }).href,
    silence() {
      silent = true;
      for (const socket of sockets) dead.add(socket);
    },
    /** New connections work again. The old ones stay dead. */
    mend() {
      silent = false;
    },
  };
}

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

/** The folder with `initdb` and `pg_ctl`, if they are installed. */
export const SERVER_PROGRAMS = [
  ...(existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [])
    .sort((a, b) => Number(b) - Number(a))
    .map((version) => join(DEBIAN_VERSIONS, version, "bin")),
  ...(process.env.PATH ?? "").split(":"),
].find((folder) => existsSync(join(folder, "initdb")));

/** A server for one test alone, which may therefore be stopped. */
export async function startCluster() {
  const folder = mkdtempSync("/tmp/liaobot-cluster-");
  const idOf = async (flag: string) => Number((await run("id", [flag, "postgres"])).stdout);
  // PostgreSQL refuses to run as root.
  const owner = process.getuid?.() === 0 ? { uid: await idOf("-u"), gid: await idOf("-g") } : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const call = (program: string, ...args: string[]) =>
    run(join(SERVER_PROGRAMS ?? "", program), ["-D", folder, ...args], { ...owner, cwd: "/" });
  const port = await freePort();
  const options = `-h 127.0.0.1 -p ${port} -k '' -c fsync=off`;
  const start = () => call("pg_ctl", "start", "--wait", "-l", join(folder, "log"), "-o", options);
  const crash = () => call("pg_ctl", "stop", "--wait", "-m", "immediate");
  onTestFinished(async () => {
    await crash().catch(() => {});
    rmSync(folder, { recursive: true, force: true });
  });
  await call("initdb", "-U", "liaobot", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync");
  await start();
  return { url: `postgres://liaobot@127.0.0.1:${port}/postgres`, start, crash };
}
