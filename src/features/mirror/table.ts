import { randomUUID } from "node:crypto";
import { z } from "zod";
import { LOCALES } from "../../base/locale/catalogue.js";
import { conversationKey, type Place, placeSchema } from "../../base/place.js";
import type { Db } from "../../store/schema.js";
import { versionOf } from "../../store/tables/version.js";

interface MirrorRow {
  conversation: string;
  /** Null while it is only offered. */
  group_id: string | null;
  /** When it joined. */
  changed_at: number;
  /** The digest of a code that admits one more channel. */
  code: string | null;
  offered_at: number | null;
  /** JSON. */
  details: string;
}

const sideSchema = z.object({
  place: placeSchema,
  locale: z.enum(LOCALES),
  /** What people call it. Untrusted. */
  name: z.string(),
});

export type Side = z.infer<typeof sideSchema>;
export type JoinedSide = Side & { since: number };

/** A group, as one of its channels sees it. */
export interface Mirror {
  here: JoinedSide;
  /** At least one, in the order in which they joined. */
  others: JoinedSide[];
}

export const keyOf = ({ place }: Side): string => conversationKey(place);

const readSide = (details: string): Side => sideSchema.parse(JSON.parse(details));

/** A row for each channel that is in a group, or has offered to begin one. Change it in a transaction. */
export class Mirrors {
  constructor(private readonly db: Db<{ mirrors: MirrorRow }>) {}

  /** Each group once from each of its channels. With a conversation, only as that sees it. */
  async list(conversation?: string): Promise<Mirror[]> {
    const rows = await this.db
      .selectFrom("mirrors as here")
      .innerJoin("mirrors as one", "one.group_id", "here.group_id")
      .select(["here.conversation as viewer", "one.details", "one.changed_at as since"])
      .$if(conversation !== undefined, (query) => query.where("here.conversation", "=", conversation ?? ""))
      .orderBy("one.changed_at")
      .orderBy("one.conversation")
      .execute();
    const groups = new Map<string, JoinedSide[]>();
    for (const { viewer, details, since } of rows)
      groups.set(viewer, [...(groups.get(viewer) ?? []), { ...readSide(details), since }]);
    return [...groups].flatMap(([viewer, sides]) => {
      const here = sides.find((side) => keyOf(side) === viewer);
      return here ? { here, others: sides.filter((side) => side !== here) } : [];
    });
  }

  /** Changes whenever `list` does, and is far cheaper. */
  version(): Promise<string> {
    return versionOf(this.db.selectFrom("mirrors").where("group_id", "is not", null), "changed_at");
  }

  /** Replaces the channel's earlier offer. */
  offer(side: Side, code: string, now: number): Promise<void> {
    return this.#put(side, now, { code, offered_at: now });
  }

  async offered(code: string, since: number): Promise<Side | undefined> {
    const row = await this.db
      .selectFrom("mirrors")
      .select("details")
      .where("code", "=", code)
      .where("offered_at", ">", since)
      .executeTakeFirst();
    return row && readSide(row.details);
  }

  /** Adds a channel to its host's group, or begins one of the two. The codes of both are spent. */
  async join(guest: Side, host: Side, now: number): Promise<void> {
    const row = await this.db
      .selectFrom("mirrors")
      .select("group_id")
      .where("conversation", "=", keyOf(host))
      .executeTakeFirst();
    const joined = { group_id: row?.group_id ?? randomUUID(), changed_at: now, code: null };
    await this.#put(host, now, row?.group_id ? { code: null } : joined);
    await this.#put(guest, now, joined);
  }

  /** Takes these channels out of their groups, and withdraws their offers. False if they have neither. */
  async delete(conversations: readonly string[]): Promise<boolean> {
    const rows = this.db.deleteFrom("mirrors").where("conversation", "in", conversations);
    return (await rows.executeTakeFirstOrThrow()).numDeletedRows > 0;
  }

  /** False if none of them is offered. */
  async withdrawCodes(codes: readonly string[]): Promise<boolean> {
    // An ordinary word may look like a code, and must not cost a write.
    if (!(await this.db.selectFrom("mirrors").select("code").where("code", "in", codes).executeTakeFirst()))
      return false;
    const offers = this.db.updateTable("mirrors").set({ code: null }).where("code", "in", codes);
    return (await offers.executeTakeFirstOrThrow()).numUpdatedRows > 0;
  }

  async deleteOffersBefore(time: number): Promise<void> {
    await this.db
      .deleteFrom("mirrors")
      .where("group_id", "is", null)
      .where("offered_at", "<", time)
      .execute();
  }

  /** For a chat that has a new id. */
  async move(from: Place, to: Place): Promise<void> {
    const row = await this.db
      .deleteFrom("mirrors")
      .where("conversation", "=", conversationKey(from))
      .returningAll()
      .executeTakeFirst();
    if (!row?.group_id) return;
    // Enough to change the version, and too little to matter as the time of joining.
    const since = row.changed_at + 1;
    const side = { ...readSide(row.details), place: to };
    await this.#put(side, since, { group_id: row.group_id, changed_at: since });
  }

  async #put(side: Side, now: number, fields: Partial<MirrorRow>): Promise<void> {
    const changes = { ...fields, details: JSON.stringify(sideSchema.parse(side)) };
    await this.db
      .insertInto("mirrors")
      .values({ conversation: keyOf(side), changed_at: now, ...changes })
      .onConflict((conflict) => conflict.column("conversation").doUpdateSet(changes))
      .execute();
  }
}
