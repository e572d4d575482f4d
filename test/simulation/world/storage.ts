import type { RealWork } from "./clock.js";

/** While locked, PostgreSQL refuses reads too, as when its server is stopped. */
export type StorageFault = "locked" | "full";

/** What the database's driver asks and tells the world. */
export interface StorageWatcher {
  fault(): StorageFault | undefined;
  refused(): void;
  /** Called before and after each commit that changes something. The process may be killed there. */
  committing(): void;
}

/** One history's database, which outlives the bot's processes. */
export interface Storage extends RealWork {
  /** Makes it empty, and sends the driver's reports to this watcher. */
  reset(watcher: StorageWatcher): Promise<void>;
  /** Later histories start from the data as it is now, which saves them the migrations. */
  keepAsTemplate(): Promise<void>;
  /** The settings for a new process. */
  open(): Record<string, string>;
  /** Keeps the data as it is at this instant, whatever the running process goes on to do. */
  cutOff(): void;
  /** Every table in the catalogue, with its rows. */
  tables(): Promise<Map<string, Row[]>>;
  /** The bytes of the database's files, where the bot can overwrite them. */
  files(): Map<string, string>;
  dispose(): Promise<void>;
}

export type Row = Record<string, unknown>;

export function textOfRows(rows: readonly Row[]): string {
  const textOf = (value: unknown) =>
    value instanceof ArrayBuffer || value instanceof Uint8Array
      ? Buffer.from(new Uint8Array(value)).toString("latin1")
      : JSON.stringify(value);
  return rows.flatMap((row) => Object.values(row).map(textOf)).join("\n");
}
