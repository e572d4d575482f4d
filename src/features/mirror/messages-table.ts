import type { RawBuilder, SelectQueryBuilder } from "kysely";
import type { Origin } from "../../base/place.js";
import { conversationKey, memberKey, type Place, type Share } from "../../base/place.js";
import { escapeLike } from "../../store/escape.js";
import { sql } from "../../store/library.js";
import { type Placeholders, prepared } from "../../store/prepared.js";
import type { Db, Schema } from "../../store/schema.js";
import { withPlaceMoved } from "../../store/tables/moves.js";
import { inShare } from "../../store/tables/share.js";
import { CarriedFiles, IS_OPEN, type Rows } from "./files-table.js";
import type { MirroredMessageRow } from "./message.js";
import {
  type Content,
  type Copies,
  type MirroredMessage,
  readCopies,
  readMirroredMessage,
} from "./message.js";

type Query = SelectQueryBuilder<Schema & Rows, "crossings", MirroredMessageRow>;
type Original = { message: string; turn?: string | undefined };
type Version = Pick<MirroredMessage, "id" | "revision">;

/** Written out, so that the planner sees which partial index applies. */
const IS_NO_NOTICE = sql<boolean>`source <> ''`;
const NEXT_REVISION = sql<number>`revision + 1`;
/** Notices and deletions do not wait for the backlog. */
const AT_ONCE = 0;
const COPIES_SEARCHED = 10_000;

/** A message that waits, as far as its place in line depends on it. */
export interface InLine extends Pick<MirroredMessage, "id" | "message" | "source" | "state"> {
  /** Empty for a notice. */
  member: string;
  sentAt: number;
  /** A notice, or a message that may be half posted. */
  isUrgent: boolean;
}

const selectOpen = prepared((db: Db<Rows>, share: Placeholders<Share>) =>
  db
    .selectFrom("crossings")
    .select([
      "source",
      "target",
      "state",
      sql<number>`case when ${inShare(share)} then 1 else 0 end`.as("ours"),
    ])
    .distinct()
    .where(IS_OPEN),
);

/** The mirrors' queue: one process translates a row, and another may post it. */
export class MirroredMessages {
  constructor(private readonly db: Db<Rows>) {}

