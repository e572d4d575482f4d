import type { Place } from "../base/place.js";
import { SECOND } from "../base/time/clock.js";
import type { Database, Scope } from "./database.js";
import { Outage } from "./outage.js";
import type { Db } from "./schema.js";
import { Acts } from "./tables/acts.js";
import { Attachments } from "./tables/attachments.js";
import { Blocks } from "./tables/blocks.js";
import { Claims } from "./tables/claims.js";
import { Documents } from "./tables/documents.js";
import { Erasures } from "./tables/erasures.js";
import { History } from "./tables/history.js";
import type { Cache } from "./tables/keyv.js";
import { deleteExpiredEntries, keyvOn, Records } from "./tables/keyv.js";
import { serversWithData } from "./tables/known-servers.js";
import { LastSeen } from "./tables/last-seen.js";
import { Ledger } from "./tables/ledger.js";
import { moveGroup } from "./tables/moves.js";
import { PlaceNames } from "./tables/place-names.js";
import { ReadPositions } from "./tables/read-positions.js";
import { RecentContexts } from "./tables/recent-contexts.js";
import {
  type ChannelSettings,
  channelSettingsSchema,
  type Glossary,
  glossarySchema,
  type MemberSettings,
  type MemoryRecord,
  memberSettingsSchema,
  memoryRecordSchema,
  type ServerSettings,
  serverSettingsSchema,
} from "./tables/records.js";
import { Sources } from "./tables/sources.js";
import { StandingsTable } from "./tables/standings.js";
import { Turns } from "./tables/turns.js";
import { PassageVectors, TurnVectors } from "./tables/vectors.js";

/** The tables, over one connection or one transaction. */
export class Tables {
  readonly turns: Turns;
  readonly history: History;
  readonly attachments: Attachments;
  readonly recentContexts: RecentContexts;
  readonly ledger: Ledger;
  readonly placeNames: PlaceNames;
  readonly erasures: Erasures;
  readonly readPositions: ReadPositions;
  readonly lastSeen: LastSeen;
  readonly blocks: Blocks;
  readonly standings: StandingsTable;
  readonly claims: Claims;
  readonly acts: Acts;
  readonly turnVectors: TurnVectors;
  readonly passageVectors: PassageVectors;
  readonly sources: Sources;
  readonly documents: Documents;
  #keyv: ReturnType<typeof keyvOn> | undefined;

  constructor(private readonly db: Db) {
    this.turns = new Turns(db);
    this.history = new History(db);
    this.attachments = new Attachments(db);
    this.recentContexts = new RecentContexts(db);
    this.ledger = new Ledger(db);
    this.placeNames = new PlaceNames(db);
    this.erasures = new Erasures(db);
    this.readPositions = new ReadPositions(db);
    this.lastSeen = new LastSeen(db);
    this.blocks = new Blocks(db);
    this.standings = new StandingsTable(db);
    this.claims = new Claims(db);
    this.acts = new Acts(db);
    this.turnVectors = new TurnVectors(db);
    this.passageVectors = new PassageVectors(db);
    this.sources = new Sources(db);
    this.documents = new Documents(db);
  }

  /** A feature's own table, whose class lives in that feature's folder. */
  of<Rows, Table>(Own: new (db: Db<Rows>) => Table): Table {
    return new Own(this.db as unknown as Db<Rows>);
  }

  get memories(): Records<MemoryRecord> {
    return new Records(this.#entries, "memory", memoryRecordSchema);
  }

  get channels(): Records<ChannelSettings> {
    return new Records(this.#entries, "channel", channelSettingsSchema);
  }

  get servers(): Records<ServerSettings> {
    return new Records(this.#entries, "server", serverSettingsSchema);
  }

  get glossaries(): Records<Glossary> {
    return new Records(this.#entries, "glossary", glossarySchema);
  }

  get members(): Records<MemberSettings> {
    return new Records(this.#entries, "member", memberSettingsSchema);
  }

  get cache(): Cache {
    return this.#entries;
  }

  serversWithData(): Promise<Map<string, string | undefined>> {
    return serversWithData(this.db);
  }

  moveGroup(from: Place, to: Place): Promise<void> {
    return moveGroup(this.db, from, to);
  }

  /** Made on demand, as most transactions never touch it. */
  get #entries(): ReturnType<typeof keyvOn> {
    this.#keyv ??= keyvOn(this.db);
    return this.#keyv;
  }
}

export class Store extends Tables {
  readonly #outage = new Outage(() => this.#probe());

  constructor(readonly database: Database) {
    super(database.db);
  }

  /**
   * Always safe without a scope. Name one only where every turn comes by: see `Database.transaction`.
   * `work` must use the tables it is given: on SQLite, the store's own would wait for it for ever.
   * Statements that it starts together run in that order, and share one round trip.
   */
  transaction<T>(work: (tables: Tables) => Promise<T>, scope?: Scope): Promise<T> {
    return this.database.transaction((db) => work(new Tables(db)), scope);
  }

  /** Whether something waits for the database to come back. */
  get isDown(): boolean {
    return this.#outage.isOn;
  }

  /** Whether writes are known to fail, although reads may still work. */
  refusesWrites(): boolean {
    return this.isDown || this.database.refusesWrites();
  }

  /** Runs `work` again until it succeeds, however long the database is down. See `Outage.outlast`. */
  untilStored<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.#outage.outlast(work, signal);
  }

  deleteExpiredCache(now: number): Promise<void> {
    return deleteExpiredEntries(this.database.db, now);
  }

  /** Large enough to need new pages, which a full disk refuses although it takes small changes. */
  #probe(): Promise<unknown> {
    return this.transaction(async ({ cache }) => {
      await cache.set("probe", " ".repeat(32_000), SECOND);
      await cache.set("probe", "", SECOND);
    });
  }
}
