import { z } from "zod";
import { LOCALES } from "../../base/locale/catalogue.js";
import { conversationKey, type Place, placeSchema, serverKey } from "../../base/place.js";
import { escapeLike } from "../../store/escape.js";
import { sql } from "../../store/library.js";
import type { Db } from "../../store/schema.js";

const deskSchema = z.object({
  /** The channel or forum. Its threads and posts belong to it. */
  place: placeSchema,
  /** The id of the staff's role. Moderators are staff with or without one. */
  role: z.string().optional(),
  /** The id of whoever last ran the set-up. They are pinged while the platform names no moderator. */
  manager: z.string().optional(),
  /** The staff's. */
  language: z.enum(LOCALES),
  /** Catching up must not reach back before this. */
  since: z.number(),
});

export type Desk = z.infer<typeof deskSchema>;

/** Whether the bot may speak to a member unasked, in one conversation. The times are those of messages. */
export interface AskerRow {
  conversation: string;
  member: string;
  /** 1 if the conversation is a forum's post, and theirs. */
  owns_post: number;
  /** When they last addressed the bot. */
  addressed_at: number;
  /** When staff were last called for them, or joined in. */
  quiet_at: number;
}

interface Rows {
  help_desks: { conversation: string; server: string; details: string };
  help_askers: AskerRow;
}

export class DesksTable {
  constructor(private readonly db: Db<Rows>) {}

  async onPlatform(platform: string): Promise<Desk[]> {
    const ofPlatform = this.db
      .selectFrom("help_desks")
      .where("conversation", "like", `${escapeLike(platform)}:%`);
    return (await ofPlatform.select("details").execute()).map(({ details }) =>
      deskSchema.parse(JSON.parse(details)),
    );
  }

  async put(desk: Desk): Promise<void> {
    const fields = { server: serverKey(desk.place) ?? "", details: JSON.stringify(desk) };
    await this.db
      .insertInto("help_desks")
      .values({ conversation: conversationKey(desk.place), ...fields })
      .onConflict((conflict) => conflict.column("conversation").doUpdateSet(fields))
      .execute();
  }

  async delete(place: Place): Promise<void> {
    await this.db.deleteFrom("help_desks").where("conversation", "=", conversationKey(place)).execute();
  }

  /** The post's owner if the conversation has one, or else this member. */
  askerIn(conversation: string, member: string): Promise<AskerRow | undefined> {
    return this.db
      .selectFrom("help_askers")
      .selectAll()
      .where("conversation", "=", conversation)
      .where((row) => row.or([row("owns_post", "=", 1), row("member", "=", member)]))
      .orderBy("owns_post", "desc")
      .executeTakeFirst();
  }

  /** Each value only ever rises, so a message that comes twice or late changes nothing. */
  async raise(
    conversation: string,
    member: string,
    values: Partial<Omit<AskerRow, "conversation" | "member">>,
  ): Promise<void> {
    const larger = (column: keyof typeof values): ReturnType<typeof sql<number>> => {
      const [old, next] = [sql.ref(`help_askers.${column}`), sql.ref(`excluded.${column}`)];
      return sql<number>`case when ${old} > ${next} then ${old} else ${next} end`;
    };
    await this.db
      .insertInto("help_askers")
      .values({ conversation, member, owns_post: 0, addressed_at: 0, quiet_at: 0, ...values })
      .onConflict((conflict) =>
        conflict.columns(["conversation", "member"]).doUpdateSet({
          owns_post: larger("owns_post"),
          addressed_at: larger("addressed_at"),
          quiet_at: larger("quiet_at"),
        }),
      )
      .execute();
  }

  /** The conversations that are a member's posts. */
  async postsOf(member: string): Promise<string[]> {
    const own = this.db.selectFrom("help_askers").select("conversation").where("member", "=", member);
    return (await own.where("owns_post", "=", 1).execute()).map(({ conversation }) => conversation);
  }

  async deleteAskers(column: "member" | "conversation", key: string): Promise<void> {
    await this.db.deleteFrom("help_askers").where(column, "=", key).execute();
  }

  async deleteAskersBefore(time: number): Promise<void> {
    await this.db
      .deleteFrom("help_askers")
      .where("addressed_at", "<", time)
      .where("quiet_at", "<", time)
      .execute();
  }
}