  /** Changes nothing if the id is known. What has no author is a notice, and is ready as it is. */
  async add(
    id: string,
    destination: Place,
    content: Content,
    sentAt: number,
    original?: Original,
  ): Promise<void> {
    const { author } = content;
    await this.db
      .insertInto("crossings")
      .values({
        id,
        message: original?.message ?? id,
        turn: original?.turn,
        source: author ? conversationKey(author.place) : "",
        target: conversationKey(destination),
        platform: destination.platform,
        route: destination.route,
        destination: JSON.stringify(destination),
        ...columnsOf(content),
        state: author ? "waiting" : "ready",
        revision: 0,
        sent_at: sentAt,
        due_at: author ? sentAt : AT_ONCE,
        // Orders messages that their platform dates to the same second.
        arrival: sql`(select coalesce(max(arrival), 0) + 1 from crossings where target = ${conversationKey(destination)} and ${IS_OPEN})`,
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async get(id: string): Promise<MirroredMessage | undefined> {
    return (await this.#read((all) => all.where("id", "=", id)))[0];
  }

  /** The rows of these originals, for every channel that they went to. */
  async of(messages: readonly string[]): Promise<MirroredMessage[]> {
    return messages.length > 0 ? this.#read((all) => all.where("message", "in", messages)) : [];
  }

  /** All that is known of a member's messages, oldest first. */
  async writtenBy(member: string): Promise<MirroredMessage[]> {
    return this.#read((all) => all.where("member", "=", member).orderBy("sent_at").orderBy("id"));
  }

  /** Which of these messages in a conversation are copies, and of what. */
  async originsOf(target: string, ids: readonly string[]): Promise<[id: string, origin: Origin][]> {
    const latest = this.db
      .selectFrom("crossings")
      .select(["message", "member", "turn", "sent_at", "copies"])
      .where("target", "=", target)
      .where(IS_NO_NOTICE)
      .orderBy("sent_at", "desc")
      .limit(COPIES_SEARCHED);
    // A reply asks for one, which the database finds sooner than all rows are parsed.
    const pattern = `%"id":${ids.length === 1 ? escapeLike(JSON.stringify(ids[0])) : ""}%`;
    const rows = await this.db
      .selectFrom(latest.as("latest"))
      .selectAll()
      .where(sql<boolean>`copies like ${pattern} escape '!'`)
      .execute();
    const wanted = new Set(ids);
    return rows.flatMap(({ message, member, turn, sent_at: sentAt, copies }) =>
      Object.values(readCopies(copies))
        .filter(({ id }) => wanted.has(id))
        .map(({ id }): [string, Origin] => [
          id,
          { message, member: member ?? "", sentAt, ...(turn && { isAnswer: true }) },
        ]),
    );
  }

  /** What is to be done, for all processes: the sources to translate, and the targets in this share to post to. */
  async open(share: Share): Promise<{ sources: string[]; targets: string[] }> {
    const { rows } = await selectOpen(this.db, share);
    return {
      sources: rows.filter(({ state }) => state === "waiting").map(({ source }) => source),
      targets: rows.filter(({ state, ours }) => ours && state !== "waiting").map(({ target }) => target),
    };
  }

  /** All that waits for a target, oldest first. What may be half posted comes first, so that it can be recognised. */
  lineTo(target: string): Promise<InLine[]> {
    return this.#line(sql`target = ${target}`);
  }

  /** Likewise, what waits from one source for any of these. */
  lineFrom(source: string, targets: readonly string[]): Promise<InLine[]> {
    return this.#line(sql`target in (${sql.join(targets)}) and source = ${source}`);
  }

  async getAll(ids: readonly string[]): Promise<MirroredMessage[]> {
    return ids.length > 0 ? this.#read((all) => all.where("id", "in", ids)) : [];
  }

  /** The targets for which a member's message has waited since before a time. */
  async targetsWaitingSince(time: number): Promise<string[]> {
    const rows = await this.db
      .selectFrom("crossings")
      .select("target")
      .distinct()
      .where(IS_OPEN)
      .where("member", "is not", null)
      .where("content", "is not", null)
      .where("sent_at", "<", time)
      .where("due_at", "<", time)
      .execute();
    return rows.map(({ target }) => target);
  }

  /** How many messages wait for a target, and how many of them are this member's. */
  async backlog(target: string, member: string): Promise<{ all: number; own: number }> {
    const rows = await this.db
      .selectFrom("crossings")
      .select("member")
      .where("target", "=", target)
      .where(IS_OPEN)
      .where("member", "is not", null)
      .where("content", "is not", null)
      .execute();
    return { all: rows.length, own: rows.filter((row) => row.member === member).length };
  }

  /** The last that have left the line for translation, for any of these targets, newest first. */
  latest(targets: readonly string[], since: number, limit: number): Promise<MirroredMessage[]> {
    return this.#read((all) =>
      all
        .where("target", "in", targets)
        .where(IS_NO_NOTICE)
        .where("sent_at", ">=", since)
        .where("state", "<>", "waiting")
        .orderBy("sent_at", "desc")
        .orderBy("arrival", "desc")
        .limit(limit),
    );
  }

  /** The latest that have copies in a conversation. */
  lastCopied(target: string): Promise<MirroredMessage[]> {
    return this.#read((all) =>
      all
        .where("target", "=", target)
        .where(IS_NO_NOTICE)
        .where("copies", "is not", null)
        .orderBy("sent_at", "desc")
        .limit(100),
    );
  }

  /** An edit of what is posted already goes to the back of the line. */
  async revise(id: string, content: Content, now: number): Promise<void> {
    const due_at = sql<number>`case when copies is null then due_at else ${now} end`;
    await this.db
      .updateTable("crossings")
      .set({ ...columnsOf(content), state: "waiting", revision: NEXT_REVISION, due_at })
      .where("id", "=", id)
      .execute();
  }

  /** These two change nothing if the message has changed in the meantime. */
  async markReady({ id, revision }: Version, content: Content): Promise<void> {
    await this.#update(sql`id = ${id} and revision = ${revision}`, { ...columnsOf(content), state: "ready" });
  }

  async markDone({ id, revision }: Version): Promise<void> {
    await this.#update(sql`id = ${id} and revision = ${revision}`, { state: "done" });
  }

  markTried(id: string, now: number): Promise<void> {
    return this.#update(sql`id = ${id}`, { tried_at: now });
  }

  saveCopies(id: string, copies: Copies): Promise<void> {
    return this.#update(sql`id = ${id}`, { copies: JSON.stringify(copies), tried_at: null });
  }

  /** False if none of them is known. */
  async markDeleted(messages: readonly string[]): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("crossings")
      .set({ state: "deleted", revision: NEXT_REVISION, due_at: AT_ONCE, content: null })
      .where("message", "in", messages)
      .executeTakeFirstOrThrow();
    if (numUpdatedRows > 0) await this.#sweepFiles();
    return numUpdatedRows > 0;
  }

  /** Only ids stay, so that a message is not mirrored twice, and its deletion still follows. False if it had no text. */
  eraseOf(member: string): Promise<boolean> {
    return this.#erase(sql`member = ${member}`);
  }

  /** Like `eraseOf`, for the answers whose turns have been erased, for whatever reason. */
  eraseAnswers(): Promise<boolean> {
    const kept = sql`select 1 from turns where turns.id = crossings.turn and turns.request is not null`;
    return this.#erase(sql`turn is not null and not exists (${kept})`);
  }

  async leaveOut(id: string): Promise<void> {
    await this.#erase(sql`id = ${id}`);
  }

  /** Like `eraseOf`, for what is done and older than one time, and for all that is older than another. */
  async eraseBefore(doneBefore: number, allBefore: number): Promise<void> {
    const isOver = sql`state = 'done' or (sent_at < ${allBefore} and due_at < ${allBefore})`;
    await this.#erase(sql`sent_at < ${doneBefore} and (${isOver})`);
    await this.#sweepFiles();
  }

  async deleteBefore(time: number): Promise<void> {
    await this.db.deleteFrom("crossings").where("sent_at", "<", time).execute();
  }

  /** Like `eraseOf`, for the messages from or to these conversations. The notices stay. */
  async eraseIn(conversations: readonly string[]): Promise<void> {
    const keys = sql.join(conversations);
    await this.#erase(sql`(target in (${keys}) or source in (${keys})) and ${IS_NO_NOTICE}`);
  }

  /** For a chat that has a new id. */
  async move(from: Place, to: Place): Promise<void> {
    const [old, next] = [conversationKey(from), conversationKey(to)];
    const content = withPlaceMoved("content", from, to);
    await this.db.updateTable("crossings").set({ source: next, content }).where("source", "=", old).execute();
    await this.#update(sql`target = ${old}`, { target: next, destination: JSON.stringify(to) });
  }

  #sweepFiles(): Promise<void> {
    return new CarriedFiles(this.db).sweep();
  }

