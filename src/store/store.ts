import { Attachments } from "./attachments.js";
import type { Cache } from "./cache.js";
import type { Database } from "./database.js";
import { History } from "./history.js";
import { deleteExpiredEntries, keyvOn, Records } from "./keyv.js";
import { Ledger } from "./ledger.js";
import {
  type ChannelSettings,
  channelSettingsSchema,
  type MemberSettings,
  type MemoryRecord,
  memberSettingsSchema,
  memoryRecordSchema,
} from "./records.js";
import { Reminders } from "./reminders.js";
import type { Db } from "./schema.js";
import { Turns } from "./turns.js";

/** Everything that is stored, over one connection or one transaction. */
export class Tables {
  readonly turns: Turns;
  readonly history: History;
  readonly attachments: Attachments;
  readonly reminders: Reminders;
  readonly ledger: Ledger;
  readonly #db: Db;
  #keyv: ReturnType<typeof keyvOn> | undefined;

  constructor(db: Db) {
    this.#db = db;
    this.turns = new Turns(db);
    this.history = new History(db);
    this.attachments = new Attachments(db);
    this.reminders = new Reminders(db);
    this.ledger = new Ledger(db);
  }

  get memories(): Records<MemoryRecord> {
    return new Records(this.#entries, "memory", memoryRecordSchema);
  }

  get channels(): Records<ChannelSettings> {
    return new Records(this.#entries, "channel", channelSettingsSchema);
  }

  get members(): Records<MemberSettings> {
    return new Records(this.#entries, "member", memberSettingsSchema);
  }

  get cache(): Cache {
    return this.#entries;
  }

  // Made on demand, as most transactions never touch it.
  get #entries(): ReturnType<typeof keyvOn> {
    this.#keyv ??= keyvOn(this.#db);
    return this.#keyv;
  }
}

export class Store extends Tables {
  readonly database: Database;

  constructor(database: Database) {
    super(database.db);
    this.database = database;
  }

  /** `work` must use the tables it is given: on SQLite, the store's own would wait for it for ever. */
  transaction<T>(work: (tables: Tables) => Promise<T>): Promise<T> {
    return this.database.transaction((db) => work(new Tables(db)));
  }

  deleteExpiredCache(): Promise<void> {
    return deleteExpiredEntries(this.database.db);
  }
}
