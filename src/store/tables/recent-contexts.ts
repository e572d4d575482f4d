import { parseJson } from "../../base/json.js";
import type { Place } from "../../base/place.js";
import { messageKey } from "../../base/place.js";
import { sourceOf, sourcesOfQuotes, withoutErasedQuotes } from "../../turn/quotes.js";
import { type ContextEntry, contextEntrySchema, type RecentContext } from "../../turn/recent-context.js";
import type { Request, Turn } from "../../turn/turn.js";
import { type Placeholders, prepared } from "../prepared.js";
import type { Db, Schema } from "../schema.js";

/** Whose words, which messages, or how old. */
export type Borrowed = { member: string } | { place: Place; ids: readonly string[] } | { before: number };

export interface StoredEntry {
  turn: string;
  conversation: string | null;
  ordinal: number;
  /** Undefined if it is damaged. */
  entry: ContextEntry | undefined;
}

function read(details: string): ContextEntry | undefined {
  return contextEntrySchema.safeParse(parseJson(details)).data;
}

const selectEntries = prepared((db, turns: Placeholders<readonly string[]>) =>
  db
    .selectFrom("scenes")
    .select(["turn", "details"])
    .where("turn", "in", turns)
    .orderBy("turn")
    .orderBy("ordinal"),
);

const insertEntries = prepared((db, rows: Placeholders<Schema["scenes"][]>) =>
  db.insertInto("scenes").values(rows),
);

/** One row for each entry of a turn's recent context, so that one member's words can go while the turn stays. */
export class RecentContexts {
  constructor(private readonly db: Db) {}

  async of(turns: readonly string[]): Promise<Map<string, RecentContext>> {
    const recentContexts = new Map<string, ContextEntry[]>();
    if (turns.length === 0) return recentContexts;
    const { rows } = await selectEntries(this.db, turns);
    for (const { turn, details } of rows) {
      const entry = read(details);
      if (entry) recentContexts.set(turn, [...(recentContexts.get(turn) ?? []), entry]);
    }
    return recentContexts;
  }

  async insert({ id, request: { place } }: Turn, recentContext: RecentContext): Promise<void> {
    if (recentContext.length === 0) return;
    const rows = recentContext.map((entry, index) => {
      // Quotes are stored with the request, and the rest when the turn runs.
      const ordinal = entry.kind === "quote" ? -1 - entry.index : index;
      const row = { turn: id, ordinal, details: JSON.stringify(entry) };
      if (entry.kind === "place") return { ...row, message: null, member: null, origin: null, sent_at: null };
      const { member } = sourceOf(place, { ...entry, authorId: entry.memberId });
      const origin = entry.origin?.message ?? null;
      return { ...row, message: messageKey(place, entry.id), member, origin, sent_at: entry.sentAt };
    });
    await insertEntries(this.db, rows);
  }

  /** A turn's request without the quotes that are erased. An erasure reaches the row, but no copy in memory. */
  async requestOf(turn: Turn): Promise<Request> {
    if (sourcesOfQuotes(turn).length === 0) return turn.request;
    return withoutErasedQuotes(turn, (await this.of([turn.id])).get(turn.id) ?? []);
  }

  async find(which: Borrowed, limit: number): Promise<StoredEntry[]> {
    const rows = await this.db
      .selectFrom("scenes")
      .leftJoin("turns", "turns.id", "scenes.turn")
      .select(["turn", "conversation", "ordinal", "details"])
      .where((where) => {
        if ("member" in which) return where("scenes.member", "=", which.member);
        if ("before" in which) return where("sent_at", "<", which.before);
        const keys = which.ids.map((id) => messageKey(which.place, id));
        return where.or([where("message", "in", keys), where("origin", "in", keys)]);
      })
      .limit(limit)
      .execute();
    return rows.map(({ details, ...row }) => ({ ...row, entry: read(details) }));
  }

  async deleteEntry({ turn, ordinal }: StoredEntry): Promise<void> {
    await this.db.deleteFrom("scenes").where("turn", "=", turn).where("ordinal", "=", ordinal).execute();
  }

  /** For a recent context that will not be shown again. What says whose words the request quotes stays. */
  async deleteShown(turn: string): Promise<void> {
    await this.db
      .deleteFrom("scenes")
      .where("turn", "=", turn)
      .where("details", "not like", '%"kind":"quote"%')
      .execute();
  }

  async delete(turns: readonly string[]): Promise<void> {
    await this.db.deleteFrom("scenes").where("turn", "in", turns).execute();
  }
}
