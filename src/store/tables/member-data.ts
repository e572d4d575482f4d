import { parseJson } from "../../base/json.js";
import { contextEntrySchema } from "../../turn/recent-context.js";
import { requestSchema, type Turn } from "../../turn/turn.js";
import { readText } from "../escape.js";
import type { ActRow, BlockRow, Db, SpendingRow } from "../schema.js";
import { Turns } from "./turns.js";

/** A message of theirs that is stored with another member's turn. */
export interface BorrowedMessage {
  message: string;
  text: string;
}

/** Reads the core's rows of one member, for an export. The member is given by their key. */
export class MemberData {
  constructor(private readonly db: Db) {}

  /** Oldest first, and one at a time. Throws at one that is damaged. */
  async *turns(member: string): AsyncGenerator<Turn> {
    const own = this.db.selectFrom("turns").where("member", "=", member).where("request", "is not", null);
    for (const { id } of await own.select("id").orderBy("created_at").orderBy("id").execute()) {
      const turn = await new Turns(this.db).get(id);
      if (turn) yield turn;
    }
  }

  /** Each once, oldest first. What the bot wrote to them is left out. */
  async borrowed(member: string): Promise<BorrowedMessage[]> {
    const rows = await this.db
      .selectFrom("scenes")
      .select(["turn", "message", "origin", "details"])
      .where("member", "=", member)
      .orderBy("sent_at")
      .execute();
    const found = new Map<string, BorrowedMessage>();
    for (const row of rows) {
      const message = row.origin ?? row.message ?? "";
      const entry = contextEntrySchema.safeParse(parseJson(row.details)).data;
      if (!entry || entry.kind === "place" || found.has(message)) continue;
      const text =
        entry.kind === "quote" ? await this.#quoteIn(row.turn, entry.index) : !entry.isOwn && entry.text;
      if (text) found.set(message, { message, text });
    }
    return [...found.values()];
  }

  spending(member: string): Promise<Pick<SpendingRow, "day" | "amount">[]> {
    const own = this.db.selectFrom("spending").where("scope", "=", "member").where("subject", "=", member);
    return own.select(["day", "amount"]).orderBy("day").execute();
  }

  /** Those in force and those that have ended. */
  blocks(member: string): Promise<Pick<BlockRow, "server" | "created_at" | "ends_at">[]> {
    const columns = ["server", "created_at", "ends_at"] as const;
    return this.db
      .selectFrom("blocks")
      .select(columns)
      .where("member", "=", member)
      .unionAll(this.db.selectFrom("past_blocks").select(columns).where("member", "=", member))
      .orderBy("created_at")
      .execute();
  }

  /** What they did as a moderator or manager. */
  async acts(member: string): Promise<Pick<ActRow, "kind" | "created_at" | "conversation" | "reason">[]> {
    const rows = await this.db
      .selectFrom("acts")
      .select(["kind", "created_at", "conversation", "reason"])
      .where("actor", "=", member)
      .orderBy("created_at")
      .execute();
    return rows.map((row) => ({ ...row, reason: readText(row.reason) }));
  }

  async #quoteIn(turn: string, index: number): Promise<string | undefined> {
    const row = await this.db.selectFrom("turns").select("request").where("id", "=", turn).executeTakeFirst();
    const quote = requestSchema.safeParse(parseJson(row?.request ?? "")).data?.quotes[index];
    return quote && (quote.origin || !(quote.isByBot || quote.isByNoMember)) ? quote.text : undefined;
  }
}
