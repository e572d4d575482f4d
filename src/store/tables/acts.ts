import type { ActRow, Db } from "../schema.js";

/** What moderators and managers have done to others. It holds ids and the reason given, and no names. */
export class Acts {
  constructor(private readonly db: Db) {}

  async insert(act: ActRow): Promise<void> {
    const reason = act.reason === null ? null : JSON.stringify(act.reason);
    await this.db
      .insertInto("acts")
      .values({ ...act, reason })
      .execute();
  }

  async deleteBefore(time: number): Promise<void> {
    await this.db.deleteFrom("acts").where("created_at", "<", time).execute();
  }
}
