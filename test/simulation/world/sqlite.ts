import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Libsql from "libsql";
import { SECOND } from "./clock.js";
import type { Row, Storage, StorageWatcher } from "./storage.js";

const FILES = ["liaobot.db", "liaobot.db-wal"];
const INDEX = "knowledge-index";
const WRITE = /^\s*(insert|update|delete|replace)|^\s*with\b.*\b(insert into|update|delete from)\b/is;

/** Real SQLite files. Faults are raised in the driver, so the bot's own handling of them runs. */
export class SqliteStorage implements Storage {
  readonly #root = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "liaobot-simulation-"));
  readonly #template = join(this.#root, "template");
  #folder = "";
  #folders = 0;
  #watcher: StorageWatcher | undefined;
  #isCutOff = false;
  #hasChanges = false;

  constructor() {
    this.#interceptDriver();
  }

  progress(): undefined {
    return undefined;
  }

  async reset(watcher: StorageWatcher): Promise<void> {
    this.#watcher = watcher;
    this.#moveOn(this.#template);
  }

  async keepAsTemplate(): Promise<void> {
    copyFiles(this.#folder, this.#template);
  }

  open(): Record<string, string> {
    this.#isCutOff = false;
    return { DATA_DIR: this.#folder };
  }

  /** The next process gets a copy of the files, which is what a kill would have left, without their locks. */
  cutOff(): void {
    this.#isCutOff = true;
    this.#moveOn(this.#folder);
  }

  async tables(): Promise<Map<string, Row[]>> {
    const reader = new Libsql(join(this.#folder, "liaobot.db"));
    const names = reader.prepare("select name from sqlite_master where type = 'table'").pluck().all();
    const rowsOf = (name: unknown) => reader.prepare(`select * from "${name}"`).all() as Row[];
    const tables = new Map(names.map((name) => [String(name), rowsOf(name)]));
    const [health] = reader.prepare("pragma quick_check").pluck().all();
    reader.close();
    if (health !== "ok") throw new Error(`The database is damaged: ${health}`);
    return tables;
  }

  files(): Map<string, string> {
    const names = FILES.filter((name) => existsSync(join(this.#folder, name)));
    return new Map(names.map((name) => [name, readFileSync(join(this.#folder, name), "latin1")]));
  }

  async dispose(): Promise<void> {
    rmSync(this.#root, { recursive: true, force: true });
  }

  #moveOn(source: string): void {
    const old = this.#folder;
    this.#folder = join(this.#root, String(++this.#folders));
    copyFiles(source, this.#folder);
    // A killed process still winds down in the last folder, so only the one before it can go.
    if (old) rmSync(join(this.#root, String(this.#folders - 2)), { recursive: true, force: true });
  }

  #interceptDriver(): void {
    const { exec, prepare } = Libsql.prototype;
    const storage = this;
    Libsql.prototype.exec = function (this: Libsql.Database, sql) {
      return storage.#execute(sql, this, () => exec.call(this, sql));
    };
    Libsql.prototype.prepare = function (this: Libsql.Database, sql: string) {
      const statement = prepare.call(this, sql) as Libsql.Statement;
      const isWrite = WRITE.test(sql);
      if (!isWrite && !/^(begin|commit)|wal_checkpoint/.test(sql)) return statement;
      const [run, all] = [statement.run.bind(statement), statement.all.bind(statement)];
      statement.run = (...values) => {
        const result = storage.#execute(sql, this, () => run(...values));
        storage.#hasChanges ||= isWrite && result.changes > 0;
        return result;
      };
      statement.all = (...values) => {
        if (!isWrite && storage.#fault() === "locked") return [{ busy: 1 }];
        const rows = storage.#execute(sql, this, () => all(...values));
        storage.#hasChanges ||= isWrite && rows.length > 0;
        return rows;
      };
      return statement;
    } as typeof prepare;
  }

  /** The bot notices a failing database by polling, which very late timers would keep it from. */
  get maxLatenessMs(): number {
    return this.#fault() ? 2 * SECOND : Infinity;
  }

  #fault() {
    return this.#isCutOff ? undefined : this.#watcher?.fault();
  }

  #execute<T>(sql: string, connection: Libsql.Database, run: () => T): T {
    if (sql === "begin immediate") {
      this.#hasChanges = false;
      if (this.#fault() === "locked") throw this.#refusal("SQLITE_BUSY", "database is locked");
    }
    if (sql !== "commit" || !this.#hasChanges || this.#isCutOff) return run();
    this.#hasChanges = false;
    if (this.#fault() === "full") {
      connection.exec("rollback");
      throw this.#refusal("SQLITE_FULL", "database or disk is full");
    }
    this.#watcher?.committing();
    const result = run();
    this.#watcher?.committing();
    return result;
  }

  #refusal(code: string, message: string): Error {
    this.#watcher?.refused();
    return Object.assign(new Error(message), { code });
  }
}

function copyFiles(from: string, to: string): void {
  mkdirSync(to);
  for (const name of FILES) if (existsSync(join(from, name))) copyFileSync(join(from, name), join(to, name));
  if (existsSync(join(from, INDEX))) cpSync(join(from, INDEX), join(to, INDEX), { recursive: true });
}
