import { Keyv, type KeyvStoreAdapter, type StoredData } from "keyv";
import type { z } from "zod";
import { escapeKey } from "../escape.js";
import { type Placeholders, prepared } from "../prepared.js";
import type { Db } from "../schema.js";

/** Values that may be fetched again if they are lost. What `get` returns must be validated. */
export interface Cache {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown, ttlMs: number): Promise<unknown>;
  delete(key: string): Promise<unknown>;
}

const selectValue = prepared((db, key: Placeholders<string>) =>
  db.selectFrom("keyv").select("value").where("key", "=", key),
);

/** Keeps keyv's entries in our own database, so that one file is the whole state. */
class TableAdapter implements KeyvStoreAdapter {
  readonly opts = {};

  constructor(private readonly db: Db) {}

  async get<Value>(key: string): Promise<StoredData<Value> | undefined> {
    const { rows } = await selectValue(this.db, escapeKey(key));
    return rows[0]?.value as StoredData<Value> | undefined;
  }

  async set(key: string, value: string, ttl?: number): Promise<void> {
    const fields = { value, expires_at: ttl ? Date.now() + ttl : null };
    await this.db
      .insertInto("keyv")
      .values({ key: escapeKey(key), ...fields })
      .onConflict((conflict) => conflict.column("key").doUpdateSet(fields))
      .execute();
  }

  async delete(key: string): Promise<boolean> {
    const result = await this.db.deleteFrom("keyv").where("key", "=", escapeKey(key)).executeTakeFirst();
    return result.numDeletedRows > 0;
  }

  async clear(): Promise<void> {
    await this.db.deleteFrom("keyv").execute();
  }

  /** Errors are thrown, never emitted. */
  on(): this {
    return this;
  }
}

export function keyvOn(db: Db): Keyv {
  // By default keyv swallows store errors, and a failed read would look like an empty history.
  return new Keyv({ store: new TableAdapter(db), throwOnErrors: true, useKeyPrefix: false });
}

/** keyv expires an entry only when it is read. */
export async function deleteExpiredEntries(db: Db, now: number): Promise<void> {
  await db.deleteFrom("keyv").where("expires_at", "<", now).execute();
}

/** Records of one kind, read and written whole. The schema's defaults stand in for a missing one. */
export class Records<Value extends object> {
  constructor(
    private readonly keyv: Keyv,
    private readonly kind: string,
    private readonly schema: z.ZodType<Value>,
  ) {}

  async get(key: string): Promise<Value> {
    return this.schema.parse((await this.keyv.get(`${this.kind}:${key}`)) ?? {});
  }

  /** Atomic only inside a transaction. */
  async update(key: string, changes: Partial<Value>): Promise<Value> {
    const value = { ...(await this.get(key)), ...changes };
    await this.keyv.set(`${this.kind}:${key}`, value);
    return value;
  }

  async delete(key: string): Promise<void> {
    await this.keyv.delete(`${this.kind}:${key}`);
  }
}
