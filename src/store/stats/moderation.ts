import { readText } from "../escape.js";
import { sql } from "../library.js";
import type { ActRow, BlockRow, Db } from "../schema.js";
import { isInForce } from "../tables/blocks.js";

type Texts = Pick<ActRow, "reason" | "actor_name" | "member_name">;
export type BlockView = Omit<BlockRow, "act"> & Texts & { actor: string | null };

function withTexts<Row extends Texts>(row: Row): Row {
  return {
    ...row,
    reason: readText(row.reason),
    actor_name: readText(row.actor_name),
    member_name: readText(row.member_name),
  };
}

/** Blocks and moderators' acts for the dashboard, the newest first. */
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

  /** Those in force. A block's names and reason are gone once retention has deleted its act. */
  async blocks(now: number, offset: number, limit: number): Promise<BlockView[]> {
    const rows = await this.db
      .selectFrom("blocks")
      .leftJoin("acts", "acts.id", "blocks.act")
      .select([
        "blocks.server",
        "blocks.member",
        "blocks.created_at",
        "blocks.ends_at",
        "acts.actor",
        "acts.reason",
        "acts.actor_name",
        "acts.member_name",
      ])
      .where(isInForce(now))
      .orderBy("blocks.created_at", "desc")
      .orderBy("blocks.act")
      .limit(limit)
      .offset(offset)
      .execute();
    return rows.map(withTexts);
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
    return rows.map(withTexts);
  }
}
