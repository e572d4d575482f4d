import type { ActRow, BlockRow, Db } from "../schema.js";

export type BlockView = Omit<BlockRow, "act"> & { actor: string | null; reason: string | null };

function withReason<Row extends { reason: string | null }>(row: Row): Row {
  return { ...row, reason: row.reason === null ? null : String(JSON.parse(row.reason)) };
}

/** Blocks and moderators' acts for the dashboard, the newest first. */
export class ModerationViews {
  constructor(private readonly db: Db) {}

  /** Those in force. Who set one and why is gone once retention has deleted its act. */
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
      ])
      .where((row) => row.or([row("blocks.ends_at", "is", null), row("blocks.ends_at", ">", now)]))
      .orderBy("blocks.created_at", "desc")
      .orderBy("blocks.act")
      .limit(limit)
      .offset(offset)
      .execute();
    return rows.map(withReason);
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
    return rows.map(withReason);
  }
}
