import { createHash } from "node:crypto";
import type { Kysely } from "kysely";
import type { Database } from "../database.js";
import { sql } from "../library.js";
import { MIGRATIONS, migrate, schemaVersion, tooNew } from "../migrations.js";
import type { Db } from "../schema.js";
import { type Connection, tableNames, withFile } from "../sqlite/file.js";
import { backupTexts } from "./texts.js";

export type Migrations = typeof MIGRATIONS;
/** The number of rows in each table. */
export type Counts = Record<string, number>;

interface Table {
  name: string;
  columns: string[];
  key: string[];
}

type Row = Record<string, unknown>;

/** Merely starting the bot fills these tables, so their rows do not count as data that a restore would lose. */
const FILLED_BY_A_START = ["first_starts", "standings", "last_seen"];

/** Rows are read and written a page at a time. One row of files can hold many megabytes. */
const pageSize = (table: Table): number =>
  ({ attachments: 4, images: 4, crossing_files: 4, knowledge_documents: 20 })[table.name] ?? 200;

/** The copy must also serve older formats, whose tables today's types do not describe. */
const untyped = (db: Db): Kysely<Record<string, Row>> => db as unknown as Kysely<Record<string, Row>>;

async function createTables({ db, hasTable }: Connection, migrations: Migrations): Promise<void> {
  const inPlace = { db, hasTable, transaction: (work) => work(db) } as Database;
  await migrate(inPlace, async () => undefined, migrations);
}

/** The tables of a SQLite database, but for the one that holds the version. */
export async function describeTables({ db }: Connection): Promise<Table[]> {
  const tables: Table[] = [];
  for (const name of await tableNames(db)) {
    if (name === "schema_version") continue;
    const { rows } = await sql<{ name: string; pk: number }>`
      select name, pk from pragma_table_info(${name}) order by pk, cid`.execute(db);
    const key = rows.filter(({ pk }) => pk > 0).map((column) => column.name);
    tables.push({ name, columns: rows.map((column) => column.name), key });
  }
  return tables;
}

/** The tables that these migrations make, found by running them, so that no list can fall behind. */
export function tablesAfter(migrations: Migrations): Promise<Table[]> {
  return withFile("layout", "scratch", async (scratch) => {
    await createTables(scratch, migrations);
    return describeTables(scratch);
  });
}

/** The migrations that a database has had. Throws if it is not ours, or newer than this program. */
export async function appliedMigrations(source: Connection, known = MIGRATIONS): Promise<Migrations> {
  const version = await schemaVersion(source.db, source);
  if (!(version >= 1)) throw new Error(backupTexts().noData);
  if (version > known.length) throw new Error(backupTexts().sourceTooNew(tooNew(version, known)));
  return known.slice(0, version);
}

/** A database with a format that is not known counts as holding data. */
export async function holdsData(source: Connection): Promise<boolean> {
  const version = await schemaVersion(source.db, source);
  if (version === 0) return false;
  if (version > MIGRATIONS.length) return true;
  for (const { name } of await tablesAfter(MIGRATIONS.slice(0, version))) {
    if (FILLED_BY_A_START.includes(name)) continue;
    if (await untyped(source.db).selectFrom(name).select(sql`1`.as("one")).limit(1).executeTakeFirst())
      return true;
  }
  return false;
}

export async function countRows(source: Connection): Promise<Counts> {
  const counts: Counts = {};
  for (const { name } of await tablesAfter(await appliedMigrations(source))) {
    const query = untyped(source.db).selectFrom(name).select(sql<number>`count(*)`.as("count"));
    counts[name] = (await query.executeTakeFirstOrThrow()).count;
  }
  return counts;
}

export function describeCounts(counts: Counts): string {
  return Object.entries(counts)
    .map(([table, rows]) => `${table}: ${rows}`)
    .join(", ");
}

/**
 * Replaces the target's tables with the source's, in the source's format, then reads them back and compares
 * every value. The source must not change meanwhile, and the target should be a transaction.
 */
export async function copyDatabase(source: Connection, target: Connection, known: Migrations): Promise<void> {
  const migrations = await appliedMigrations(source, known);
  if (await target.hasTable(target.db, "schema_version")) {
    const old = await tablesAfter(await appliedMigrations(target, known));
    for (const { name } of [...old, { name: "schema_version" }])
      await target.db.schema.dropTable(name).ifExists().execute();
  }
  await createTables(target, migrations);

  for (const table of await tablesAfter(migrations)) {
    await untyped(target.db).deleteFrom(table.name).execute();
    let difference = 0n;
    for await (const rows of pagesOf(source.db, table)) {
      await untyped(target.db).insertInto(table.name).values(rows).execute();
      difference += fingerprint(rows, table);
    }
    for await (const rows of pagesOf(target.db, table)) difference -= fingerprint(rows, table);
    if (difference !== 0n) throw new Error(backupTexts().copyDiffers(table.name));
  }
}

async function* pagesOf(db: Db, table: Table): AsyncGenerator<Row[]> {
  const key = sql.join(table.key.map((column) => sql.id(column)));
  const first = untyped(db).selectFrom(table.name).select(table.columns).orderBy(key).limit(pageSize(table));
  for (let rows: Row[] = await first.execute(); rows.length > 0; ) {
    yield rows;
    const last = sql.join(table.key.map((column) => rows.at(-1)?.[column]));
    rows = await first.where(sql<boolean>`(${key}) > (${last})`).execute();
  }
}

/** A sum of hashes, because the two databases sort text differently. */
function fingerprint(rows: readonly Row[], { columns }: Table): bigint {
  const hash = (row: Row): string =>
    createHash("sha256")
      .update(JSON.stringify(columns.map((column) => row[column])))
      .digest("hex");
  return rows.reduce((sum, row) => sum + BigInt(`0x${hash(row)}`), 0n);
}
