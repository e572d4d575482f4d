import { writeText } from "../escape.js";
import type { ActRow, Db } from "../schema.js";

/** What moderators and managers have done to others. It holds ids, names and the reason given. */
export class Acts {
  constructor(private readonly db: Db) {}

  async insert(act: ActRow): Promise<void> {
    const texts = {
      reason: writeText(act.reason),
      actor_name: writeText(act.actor_name),
      member_name: writeText(act.member_name),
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
