import { sql } from "../library.js";
import type { BlockRow, Db } from "../schema.js";
import { versionOf } from "./version.js";

/** Who may not use the bot in which server. Servers and members are given by their keys. */
export class Blocks {
  constructor(private readonly db: Db) {}

  /** Replaces any earlier block of that member there. */
  async put(block: BlockRow): Promise<void> {
    await this.db
      .insertInto("blocks")
      .values(block)
      .onConflict((conflict) => conflict.columns(["server", "member"]).doUpdateSet(block))
      .execute();
  }

  /** False if none was in force. */
  async lift(server: string, member: string, now: number): Promise<boolean> {
    const row = await this.db
      .deleteFrom("blocks")
      .where("server", "=", server)
      .where("member", "=", member)
      .returning("ends_at")
      .executeTakeFirst();
    return row !== undefined && (row.ends_at ?? Infinity) > now;
  }

  all(): Promise<Pick<BlockRow, "server" | "member" | "ends_at">[]> {
    return this.db.selectFrom("blocks").select(["server", "member", "ends_at"]).execute();
  }

  /** Changes whenever a block is set or lifted, and is far cheaper than reading them all. */
  version(): Promise<string> {
    return versionOf(this.db, "blocks", "created_at");
  }

  async countOthers(server: string, member: string): Promise<number> {
    const { count } = await this.db
      .selectFrom("blocks")
      .select(sql<number>`count(*)`.as("count"))
      .where("server", "=", server)
      .where("member", "<>", member)
      .executeTakeFirstOrThrow();
    return count;
  }

  async deleteEnded(now: number): Promise<void> {
    await this.db.deleteFrom("blocks").where("ends_at", "<=", now).execute();
  }

  /** For a group that has a new id. */
  async move(from: string, to: string): Promise<void> {
    const blockedThere = this.db.selectFrom("blocks").select("member").where("server", "=", to);
    await this.db
      .deleteFrom("blocks")
      .where("server", "=", from)
      .where("member", "in", blockedThere)
      .execute();
    await this.db.updateTable("blocks").set({ server: to }).where("server", "=", from).execute();
  }
}
