import type { SelectQueryBuilder } from "kysely";
import { z } from "zod";
import { conversationKey, messageKey, type Place } from "../../base/place.js";
import { sql } from "../../store/library.js";
import type { Db, Schema } from "../../store/schema.js";
import { sourceOf } from "../../turn/quotes.js";
import { isErasedBy, type MessageErasure, type SourceRow, sourceRow } from "./sources-table.js";

const keptSchema = z.object({
  id: z.string(),
  author: z.string(),
  authorId: z.string(),
  roles: z.array(z.string()),
  text: z.string(),
  sentAt: z.number(),
  /** By the bot's own clock, which is the one that times an erasure. */
  heardAt: z.number(),
  link: z.string().optional(),
  /** The thread that it is in, if it is not in the digest's own place. */
  thread: z.object({ id: z.string(), name: z.string().optional() }).optional(),
});

export type Kept = z.infer<typeof keptSchema>;

interface Rows {
  /** `is_due` is 1 once a run has taken the message on. Later ones are for the next run. */
  digest_messages: SourceRow & { is_due: number; content: string };
}

function read({ content }: { content: string }): Kept {
  return keptSchema.parse(JSON.parse(content));
}

/** A group's messages since its last digest, on a platform that has no history to read. `target` is the digest's place. */
export class KeptMessages {
  constructor(private readonly db: Db<Rows>) {}

  async add(target: Place, place: Place, kept: Kept): Promise<void> {
    const row = sourceRow(target, place, sourceOf(place, kept), kept.sentAt);
    await this.db
      .insertInto("digest_messages")
      .values({ ...row, is_due: 0, content: JSON.stringify(kept) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Call it in a transaction. */
  async edit(place: Place, id: string, text: string): Promise<void> {
    const message = messageKey(place, id);
    const rows = await this.db
      .selectFrom("digest_messages")
      .selectAll()
      .where("message", "=", message)
      .execute();
    for (const row of rows) {
      await this.db
        .updateTable("digest_messages")
        .set({ content: JSON.stringify({ ...read(row), text }) })
        .where((one) => one.and({ digest: row.digest, message }))
        .execute();
    }
  }

  async markDue(target: Place): Promise<void> {
    const digest = conversationKey(target);
    await this.db.updateTable("digest_messages").set({ is_due: 1 }).where("digest", "=", digest).execute();
  }

  /** Those that are due, as far as there is room for them. */
  async due(target: Place, most: number): Promise<Kept[]> {
    const due = this.#fitting(conversationKey(target), most).where("is_due", "=", 1);
    return (await due.select("content").execute()).map(read);
  }

  async ofMember(member: string): Promise<(Kept & { conversation: string })[]> {
    const own = this.db.selectFrom("digest_messages").selectAll().where("member", "=", member);
    const rows = await own.orderBy("sent_at").execute();
    return rows.map((row) => ({ ...read(row), conversation: row.conversation }));
  }

  async delete(target: Place, which: "due" | "all"): Promise<void> {
    await this.db
      .deleteFrom("digest_messages")
      .where((row) => row.and({ digest: conversationKey(target), ...(which === "due" && { is_due: 1 }) }))
      .execute();
  }

  async erase(erasure: MessageErasure): Promise<boolean> {
    const { numDeletedRows } = await this.db
      .deleteFrom("digest_messages")
      .where(isErasedBy(erasure))
      .executeTakeFirst();
    return numDeletedRows > 0;
  }

  /** Leaves each digest the messages that it has room for. */
  async trim(most: number): Promise<void> {
    const digests = this.db.selectFrom("digest_messages").select("digest").groupBy("digest");
    for (const { digest } of await digests.having((eb) => eb.fn.countAll(), ">", most).execute()) {
      await this.db
        .deleteFrom("digest_messages")
        .where("digest", "=", digest)
        .where("message", "not in", this.#fitting(digest, most).select("message"))
        .execute();
    }
  }

  /** Only a group without threads gets a new id. */
  async move(from: Place, to: Place): Promise<void> {
    await this.db
      .updateTable("digest_messages")
      .set({ digest: conversationKey(to), conversation: conversationKey(to) })
      .where("digest", "=", conversationKey(from))
      .execute();
  }

  /** The newest first, except that what a member has written beyond half of the room comes after all else. */
  #fitting(digest: string, most: number): SelectQueryBuilder<Schema & Rows, "digest_messages", object> {
    const rank = sql`row_number() over (partition by member order by sent_at desc, message desc)`;
    return this.db
      .selectFrom("digest_messages")
      .where("digest", "=", digest)
      .orderBy(sql`${rank} > ${Math.floor(most / 2)}`)
      .orderBy("sent_at", "desc")
      .orderBy("message", "desc")
      .limit(most);
  }
}
