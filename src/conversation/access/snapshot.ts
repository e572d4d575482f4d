import type { Logger } from "../../base/log.js";
import { SECOND } from "../../base/time/clock.js";

const CHECK_EVERY_MS = SECOND;

interface Table {
  /** Changes whenever the rows do, and is far cheaper than reading them. */
  version(): Promise<string>;
}

/**
 * Stored rows that are held in memory, because every message is checked against them. The process that
 * changes them reloads at once. Any other notices within a second.
 */
export class Snapshot<Value> {
  #known: { value: Value; version: string } | undefined;
  #reading: Promise<Value> | undefined;
  /** A reload that has not begun, and so serves any change that is made before it does. */
  #nextReload: Promise<Value> | undefined;
  #nextCheck = 0;

  /** @param name what the log calls the rows */
  constructor(
    private readonly name: string,
    private readonly table: Table,
    private readonly read: () => Promise<Value>,
    private readonly log: Logger,
  ) {}

  /** As last read, if ever. */
  get known(): Value | undefined {
    return this.#known?.value;
  }

  /** Rejects only if the rows have never been read. */
  current(): Promise<Value> {
    return this.#reading && performance.now() < this.#nextCheck ? this.#reading : this.#update(false);
  }

  reload(): Promise<Value> {
    this.#nextReload ??= this.#update(true);
    return this.#nextReload;
  }

  /** In line, so that an older reading never replaces a newer one. */
  #update(isChanged: boolean): Promise<Value> {
    this.#nextCheck = Infinity;
    const read = (): Promise<Value> => this.#read(isChanged);
    this.#reading = (this.#reading ?? Promise.resolve()).then(read, read);
    return this.#reading;
  }

  async #read(isChanged: boolean): Promise<Value> {
    if (isChanged) this.#nextReload = undefined;
    try {
      const version = await this.table.version();
      if (isChanged || version !== this.#known?.version) this.#known = { value: await this.read(), version };
      return this.#known.value;
    } catch (err) {
      if (!this.#known) throw err;
      this.log.warn({ err }, `could not read the ${this.name}, so the last ones known hold`);
      return this.#known.value;
    } finally {
      this.#nextCheck = this.#known ? performance.now() + CHECK_EVERY_MS : 0;
    }
  }
}
