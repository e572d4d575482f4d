import type { AliasableExpression, Expression, ExpressionWrapper, SqlBool } from "kysely";
import { allEnded } from "../../base/flow/async.js";
import type { Share } from "../../base/place.js";
import { NO_USAGE, type Usage } from "../../models/messages.js";
import { expressionBuilder } from "../library.js";
import { type Placeholders, prepared } from "../prepared.js";
import type { Db, ReservationRow, Schema, SpendingRow } from "../schema.js";
import { inShare } from "./share.js";

export type Reservation = ReservationRow;

/** What members and operators are shown of a day's spending. */
export interface Amounts {
  member: number;
  server: number;
  total: number;
}

type Account = Pick<Reservation, "day" | "member" | "server" | "purpose">;
export type Scope = Exclude<SpendingRow["scope"], "conversation" | "model">;
export type Caps = Partial<Record<Scope, number>>;

/** The cap that has no room for a reservation. Unless it is spent, other reservations are what fills it. */
export interface Obstacle {
  scope: Scope;
  isSpent: boolean;
}

export interface Settlement {
  reservation: Reservation;
  dollars: number;
  usage: Usage;
  /** The id of the model that was paid for, if one was. */
  model?: string | undefined;
}

/** Stands for the member, turn or conversation of a reservation that has none. */
export const NOBODY = "";

const SCOPES: readonly Scope[] = ["member", "relay", "server", "direct", "total"];

type Amount = ExpressionWrapper<Schema, never, number>;
type Payer = Omit<Account, "purpose">;
type TokenCounts = Pick<Usage, "input" | "cacheRead" | "cacheWrite" | "output">;

const eb = expressionBuilder<Schema, never>();

function spentIn(scope: Scope, { day, member, server }: Placeholders<Payer>): Amount {
  const subject = { member, relay: member, server: server.$notNull(), direct: "", total: "" }[scope];
  const spent = eb
    .selectFrom("spending")
    .select("amount")
    .where("day", "=", day)
    .where("scope", "=", scope)
    .where("subject", "=", subject);
  return eb.fn.coalesce(spent, eb.lit(0));
}

function reservedIn(scope: Scope, { day, member, server }: Placeholders<Payer>): Amount {
  const row = expressionBuilder<Schema, "reservations">();
  const conditions: Record<Scope, () => Expression<SqlBool>> = {
    member: () => row("member", "=", member),
    relay: () => row.and({ member, purpose: "relay" }),
    server: () => row("server", "=", server),
    direct: () => row("server", "is", null).and("member", "<>", NOBODY),
    total: () => row.lit(true),
  };
  const reserved = eb
    .selectFrom("reservations")
    .select(row.fn.sum<number>("amount").as("sum"))
    .where("day", "=", day)
    .where(conditions[scope]);
  return eb.fn.coalesce(reserved, eb.lit(0));
}

/** One statement checks and reserves, so that any number can share a round trip. */
const insertIfItFits = prepared((db, { row, caps }: Placeholders<{ row: Reservation; caps: Caps }>) => {
  // PostgreSQL takes a selected value for text unless it is cast.
  const values = {
    ...row,
    amount: eb.cast<number>(row.amount, "double precision"),
    route: eb.cast(row.route, "bigint"),
    created_at: eb.cast(row.created_at, "bigint"),
  };
  const fits = SCOPES.flatMap((scope) => {
    const cap = caps[scope];
    return cap
      ? eb(eb(eb(spentIn(scope, row), "+", reservedIn(scope, row)), "+", values.amount), "<=", cap)
      : [];
  });
  const selected = Object.entries<AliasableExpression<unknown>>(values).map(([name, value]) =>
    value.as(name),
  );
  return db
    .insertInto("reservations")
    .columns(Object.keys(values) as (keyof Reservation)[])
    .expression(db.selectNoFrom(selected).where(eb.and(fits)));
});

const deleteReservations = prepared((db, ids: Placeholders<string[]>) =>
  db.deleteFrom("reservations").where("id", "in", ids).returning("id"),
);

const addToTurn = prepared((db, [id, cost, tokens]: Placeholders<[string, number, TokenCounts]>) =>
  db
    .updateTable("turns")
    .set((turn) => ({
      cost: turn("cost", "+", cost),
      input_tokens: turn("input_tokens", "+", tokens.input),
      cache_read_tokens: turn("cache_read_tokens", "+", tokens.cacheRead),
      cache_write_tokens: turn("cache_write_tokens", "+", tokens.cacheWrite),
      output_tokens: turn("output_tokens", "+", tokens.output),
    }))
    .where("id", "=", id),
);

/** The budgets that a reservation draws on, each with its subject, the narrowest first. */
export function scopesOf({
  member,
  server,
  purpose,
}: Omit<Account, "day">): [scope: Scope, subject: string][] {
  const scopes: [Scope, string][] = [];
  if (member) scopes.push(["member", member]);
  if (member && purpose === "relay") scopes.push(["relay", member]);
  if (server) scopes.push(["server", server]);
  else if (member) scopes.push(["direct", ""]);
  return [...scopes, ["total", ""]];
}

