import type { Expression, SqlBool } from "kysely";
import type { Place } from "../../base/place.js";
import { serverKey } from "../../base/place.js";
import { ERASED_QUOTE, withoutQuote, withoutTranscriptsOf } from "../../turn/quotes.js";
import type { Turn } from "../../turn/turn.js";
import { escapeLike } from "../escape.js";
import { giveWay } from "../give-way.js";
import { expressionBuilder, sql } from "../library.js";
import { type Placeholders, prepared } from "../prepared.js";
import type { Db, Schema } from "../schema.js";
import { readTurn, type StoredTurn, TURN_COLUMNS } from "./turn-row.js";

export type RememberedTurn = Turn & { position: number };

/** With a `speaker`, only that member's part of the conversation goes. */
export type TurnSelection =
  | { conversation: string; speaker?: string | undefined }
  | { member: string }
  | { before: number }
  | { turns: readonly string[] };

export interface ErasedTurn {
  id: string;
  conversation: string;
  position: number | null;
  finished_at: number | null;
  /** Of its text and files. */
  bytes: number;
}

/** The newest `limit` remembered turns from position `start` up to, not including, `end`. */
export interface Range {
  start: number;
  end: number;
  limit: number;
  /** Steps are most of a turn's size, and a reader of what was said does without them. */
  withoutSteps?: boolean;
}

type OnDamaged = (id: string, error: unknown) => void;

const PAGE_TURNS = 100;
const LAST_POSITION = 2 ** 31 - 1;
const BESIDE_STEPS = TURN_COLUMNS.filter((column) => column !== "steps");

const BYTES = sql<number>`octet_length(request) + coalesce(octet_length(steps), 0) + coalesce(octet_length(reply), 0)
  + coalesce((select octet_length(files) from attachments where turn = turns.id), 0)
  + coalesce((select sum(octet_length(base64)) from images where turn = turns.id), 0)`;

/** Discord ids that share this many digits are from the same few hours. */
const SELECTIVE_DIGITS = 5;

const selectPage = prepared((db, [conversation, range]: Placeholders<[string, Range]>) =>
  db
    .selectFrom("turns")
    .select(BESIDE_STEPS)
    .select((eb) =>
      (range.withoutSteps ? eb.lit(null).$castTo<string | null>() : eb.ref("steps")).as("steps"),
    )
    .where("conversation", "=", conversation)
    .where("position", ">=", range.start)
    .where("position", "<", range.end)
    .where("request", "is not", null)
    .orderBy("position", "desc")
    .limit(range.limit)
    .$narrowType<{ position: number }>(),
);

const selectWithText = prepared((db, ids: Placeholders<readonly string[]>) =>
  db.selectFrom("turns").select("id").where("id", "in", ids).where("request", "is not", null),
);

/** The turns table as memory. */
export class History {
  constructor(private readonly db: Db) {}

  /** Newest first, a page at a time, with other work let in between. */
  async *pages(conversation: string, range: Range, onDamaged: OnDamaged): AsyncGenerator<RememberedTurn[]> {
    let end = Math.min(range.end, LAST_POSITION);
    for (let left = range.limit; left > 0; left -= PAGE_TURNS) {
      if (left < range.limit) await giveWay();
      const page = { ...range, end, limit: Math.min(left, PAGE_TURNS) };
      const { rows } = await selectPage(this.db, [conversation, page]);
      yield rows.flatMap((row) => readable(row, onDamaged));
      const last = rows[PAGE_TURNS - 1];
      if (!last) return;
      end = last.position;
    }
  }

  /** Oldest first. */
  async between(conversation: string, range: Range, onDamaged: OnDamaged): Promise<RememberedTurn[]> {
    const turns: RememberedTurn[] = [];
    for await (const page of this.pages(conversation, range, onDamaged)) turns.push(...page);
    return turns.reverse();
  }

