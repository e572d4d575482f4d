import { memberKey, type Place } from "../../base/place.js";
import { escapeKey } from "../../store/escape.js";
import { type Placeholders, prepared } from "../../store/prepared.js";
import type { Db } from "../../store/schema.js";

interface FactRow {
  member: string;
  /** The platform's own id. Empty for the direct chat. */
  server: string;
  id: string;
  /** Empty once a turn has removed the fact. */
  text: string;
  /** The channel that it was told in, if not everyone in the server can see that. */
  channel: string | null;
  /** The turn that is adding or removing it. Null for a fact that counts. */
  turn: string | null;
  created_at: number;
}

export type Fact = Pick<FactRow, "id" | "text" | "turn" | "channel">;
export type DatedFact = Fact & Pick<FactRow, "created_at">;

/** One member's facts in one server, or in their direct chat. */
type FactScope = Pick<FactRow, "member" | "server">;

export function scopeOf(place: Place, member: { id: string }): FactScope {
  return { member: memberKey(place, member), server: place.server ?? "" };
}

const selectFacts = prepared((db: Db<{ facts: FactRow }>, { member, server }: Placeholders<FactScope>) =>
  db
    .selectFrom("facts")
    .select(["id", "text", "turn", "channel", "created_at"])
    .where("member", "=", member)
    .where("server", "=", server)
    .orderBy("created_at", "desc")
    .orderBy("id"),
);

export class Facts {
  constructor(private readonly db: Db<{ facts: FactRow }>) {}

  /** Those that count, newest first. */
  async known(scope: FactScope): Promise<DatedFact[]> {
    return (await this.all(scope)).filter(({ turn }) => turn === null);
  }

  /** With those that a turn is still adding or removing. */
  async all({ member, server }: FactScope): Promise<DatedFact[]> {
    return (await selectFacts(this.db, { member, server })).rows;
  }

  /** In every server, and with those that are not settled. Oldest first. */
  allOf(member: string): Promise<FactRow[]> {
    const own = this.db.selectFrom("facts").selectAll().where("member", "=", member);
    return own.where("text", "<>", "").orderBy("created_at").orderBy("id").execute();
  }

  async insert(scope: FactScope, fact: Fact, now: number): Promise<void> {
    await this.db
      .insertInto("facts")
      .values({ ...scope, ...fact, created_at: now })
      .execute();
  }

  async update(scope: FactScope, id: string, changes: Partial<Fact>): Promise<void> {
    await this.db
      .updateTable("facts")
      .set(changes)
      .where((row) => row.and({ ...scope, id }))
      .execute();
  }

  /** False if there was no such fact. */
  async delete(scope: FactScope, id: string): Promise<boolean> {
    const { numDeletedRows } = await this.db
      .deleteFrom("facts")
      .where((row) => row.and({ ...scope, id: escapeKey(id) }))
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0n;
  }

  /** Deletes what turns that have since ended left unsettled: one member's, or everyone's. */
  async deleteUnsettled(member?: string): Promise<void> {
    const running = this.db.selectFrom("turns").select("id").where("finished_at", "is", null);
    const unsettled = this.db
      .deleteFrom("facts")
      .where("turn", "is not", null)
      .where("turn", "not in", running);
    await (member === undefined ? unsettled : unsettled.where("member", "=", member)).execute();
  }

  /** For a group that has got a new id. */
  async move(from: Place, to: Place): Promise<void> {
    if (from.server === undefined || to.server === undefined) return;
    await this.db
      .updateTable("facts")
      .set({ server: to.server })
      .where("server", "=", from.server)
      .where("member", "like", `${from.platform}:%`)
      .execute();
  }

  /** False if there was none. */
  async deleteAllOf(member: string): Promise<boolean> {
    const own = this.db.deleteFrom("facts").where("member", "=", member);
    return (await own.executeTakeFirstOrThrow()).numDeletedRows > 0;
  }
}
