import type { ActRow, Db } from "../schema.js";

/** What moderators and managers have done to others. It holds ids, names and the reason given. */
export class Acts {
  constructor(private readonly db: Db) {}

  async insert(act: ActRow): Promise<void> {
    const json = (text: string | null | undefined): string | null => (text ? JSON.stringify(text) : null);
    const texts = {
      reason: json(act.reason),
      actor_name: json(act.actor_name),
      member_name: json(act.member_name),
    };
    await this.db
      .insertInto("acts")
      .values({ ...act, ...texts })
      .execute();
  }

  /** The acts stay, as they are the server's record. */
  async eraseNamesOf(member: string): Promise<void> {
    await this.db.updateTable("acts").set({ actor_name: null }).where("actor", "=", member).execute();
    await this.db.updateTable("acts").set({ member_name: null }).where("member", "=", member).execute();
  }

  async deleteBefore(time: number): Promise<void> {
    await this.db.deleteFrom("acts").where("created_at", "<", time).execute();
  }
}
