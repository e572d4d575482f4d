import { sql } from "kysely";
import type { Share } from "../../base/place.js";
import { NO_USAGE, type Usage } from "../../models/messages.js";
import { execute, insertNew } from "../plain-sql.js";
import type { Db, ReservationRow } from "../schema.js";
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
  constructor(private readonly db: Db) {}

  async balance({ day, member, server }: Account): Promise<{ spent: Amounts; reserved: Amounts }> {
    const { rows } = await execute<Record<`${"spent" | "reserved"}_${keyof Amounts}`, number>>(
      this.db,
      `select
        coalesce((select amount from spending where day = $1 and scope = 'member' and subject = $2), 0) as spent_member,
        coalesce((select amount from spending where day = $1 and scope = 'server' and subject = $3), 0) as spent_server,
        coalesce((select amount from spending where day = $1 and scope = 'total' and subject = ''), 0) as spent_total,
        coalesce(sum(case when member = $2 then amount end), 0) as reserved_member,
        coalesce(sum(case when server = $3 then amount end), 0) as reserved_server,
        coalesce(sum(amount), 0) as reserved_total
      from reservations where day = $1`,
      [day, member, server],
    );
    const row = rows[0] as (typeof rows)[number];
    return {
      spent: { member: row.spent_member, server: row.spent_server, total: row.spent_total },
      reserved: { member: row.reserved_member, server: row.reserved_server, total: row.reserved_total },
    };
  }

  async reserve(reservation: Reservation): Promise<void> {
    await insertNew(this.db, "reservations", reservation);
  }

  async settle(reservation: Reservation, amount: number, usage: Usage): Promise<void> {
    const { id, day, member, server, conversation, turn } = reservation;
    const removal = await execute(this.db, "delete from reservations where id = $1", [id]);
    // If it is gone, it has been charged already: as abandoned, or by an attempt that seemed to fail.
    if (removal.numAffectedRows === 0n) return;
    await execute(
      this.db,
      `insert into spending (day, amount, scope, subject)
        values ($1, $2, 'total', ''), ($1, $2, 'member', $3), ($1, $2, 'conversation', $4)
          ${server === null ? "" : ", ($1, $2, 'server', $5)"}
        on conflict (day, scope, subject) do update set amount = spending.amount + excluded.amount`,
      [day, amount, member, conversation, ...(server === null ? [] : [server])],
    );
    // An estimate may be fractional, which PostgreSQL refuses for an integer column.
    const tokens = [usage.input, usage.cacheRead, usage.cacheWrite, usage.output].map(Math.round);
    await execute(
      this.db,
      `update turns set cost = cost + $1, input_tokens = input_tokens + $2, cache_read_tokens = cache_read_tokens + $3,
        cache_write_tokens = cache_write_tokens + $4, output_tokens = output_tokens + $5 where id = $6`,
      [amount, ...tokens, turn],
    );
  }

  /** Nobody will report what these calls cost, so they count as their worst case. */
  async chargeAbandoned(which: Share | { before: number }): Promise<void> {
    const abandoned = await this.db
      .selectFrom("reservations")
      .selectAll()
      .where("before" in which ? sql<boolean>`created_at < ${which.before}` : inShare(which))
      .execute();
    for (const reservation of abandoned) await this.settle(reservation, reservation.amount, NO_USAGE);
  }
}
