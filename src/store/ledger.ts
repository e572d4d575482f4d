import { sql } from "kysely";
import { NO_USAGE, type Usage } from "../models/messages.js";
import type { Share } from "../platforms/place.js";
import type { Db, ReservationRow, SpendingRow } from "./schema.js";
import { inShare } from "./share.js";

export type Reservation = ReservationRow;

/** One amount for each of the three budgets that a call is charged to. */
export interface Amounts {
  member: number;
  server: number;
  total: number;
}

type Account = Pick<Reservation, "day" | "member" | "server">;

/** What has been spent each day, and what is reserved for calls under way. Change it in a transaction. */
export class Ledger {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  async balance({ day, member, server }: Account): Promise<{ spent: Amounts; reserved: Amounts }> {
    const spent = (scope: SpendingRow["scope"], subject: string | null): unknown =>
      sql`coalesce((select amount from spending where day = ${day} and scope = ${scope} and subject = ${subject}), 0)`;
    const { rows } = await sql<Record<`${"spent" | "reserved"}_${keyof Amounts}`, number>>`
      select ${spent("member", member)} as spent_member, ${spent("server", server)} as spent_server,
        ${spent("total", "")} as spent_total,
        coalesce(sum(case when member = ${member} then amount end), 0) as reserved_member,
        coalesce(sum(case when server = ${server} then amount end), 0) as reserved_server,
        coalesce(sum(amount), 0) as reserved_total
      from reservations where day = ${day}`.execute(this.#db);
    const row = rows[0] as (typeof rows)[number];
    return {
      spent: { member: row.spent_member, server: row.spent_server, total: row.spent_total },
      reserved: { member: row.reserved_member, server: row.reserved_server, total: row.reserved_total },
    };
  }

  async reserve(reservation: Reservation): Promise<void> {
    await this.#db.insertInto("reservations").values(reservation).execute();
  }

  async settle(reservation: Reservation, amount: number, usage: Usage): Promise<void> {
    const removal = await this.#db
      .deleteFrom("reservations")
      .where("id", "=", reservation.id)
      .executeTakeFirst();
    // If it is gone, it has been charged already: as abandoned, or by an attempt that seemed to fail.
    if (removal.numDeletedRows === 0n) return;
    const { day, member, server, conversation } = reservation;
    const charges: SpendingRow[] = [
      { day, scope: "total", subject: "", amount },
      { day, scope: "member", subject: member, amount },
      { day, scope: "conversation", subject: conversation, amount },
    ];
    if (server !== null) charges.push({ day, scope: "server", subject: server, amount });
    await this.#db
      .insertInto("spending")
      .values(charges)
      .onConflict((conflict) =>
        conflict
          .columns(["day", "scope", "subject"])
          .doUpdateSet({ amount: sql`spending.amount + excluded.amount` }),
      )
      .execute();
    // An estimate may be fractional, which PostgreSQL refuses for an integer column.
    await sql`update turns set cost = cost + ${amount},
      input_tokens = input_tokens + ${Math.round(usage.input)},
      cache_read_tokens = cache_read_tokens + ${Math.round(usage.cacheRead)},
      cache_write_tokens = cache_write_tokens + ${Math.round(usage.cacheWrite)},
      output_tokens = output_tokens + ${Math.round(usage.output)} where id = ${reservation.turn}`.execute(
      this.#db,
    );
  }

  /** Nobody will report what these calls cost, so they count as their worst case. */
  async chargeAbandoned(which: Share | { before: number }): Promise<void> {
    const abandoned = await this.#db
      .selectFrom("reservations")
      .selectAll()
      .where("before" in which ? sql<boolean>`created_at < ${which.before}` : inShare(which))
      .execute();
    for (const reservation of abandoned) await this.settle(reservation, reservation.amount, NO_USAGE);
  }
}
