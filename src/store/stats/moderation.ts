import { readText } from "../escape.js";
import { sql } from "../library.js";
import type { ActRow, Db } from "../schema.js";
import { isInForce } from "../tables/blocks.js";

/** Moderators' acts for the dashboard, the newest first, and the length of its two lists. */
export class ModerationViews {
  constructor(private readonly db: Db) {}

  counts(now: number): Promise<{ blocks: number; acts: number }> {
    return this.db
      .selectNoFrom([
        sql<number>`(select count(*) from blocks where ${isInForce(now)})`.as("blocks"),
        sql<number>`(select count(*) from acts)`.as("acts"),
      ])
      .executeTakeFirstOrThrow();
  }

  async acts(offset: number, limit: number): Promise<ActRow[]> {
    const rows = await this.db
      .selectFrom("acts")
      .selectAll()
      .orderBy("created_at", "desc")
      .orderBy("id")
      .limit(limit)
      .offset(offset)
      .execute();
    return rows.map((row) => ({
      ...row,
      reason: readText(row.reason),
      actor_name: readText(row.actor_name),
      member_name: readText(row.member_name),
    }));
  }
}