  async #line(condition: RawBuilder<boolean>): Promise<InLine[]> {
    const rows = await this.db
      .selectFrom("crossings")
      .select(["id", "message", "source", "member", "state", "sent_at", "tried_at"])
      .where(condition)
      .where(IS_OPEN)
      .orderBy(sql`case when tried_at is null then due_at else -1 end`)
      .orderBy("target")
      .orderBy("arrival")
      .execute();
    return rows.map(({ member, sent_at, tried_at, ...row }) => ({
      ...row,
      member: member ?? "",
      sentAt: sent_at,
      isUrgent: member === null || tried_at !== null,
    }));
  }

  async #erase(condition: RawBuilder<unknown>): Promise<boolean> {
    // A message with text is never in the state "deleted".
    const { numUpdatedRows } = await this.db
      .updateTable("crossings")
      .set({ content: null, revision: NEXT_REVISION, state: "done" })
      .where(sql<boolean>`content is not null and ${condition}`)
      .executeTakeFirstOrThrow();
    if (numUpdatedRows > 0) await this.#sweepFiles();
    return numUpdatedRows > 0;
  }

  async #update(condition: RawBuilder<boolean>, fields: Partial<MirroredMessageRow>): Promise<void> {
    await this.db.updateTable("crossings").set(fields).where(condition).execute();
  }

  async #read(narrow: (all: Query) => Query): Promise<MirroredMessage[]> {
    return (await narrow(this.db.selectFrom("crossings").selectAll()).execute()).map(readMirroredMessage);
  }
}

function columnsOf(content: Content): Pick<MirroredMessageRow, "content" | "member"> {
  const { author } = content;
  return { content: JSON.stringify(content), member: author ? memberKey(author.place, author.member) : null };
}
