import { parseJson } from "../../base/json.js";
import { head } from "../../base/text/clip.js";
import { expressionBuilder } from "../library.js";
import type { Db, Schema, StandingRow } from "../schema.js";
import { versionOf } from "./version.js";

export type Standing = StandingRow["standing"];

/** A server, by its key, and whether the bot serves it. */
export interface ServerStanding extends Pick<StandingRow, "server" | "standing" | "reason"> {
  name: string | undefined;
  changedAt: number;
  reportedAt: number | undefined;
  isTold: boolean;
}

/** Above what any platform allows. */
const MAX_NAME_LENGTH = 256;
const eb = expressionBuilder<Schema, "standings">();
const NEXT_VERSION = eb("changed_at", "+", 1);
const ROWS_PER_INSERT = 500;

export type NewStanding = Pick<ServerStanding, "server" | "standing" | "reason"> &
  Partial<Pick<ServerStanding, "name" | "reportedAt">>;

/** Which servers are served, which wait and which are denied. Change it in a transaction. */
export class StandingsTable {
  constructor(private readonly db: Db) {}

  async all(): Promise<ServerStanding[]> {
    return (await this.db.selectFrom("standings").selectAll().execute()).map(read);
  }

  async get(server: string): Promise<ServerStanding | undefined> {
    const row = await this.db
      .selectFrom("standings")
      .selectAll()
      .where("server", "=", server)
      .executeTakeFirst();
    return row && read(row);
  }

  /** Changes whenever a standing does, and is far cheaper than reading them all. */
  version(): Promise<string> {
    return versionOf(this.db.selectFrom("standings"), "changed_at");
  }

  async anyOn(platform: string): Promise<boolean> {
    const rows = this.db.selectFrom("standings").select("server").where("server", "like", `${platform}:%`);
    return (await rows.limit(1).executeTakeFirst()) !== undefined;
  }

  /** A server that has a standing keeps it, and only gains a name if it has none. */
  async add(standings: readonly NewStanding[], now: number): Promise<void> {
    const rows = [...new Map(standings.map((one) => [one.server, rowOf(one, now)])).values()];
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      await this.db
        .insertInto("standings")
        .values(rows.slice(start, start + ROWS_PER_INSERT))
        .onConflict((conflict) =>
          conflict
            .column("server")
            .doUpdateSet(({ fn }) => ({ name: fn.coalesce("standings.name", "excluded.name") })),
        )
        .execute();
    }
  }

  async change({ server, standing, reason }: NewStanding, now: number): Promise<void> {
    // Two changes in one millisecond must still give two versions.
    const changed_at = eb.case().when("changed_at", "<", now).then(eb.val(now)).else(NEXT_VERSION).end();
    await this.db
      .updateTable("standings")
      .set({ standing, reason, changed_at })
      .where("server", "=", server)
      .execute();
  }

  /** @param at null if the operators need not hear of it after all */
  async setReported(server: string, at: number | null): Promise<void> {
    const fields = { reported_at: at, changed_at: NEXT_VERSION };
    await this.db.updateTable("standings").set(fields).where("server", "=", server).execute();
  }

  async markTold(server: string, now: number): Promise<void> {
    await this.db.updateTable("standings").set({ told_at: now }).where("server", "=", server).execute();
  }

  /** Deletes a platform's waiting servers, but for the newest `kept`. */
  async trimWaiting(platform: string, kept: number): Promise<void> {
    const isWaiting = eb("standing", "=", "waiting").and("server", "like", `${platform}:%`);
    const newest = this.db
      .selectFrom("standings")
      .select("server")
      .where(isWaiting)
      .orderBy("changed_at", "desc")
      .limit(kept);
    await this.db.deleteFrom("standings").where(isWaiting).where("server", "not in", newest).execute();
  }

  /** For a group that has a new id. */
  async move(from: string, to: string): Promise<void> {
    if (!(await this.get(from))) return;
    await this.db.deleteFrom("standings").where("server", "=", to).execute();
    const fields = { server: to, changed_at: NEXT_VERSION };
    await this.db.updateTable("standings").set(fields).where("server", "=", from).execute();
  }

  /** When the bot first started on each platform. */
  async firstStarts(): Promise<Map<string, number>> {
    const rows = await this.db.selectFrom("first_starts").selectAll().execute();
    return new Map(rows.map(({ platform, started_at }) => [platform, started_at]));
  }

  async markFirstStart(platform: string, now: number): Promise<void> {
    await this.db.insertInto("first_starts").values({ platform, started_at: now }).execute();
  }
}

function rowOf({ server, standing, reason, name, reportedAt }: NewStanding, now: number): StandingRow {
  return {
    server,
    standing,
    reason,
    name: name ? JSON.stringify(head(name, MAX_NAME_LENGTH)) : null,
    changed_at: now,
    reported_at: reportedAt ?? null,
    told_at: null,
  };
}

function read(row: StandingRow): ServerStanding {
  return {
    server: row.server,
    standing: row.standing,
    reason: row.reason,
    name: row.name === null ? undefined : String(parseJson(row.name) ?? ""),
    changedAt: row.changed_at,
    reportedAt: row.reported_at ?? undefined,
    isTold: row.told_at !== null,
  };
}