  async countWithText(ids: readonly string[]): Promise<number> {
    if (ids.length === 0) return 0;
    return (await selectWithText(this.db, ids)).rows.length;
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

  /** Call it in a transaction. */
  async eraseQuote(id: string, index: number): Promise<void> {
    const turn = this.db.selectFrom("turns").select(["request", "reply"]).where("id", "=", id);
    const row = await turn.executeTakeFirst();
    if (!row?.request) return;
    const before = JSON.parse(row.request);
    const request = withoutQuote(before, index, ERASED_QUOTE);
    const reply = row.reply && JSON.stringify(withoutTranscriptsOf(JSON.parse(row.reply), before, request));
    await this.db
      .updateTable("turns")
      .set({ request: JSON.stringify(request), reply })
      .where("id", "=", id)
      .execute();
  }

  /** The latest turn that a member asked for in a conversation and that still has its text, finished or not. */
  async lastOf(conversation: string, member: string): Promise<Turn | undefined> {
    const row = await this.db
      .selectFrom("turns")
      .select(TURN_COLUMNS)
      .where("conversation", "=", conversation)
      .where("member", "=", member)
      .where("request", "is not", null)
      .where("scheduled_for", "is", null)
      .orderBy("created_at", "desc")
      .orderBy((eb) => eb.fn.coalesce("position", eb.lit(LAST_POSITION)), "desc")
      .limit(1)
      .executeTakeFirst();
    return row && readTurn(row);
  }

  /** The position that the next turn to be remembered will get. */
  async nextPosition(conversation: string): Promise<number> {
    const { last } = await this.db
      .selectFrom("turns")
      .select((eb) => eb.fn.max("position").as("last"))
      .where("conversation", "=", conversation)
      .executeTakeFirstOrThrow();
    return (last ?? 0) + 1;
  }

  /** The turns that hold these turns' requests now: they themselves, or their successors. */
  async holding(ids: readonly string[]): Promise<string[]> {
    const rows = await this.db
      .withRecursive("line(id)", (db) =>
        db
          .selectFrom("turns")
          .select("id")
          .where("id", "in", ids)
          .union(
            db
              .selectFrom("turns")
              .innerJoin("line", "line.id", "turns.id")
              .select("successor as id")
              .where("successor", "is not", null)
              .$narrowType<{ id: string }>(),
          ),
      )
      .selectFrom("line")
      .select("id")
      .where((eb) =>
        eb.exists(
          eb
            .selectFrom("turns")
            .select("turns.id")
            .whereRef("turns.id", "=", "line.id")
            .where("request", "is not", null),
        ),
      )
      .execute();
    return rows.map(({ id }) => id);
  }

  /** The conversations with text whose threads lie in a channel. */
  async threadsIn(channel: Place): Promise<string[]> {
    // Inside a JSON string every quotation mark is escaped, so nobody's text can match.
    const firstParent = `%"parents":[${escapeLike(JSON.stringify(channel.channel))}%`;
    const rows = await this.db
      .selectFrom("turns")
      .select("conversation")
      .distinct()
      .where("request", "is not", null)
      .where("server", "=", serverKey(channel) ?? "")
      .where("request", "like", pattern(firstParent))
      .execute();
    return rows.map(({ conversation }) => conversation);
  }

  /** The conversations in a group's threads that hold one of these messages, where a thread's id begins with its group's. */
  async threadsWith(group: string, messageIds: readonly string[]): Promise<string[]> {
    const rows = await this.db
      .selectFrom("turns")
      .select("conversation")
      .distinct()
      .where("sent", "is not", null)
      // A range lets the index be used, and this one holds the threads in any collation.
      .where("conversation", ">", group)
      .where("conversation", "<", `${group}z`)
      .where("conversation", "like", pattern(`${escapeLike(group)}/%`))
      .where("sent", "like", mayHoldOneOf(messageIds))
      .execute();
    return rows.map(({ conversation }) => conversation);
  }

  /** The turns that sent these messages in their final form. A draft that is deleted is simply sent again. */
  async sendersOf(conversation: string, messageIds: readonly string[]): Promise<string[]> {
    // Ids that were given out close together begin alike. Those of a wide bulk are looked for in a few passes.
    const { length } = commonStart(messageIds);
    const groupOf = (id: string): string => (length < SELECTIVE_DIGITS ? id.charAt(length) : "");
    const senders = new Set<string>();
    for (const group of new Set(messageIds.map(groupOf))) {
      if (group) await giveWay();
      const alike = messageIds.filter((id) => groupOf(id) === group);
      for (const id of await this.#sendersOfAlike(conversation, alike)) senders.add(id);
    }
    return [...senders];
  }

  async #sendersOfAlike(conversation: string, messageIds: readonly string[]): Promise<string[]> {
    const rows = await this.db
      .selectFrom("turns")
      .select(["id", "sent"])
      .where("conversation", "=", conversation)
      .where("sent", "is not", null)
      .where("sent", "like", mayHoldOneOf(messageIds))
      .$narrowType<{ sent: string }>()
      .execute();
    const wanted = new Set(messageIds);
    const isSender = ({ sent }: { sent: string }): boolean =>
      Object.entries<string>(JSON.parse(sent)).some(
        ([part, id]) => wanted.has(id) && !part.endsWith(":live"),
      );
    return rows.filter(isSender).map(({ id }) => id);
  }

  /** Up to `limit` of the turns that an erasure has yet to reach. */
  withText(which: TurnSelection, limit: number): Promise<ErasedTurn[]> {
    return this.db
      .selectFrom("turns")
      .select(["id", "conversation", "position", "finished_at", BYTES.as("bytes")])
      .where("request", "is not", null)
      .where(conditionOf(which))
      .limit(limit)
      .execute();
  }

  /** Deletes the member's name and the provider's reason from up to `limit` turns that never had text, and says from how many. */
  async eraseNames(which: TurnSelection, limit: number): Promise<number> {
    const named = this.db
      .selectFrom("turns")
      .select("id")
      .where("member_name", "is not", null)
      .where(conditionOf(which))
      .limit(limit);
    const { numUpdatedRows } = await this.db
      .updateTable("turns")
      .set({ member_name: null, reason: null })
      .where("id", "in", named)
      .executeTakeFirstOrThrow();
    return Number(numUpdatedRows);
  }

  /** Deletes the turns' text. Ids and usage stay, so a replay is recognised. Call it in a transaction. */
  async erase(ids: readonly string[], now: number): Promise<void> {
    const turns = this.db.updateTable("turns").where("id", "in", ids);
    const unfinished = turns.where("finished_at", "is", null);
    // Closed first, so that no late write can put text back.
    await Promise.all([
      unfinished.set({ status: "dropped", ending: "erased", finished_at: now }).execute(),
      turns.set({ request: null, steps: null, task: null, reply: null, sent: null }).execute(),
    ]);
  }
}

/** For `sent`, by what the ids begin with. */
function mayHoldOneOf(messageIds: readonly string[]): Expression<string> {
  return pattern(`%:${escapeLike(commonStart(messageIds.map((id) => JSON.stringify(id))))}%`);
}

function commonStart(texts: readonly string[]): string {
  let start = texts[0] ?? "";
  for (const text of texts) while (!text.startsWith(start)) start = start.slice(0, -1);
  return start;
}

function readable(row: StoredTurn, onDamaged: OnDamaged): RememberedTurn[] {
  try {
    return [readTurn(row) as RememberedTurn];
  } catch (error) {
    onDamaged(row.id, error);
    return [];
  }
}

/** For `like`, with what `escapeLike` has escaped. Kysely has no `escape` clause. */
function pattern(text: string): Expression<string> {
  return sql`${text} escape '!'`;
}

function conditionOf(which: TurnSelection): Expression<SqlBool> {
  const eb = expressionBuilder<Schema, "turns">();
  if ("conversation" in which) {
    const { conversation, speaker } = which;
    return eb.and(speaker === undefined ? { conversation } : { conversation, member: speaker });
  }
  if ("turns" in which) return eb("id", "in", which.turns);
  if ("member" in which) return eb("member", "=", which.member);
  return eb("created_at", "<", which.before);
}