/** Adds each amount to what its day, scope and subject have spent already. */
export const addSpending = prepared((db, rows: Placeholders<readonly SpendingRow[]>) =>
  db
    .insertInto("spending")
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(["day", "scope", "subject"])
        .doUpdateSet((row) => ({ amount: row("spending.amount", "+", row.ref("excluded.amount")) })),
    ),
);

/** What has been spent each day, and what is reserved for calls under way. Change it in a transaction. */
export class Ledger {
  constructor(private readonly db: Db) {}

  spent(account: Payer): Promise<Record<Scope, number>> {
    return this.#sum(account, spentIn);
  }

  async reserve(reservation: Reservation, caps: Caps): Promise<Obstacle | undefined> {
    const { amount } = reservation;
    const capOf = (scope: Scope): number => caps[scope] ?? Infinity;
    const capped = scopesOf(reservation).flatMap(([scope]) => (capOf(scope) < Infinity ? scope : []));
    const limits = Object.fromEntries(capped.map((scope) => [scope, capOf(scope)]));
    if ((await insertIfItFits(this.db, { row: reservation, caps: limits })).numAffectedRows) return undefined;

    const [spent, reserved] = await Promise.all([
      this.spent(reservation),
      this.#sum(reservation, reservedIn),
    ]);
    const exhausted = capped.find((scope) => spent[scope] + amount > capOf(scope));
    const full = capped.find((scope) => spent[scope] + reserved[scope] + amount > capOf(scope));
    return { scope: exhausted ?? full ?? "total", isSpent: exhausted !== undefined };
  }

  /**
   * Whether anyone but this server, or but the direct chats, may want some of today's budget: a server that
   * has spent since a day or was let in since a time, or the direct chats if they have spent today.
   */
  async hasRivals({ day, server }: Account, since: { day: string; servedAt: number }): Promise<boolean> {
    const own = server ?? "";
    const spending = eb.selectFrom("spending").select("day").where("subject", "<>", own);
    const standings = eb.selectFrom("standings").select("server");
    const rivals = [
      spending
        .where("day", ">=", since.day)
        .where("scope", "=", "server")
        .where("subject", "not in", standings.where("standing", "=", "denied")),
      standings
        .where("standing", "=", "served")
        .where("server", "<>", own)
        .where("changed_at", ">=", since.servedAt),
      eb
        .selectFrom("reservations")
        .select("day")
        .where("day", "=", day)
        .where("member", "<>", NOBODY)
        .where((row) => row(row.fn.coalesce("server", row.val("")), "<>", own)),
      spending.where("day", "=", day).where("scope", "=", "direct"),
    ];
    const found = this.db
      .selectNoFrom(eb.lit(1).as("found"))
      .where(eb.or(rivals.map((rows) => eb.exists(rows))));
    return (await found.execute()).length > 0;
  }

  async settle(settlements: readonly Settlement[]): Promise<void> {
    if (settlements.length === 0) return;
    const ids = settlements.map(({ reservation }) => reservation.id);
    const { rows } = await deleteReservations(this.db, ids);
    // One that is gone has been charged already: as abandoned, or by an attempt that seemed to fail.
    const removed = new Set(rows.map(({ id }) => id));
    const due = settlements.filter(({ reservation }) => removed.delete(reservation.id));
    const writes = due.flatMap((settlement) => [
      this.#addToSpending(settlement),
      this.#addToTurn(settlement),
    ]);
    // No statement may outlive the transaction.
    await allEnded(writes);
  }

  reservationsOf(which: Share | { before: number }): Promise<Reservation[]> {
    return this.db
      .selectFrom("reservations")
      .selectAll()
      .where((row) => ("before" in which ? row("created_at", "<", which.before) : inShare(which)))
      .execute();
  }

  /** Nobody will report what these calls cost, so they count as their worst case. */
  async chargeAbandoned(abandoned: readonly Reservation[]): Promise<void> {
    for (const reservation of abandoned)
      await this.settle([{ reservation, dollars: reservation.amount, usage: NO_USAGE }]);
  }

  #sum({ day, member, server }: Payer, amountIn: typeof spentIn): Promise<Record<Scope, number>> {
    const payer = { day: eb.val(day), member: eb.val(member), server: eb.val(server) };
    return this.db
      .selectNoFrom(SCOPES.map((scope) => amountIn(scope, payer).as(scope)))
      .executeTakeFirstOrThrow();
  }

  #addToSpending({ reservation, dollars, model }: Settlement): Promise<unknown> {
    const { day, conversation } = reservation;
    const scopes: [SpendingRow["scope"], string][] = scopesOf(reservation);
    if (conversation) scopes.push(["conversation", conversation]);
    if (model) scopes.push(["model", model]);
    const rows = scopes.map(([scope, subject]) => ({ day, scope, subject, amount: dollars }));
    return addSpending(this.db, rows);
  }

  #addToTurn({ reservation, dollars, usage }: Settlement): Promise<unknown> {
    // An estimate may be fractional, which PostgreSQL refuses for an integer column.
    const tokens = {
      input: Math.round(usage.input),
      cacheRead: Math.round(usage.cacheRead),
      cacheWrite: Math.round(usage.cacheWrite),
      output: Math.round(usage.output),
    };
    return addToTurn(this.db, [reservation.turn, dollars, tokens]);
  }
}
