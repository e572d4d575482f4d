import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { SECOND } from "./clock.js";
import type { Row, Storage, StorageWatcher } from "./storage.js";

type Call = (this: pg.Client, ...values: unknown[]) => unknown;

const WRITE = /^\s*(insert|update|delete)|^\s*with\b.*\b(insert into|update|delete from)\b/is;

/** A database of its own on a real server. The order of its replies varies, so a seed may not replay. */
export class PostgresStorage implements Storage {
  /** Well within the time in which a lease must be renewed. */
  readonly maxLatenessMs = 2 * SECOND;
  readonly #folder = mkdtempSync(join(tmpdir(), "liaobot-simulation-"));
  readonly #name = `liaobot_simulation_${process.pid}`;
  readonly #own = new Set<pg.Client>();
  #template = "template1";
  #watcher: StorageWatcher | undefined;
  #isCutOff = false;
  #underWay = 0;
  #onProgress = () => {};

  constructor(private readonly server: string) {
    this.#interceptDriver();
  }

  get #url(): string {
    return Object.assign(new URL(this.server), { pathname: `/${this.#name}` }).href;
  }

  progress(): Promise<void> | undefined {
    if (this.#underWay === 0) return undefined;
    return new Promise((resolve) => {
      this.#onProgress = resolve;
    });
  }

  async reset(watcher: StorageWatcher): Promise<void> {
    this.#watcher = watcher;
    await this.#administer(
      `drop database if exists ${this.#name} with (force)`,
      `create database ${this.#name} template ${this.#template}`,
    );
  }

  async keepAsTemplate(): Promise<void> {
    this.#template = `${this.#name}_template`;
    await this.#administer(`create database ${this.#template} template ${this.#name}`);
  }

  open(): Record<string, string> {
    this.#isCutOff = false;
    return { DATA_DIR: this.#folder, DATABASE_URL: this.#url };
  }

  cutOff(): void {
    this.#isCutOff = true;
  }

  tables(): Promise<Map<string, Row[]>> {
    return this.#connected(this.#url, async (client) => {
      const tables = new Map<string, Row[]>();
      const { rows } = await client.query("select tablename from pg_tables where schemaname = 'public'");
      for (const { tablename } of rows)
        tables.set(tablename, (await client.query(`select * from "${tablename}"`)).rows);
      return tables;
    });
  }

  files(): Map<string, string> {
    return new Map();
  }

  async dispose(): Promise<void> {
    rmSync(this.#folder, { recursive: true, force: true });
    await this.#administer(
      `drop database if exists ${this.#name} with (force)`,
      `drop database if exists ${this.#name}_template with (force)`,
    );
  }

  #administer(...statements: string[]): Promise<void> {
    return this.#connected(this.server, async (client) => {
      for (const statement of statements) await client.query(statement);
    });
  }

  async #connected<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
    const client = new pg.Client(url);
    this.#own.add(client);
    await client.connect();
    return work(client).finally(() => client.end().then(() => this.#own.delete(client)));
  }

  #interceptDriver(): void {
    const driver = pg.Client.prototype as unknown as Record<"query" | "connect" | "end", Call>;
    const storage = this;
    for (const name of ["query", "connect", "end"] as const) {
      const real = driver[name];
      driver[name] = function (...values) {
        if (storage.#own.has(this)) return real.apply(this, values);
        // The pool passes callbacks, and everything else takes promises.
        const callback = values.find((value) => typeof value === "function");
        const [first, ...rest] = values.filter((value) => value !== callback);
        const call = async (sql = first) => real.apply(this, name === "query" ? [sql, ...rest] : []);
        const result = storage.#track(name === "end" ? call() : storage.#execute(String(first), call));
        return callback
          ? void result.then(
              (value) => callback(undefined, value),
              (error) => callback(error),
            )
          : result;
      };
    }
  }

  async #execute(sql: string, call: (sql?: string) => Promise<unknown>): Promise<unknown> {
    const isWrite = WRITE.test(sql);
    const fault = this.#isCutOff ? undefined : this.#watcher?.fault();
    if (isWrite && !fault) this.#watcher?.committing();
    if (fault === "locked" || (fault && isWrite)) this.#watcher?.refused();
    if (fault === "locked" || this.#isCutOff) throw new Error("Connection terminated");
    // The server must refuse it, so that the statements already on their way behind it fail too.
    if (fault && isWrite) return call("select 'the disk is full'::integer");
    const result = await call();
    if (isWrite) this.#watcher?.committing();
    return result;
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#underWay++;
    return work.finally(() => {
      this.#underWay--;
      this.#onProgress();
    });
  }
}
