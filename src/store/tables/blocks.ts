import type { RawBuilder } from "kysely";
import { readText } from "../escape.js";
import { sql } from "../library.js";
import type { BlockRow, Db } from "../schema.js";
import { versionOf } from "./version.js";

/** The names and the reason are null once they are erased, or retention has deleted the act. */
export type ListedBlock = Omit<BlockRow, "act"> &
  Record<"name" | "actorKey" | "actor" | "reason", string | null>;

/**
 * Who may not use the bot in which server, and who was once blocked there. Servers and members are given by
 * their keys. Change it in a transaction.
 */
export class Blocks {
  constructor(private readonly db: Db) {}

  /** Replaces any earlier block of that member there. */
  async put(block: BlockRow): Promise<void> {
    await this.lift(block.server, block.member, block.created_at);
    await this.db.insertInto("blocks").values(block).execute();
  }

  /** False if none was in force. */
  async lift(server: string, member: string, now: number): Promise<boolean> {
    const row = await this.db
      .deleteFrom("blocks")
      .where("server", "=", server)
      .where("member", "=", member)
      .returning(["created_at", "ends_at"])
      .executeTakeFirst();
    if (!row) return false;
    await this.db
      .insertInto("past_blocks")
      .values({ server, member, created_at: row.created_at, ends_at: Math.min(row.ends_at ?? now, now) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return (row.ends_at ?? Infinity) > now;
  }

  /** Gives, for these members, whether one was blocked in the server at some time, now or earlier. */
  async historyOf(
    server: string,
    members: readonly string[],
  ): Promise<(member: string, at: number) => boolean> {
    const columns = ["member", "created_at", "ends_at"] as const;
    const past = this.db
      .selectFrom("past_blocks")
      .select(columns)
      .where("server", "=", server)
      .where("member", "in", members);
    const rows = await this.db
      .selectFrom("blocks")
      .select(columns)
      .where("server", "=", server)
      .where("member", "in", members)
      .unionAll(past)
      .execute();
    return (member, at): boolean =>
      rows.some((row) => row.member === member && row.created_at <= at && at <= (row.ends_at ?? Infinity));
  }

  all(): Promise<Pick<BlockRow, "server" | "member" | "ends_at">[]> {
    return this.db.selectFrom("blocks").select(["server", "member", "ends_at"]).execute();
  }

  /** Newest first: all of one server's, or a page of all servers'. */
  async inForce(which: string | { offset: number; limit: number }, now: number): Promise<ListedBlock[]> {
    const all = this.db
      .selectFrom("blocks")
      .leftJoin("acts", "acts.id", "blocks.act")
      .select(["blocks.server", "blocks.member", "blocks.created_at", "blocks.ends_at"])
      .select(["member_name as name", "actor as actorKey", "actor_name as actor", "reason"])
      .where(isInForce(now))
      .orderBy("blocks.created_at", "desc")
      .orderBy("blocks.member")
      .orderBy("blocks.server");
    const some =
      typeof which === "string"
        ? all.where("blocks.server", "=", which)
        : all.limit(which.limit).offset(which.offset);
    return (await some.execute()).map((row) => ({
      ...row,
      name: readText(row.name),
      actor: readText(row.actor),
      reason: readText(row.reason),
    }));
  }

  /** Changes whenever a block is set or lifted, and is far cheaper than reading them all. */
  version(): Promise<string> {
    return versionOf(this.db.selectFrom("blocks"), "created_at");
  }

  async countOthers(server: string, member: string): Promise<number> {
    const { count } = await this.db
      .selectFrom("blocks")
      .select((eb) => eb.fn.countAll<number>().as("count"))
      .where("server", "=", server)
      .where("member", "<>", member)
      .executeTakeFirstOrThrow();
    return count;
  }

  /** Moves the blocks that have ended among the past ones, and deletes those that ended before a time. */
  async tidy(now: number, keptSince: number): Promise<void> {
    const columns = ["server", "member", "created_at", "ends_at"] as const;
    await this.db
      .insertInto("past_blocks")
      .columns(columns)
      .expression(this.db.selectFrom("blocks").select(columns).where("ends_at", "<=", now))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    await this.db.deleteFrom("blocks").where("ends_at", "<=", now).execute();
    await this.db.deleteFrom("past_blocks").where("ends_at", "<", keptSince).execute();
  }

  /** For a group that has a new id. */
  async move(from: string, to: string): Promise<void> {
    const blockedThere = this.db.selectFrom("blocks").select("member").where("server", "=", to);
    await this.db
      .deleteFrom("blocks")
      .where("server", "=", from)
      .where("member", "in", blockedThere)
      .execute();
    for (const table of ["blocks", "past_blocks"] as const)
      await this.db.updateTable(table).set({ server: to }).where("server", "=", from).execute();
  }
}

export function isInForce(now: number): RawBuilder<boolean> {
  return sql`(blocks.ends_at is null or blocks.ends_at > ${now})`;
}
