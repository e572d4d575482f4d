import type { Share } from "../../base/place.js";
import { NO_USAGE, type Usage } from "../../models/messages.js";
import { sql } from "../library.js";
import { execute, marks } from "../plain-sql.js";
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
type Scope = keyof Amounts;

/** The cap that has no room for a reservation. Unless it is spent, other reservations are what fills it. */
export interface Obstacle {
  scope: Scope;
  isSpent: boolean;
}

export interface Settlement {
  reservation: Reservation;
  dollars: number;
  usage: Usage;
}

export const SCOPES = ["member", "server", "total"] as const;
/** Stands for the member, turn or conversation of a reservation that has none. */
export const NOBODY = "";

/** For each scope, what is spent and what is reserved, given the parameters of `Ledger.reserve`. */
const COMMITTED: Record<Scope, string> = {
  member: committed("member", "$3", "member = $3"),
  server: committed("server", "$4", "server = $4"),
  total: committed("total", "''", "true"),
};

function committed(scope: Scope, subject: string, isOwn: string): string {
  return `coalesce((select amount from spending where day = $2 and scope = '${scope}' and subject = ${subject}), 0)
    + (select coalesce(sum(amount), 0) from reservations where day = $2 and ${isOwn})`;
}

/** Names one of the budgets that a reservation draws on. */
export function accountOf(account: Account, scope: Scope): string {
  return scope === "total" ? scope : `${scope}:${account[scope]}`;
}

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

  /** One statement checks and reserves, so that any number can share a round trip. */
  async reserve(reservation: Reservation, caps: Amounts): Promise<Obstacle | undefined> {
    const { id, day, member, server, amount, platform, route, turn, conversation, created_at } = reservation;
    const values = [id, day, member, server, amount, platform, route, turn, conversation, created_at];
    const capped = SCOPES.filter(
      (scope) => caps[scope] < Infinity && (scope === "total" || reservation[scope]),
    );
    const conditions = capped.map(
      (scope) => `and ${COMMITTED[scope]} + cast($5 as double precision) <= $${values.push(caps[scope])}`,
    );
    const { numAffectedRows } = await execute(
      this.db,
      `insert into reservations (id, day, member, server, amount, platform, route, turn, conversation, created_at)
        select $1, cast($2 as text), cast($3 as text), cast($4 as text), cast($5 as double precision),
          $6, cast($7 as bigint), $8, $9, cast($10 as bigint)
        where true ${conditions.join(" ")}`,
      values,
    );
    if (numAffectedRows) return undefined;

    const { spent, reserved } = await this.balance(reservation);
    const exhausted = capped.find((scope) => spent[scope] + amount > caps[scope]);
    const full = capped.find((scope) => spent[scope] + reserved[scope] + amount > caps[scope]);
    return { scope: exhausted ?? full ?? "total", isSpent: exhausted !== undefined };
  }

  async settle(settlements: readonly Settlement[]): Promise<void> {
    if (settlements.length === 0) return;
    const ids = settlements.map(({ reservation }) => reservation.id);
    const values: unknown[] = [];
    const deletion = `delete from reservations where id in (${marks(values, ids)}) returning id`;
    const { rows } = await execute<{ id: string }>(this.db, deletion, values);
    // One that is gone has been charged already: as abandoned, or by an attempt that seemed to fail.
    const removed = new Set(rows.map(({ id }) => id));
    const due = settlements.filter(({ reservation }) => removed.delete(reservation.id));
    const writes = due.flatMap((settlement) => [
      this.#addToSpending(settlement),
      this.#addToTurn(settlement),
    ]);
    // No statement may outlive the transaction.
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }

  /** Nobody will report what these calls cost, so they count as their worst case. */
  async chargeAbandoned(which: Share | { before: number }): Promise<void> {
    const abandoned = await this.db
      .selectFrom("reservations")
      .selectAll()
      .where("before" in which ? sql<boolean>`created_at < ${which.before}` : inShare(which))
      .execute();
    for (const reservation of abandoned)
      await this.settle([{ reservation, dollars: reservation.amount, usage: NO_USAGE }]);
  }

  async #addToSpending({ reservation, dollars }: Settlement): Promise<void> {
    const { day, member, server, conversation } = reservation;
    const values: unknown[] = [day, dollars];
    const rows = Object.entries({ member, server, conversation })
      .filter(([, subject]) => subject)
      .map(([scope, subject]) => `, ($1, $2, '${scope}', $${values.push(subject)})`);
    await execute(
      this.db,
      `insert into spending (day, amount, scope, subject) values ($1, $2, 'total', '')${rows.join("")}
        on conflict (day, scope, subject) do update set amount = spending.amount + excluded.amount`,
      values,
    );
  }

  async #addToTurn({ reservation, dollars, usage }: Settlement): Promise<void> {
    // An estimate may be fractional, which PostgreSQL refuses for an integer column.
    const tokens = [usage.input, usage.cacheRead, usage.cacheWrite, usage.output].map(Math.round);
    await execute(
      this.db,
      `update turns set cost = cost + $1, input_tokens = input_tokens + $2, cache_read_tokens = cache_read_tokens + $3,
        cache_write_tokens = cache_write_tokens + $4, output_tokens = output_tokens + $5 where id = $6`,
      [dollars, ...tokens, reservation.turn],
    );
  }
}
