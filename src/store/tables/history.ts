import { type RawBuilder, sql } from "kysely";
import type { Turn } from "../../turn/turn.js";
import { execute } from "../plain-sql.js";
import type { Db } from "../schema.js";
import { readTurn, type StoredTurn, TURN_COLUMNS } from "./turn-row.js";

export type RememberedTurn = Turn & { position: number };

export type Erasure = { conversation: string } | { member: string } | { before: number };

export interface ErasedTurn {
  id: string;
  conversation: string;
  position: number | null;
}

/** The turns table as memory. */
export class History {
  constructor(private readonly db: Db) {}

  /** The newest `limit` remembered turns from position `start` up to, not including, `end`. Oldest first. */
  async between(
    conversation: string,
    { start, end, limit }: { start: number; end: number; limit: number },
    onDamaged: (id: string, error: unknown) => void,
  ): Promise<RememberedTurn[]> {
    const { rows } = await execute<StoredTurn>(
      this.db,
      `select ${TURN_COLUMNS.join()} from turns
        where conversation = $1 and position >= $2 and position < $3 and request is not null
        order by position desc limit $4`,
      [conversation, start, Math.min(end, 2 ** 31 - 1), limit],
    );
    return rows.reverse().flatMap((row) => {
      try {
        return [readTurn(row) as RememberedTurn];
      } catch (error) {
        onDamaged(row.id, error);
        return [];
      }
    });
  }

  async countWithText(ids: readonly string[]): Promise<number> {
    if (ids.length === 0) return 0;
    const rows = await this.db
      .selectFrom("turns")
      .select("id")
      .where("id", "in", ids)
      .where("request", "is not", null)
      .execute();
    return rows.length;
  }

  async hasOtherSpeakers(conversation: string, member: string): Promise<boolean> {
    const row = await this.db
      .selectFrom("turns")
      .select("id")
      .where("conversation", "=", conversation)
      .where("member", "<>", member)
      .where("request", "is not", null)
      .limit(1)
      .executeTakeFirst();
    return row !== undefined;
  }

  /** Deletes the text and files of up to `limit` turns. Ids and usage stay, so a replay is recognised. */
  async erase(erasure: Erasure, now: number, limit: number): Promise<ErasedTurn[]> {
    const chosen = this.db
      .selectFrom("turns")
      .select("id")
      .where("request", "is not", null)
      .where(conditionOf(erasure))
      .limit(limit);
    const erased = await this.db
      .updateTable("turns")
      .set({
        request: null,
        steps: null,
        task: null,
        reply: null,
        sent: null,
        status: sql`case when finished_at is null then 'dropped' else status end`,
        ending: sql`case when finished_at is null then 'erased' else ending end`,
        finished_at: sql`coalesce(finished_at, ${now})`,
      })
      .where("id", "in", chosen)
      .returning(["id", "conversation", "position"])
      .execute();
    const ids = erased.map((turn) => turn.id);
    if (ids.length > 0) await this.db.deleteFrom("attachments").where("turn", "in", ids).execute();
    return erased;
  }
}

function conditionOf(erasure: Erasure): RawBuilder<boolean> {
  if ("conversation" in erasure) return sql`conversation = ${erasure.conversation}`;
  if ("member" in erasure) return sql`member = ${erasure.member}`;
  return sql`created_at < ${erasure.before}`;
}
