import type { RawBuilder } from "kysely";
import { giveWay } from "../give-way.js";
import { sql } from "../library.js";
import type { Db } from "../schema.js";
import { begunFirst } from "../tables/turn-row.js";
import { conditionsOf, type TurnFilter } from "./filter.js";
import { PLACE_NAMES } from "./names.js";
import { type Order, type Span, slicesOf, TURN_STATE } from "./slices.js";
import { type TurnView, viewOf } from "./turn-view.js";

type Cursor = Pick<TurnView, "createdAt" | "id">;

/** A part of the list of all turns, which has the newest first. */
interface ListRange {
  from?: number | undefined;
  to?: number | undefined;
  /** The turns that come right after this one or, with `before`, right before. */
  after?: Cursor | undefined;
  before?: Cursor | undefined;
}

/** How many turns a list has, and what they cost. */
export interface ListTotal {
  turns: number;
  dollars: number;
  /** There are more, which were not counted. */
  isCut: boolean;
}

const TURNS_FOR_KINDS = 300;
/** Where a filter has to read each turn that it counts, as a search of text does. */
const COUNTED_BY_READING = { inAll: 1000, atOnce: 100 };

/** The turns table as a list to look through. */
export class TurnViews {
  constructor(private readonly db: Db) {}

  async one(id: string): Promise<TurnView | undefined> {
    return (await this.#read([sql`id = ${id}`], "desc", 1))[0];
  }

  /** Unfinished turns, those at work before those that wait. */
  async open(limit: number): Promise<{ count: number; turns: TurnView[] }> {
    const rows = await this.db
      .selectFrom("turns")
      .select(["id", "status", "created_at"])
      .where("finished_at", "is", null)
      .execute();
    rows.sort(begunFirst);
    const turns = await Promise.all(rows.slice(0, limit).map(({ id }) => this.one(id)));
    return { count: rows.length, turns: turns.filter((turn) => turn !== undefined) };
  }

  /** Newest first. */
  async find(filter: TurnFilter & ListRange, limit: number): Promise<TurnView[]> {
    const found: TurnView[] = [];
    for await (const turn of this.#scan(filter, limit)) if (found.push(turn) === limit) break;
    return filter.before ? found.reverse() : found;
  }

  async total(filter: TurnFilter & Pick<ListRange, "from" | "to">): Promise<ListTotal> {
    const total = { turns: 0, dollars: 0, isCut: false };
    const filters = await conditionsOf(this.db, filter);
    if (filters.some(({ holds }) => holds)) {
      for await (const { cost } of this.#scan(filter, COUNTED_BY_READING.atOnce)) {
        if (total.turns === COUNTED_BY_READING.inAll) return { ...total, isCut: true };
        total.turns++;
        total.dollars += cost;
      }
      return total;
    }
    for await (const slice of slicesOf(this.db, spanOf(filter))) {
      const { turns, dollars } = await this.db
        .selectFrom("turns")
        .select([sql<number>`count(*)`.as("turns"), sql<number>`coalesce(sum(cost), 0)`.as("dollars")])
        .where(allOf([slice, ...filters.map(({ where }) => where)]))
        .executeTakeFirstOrThrow();
      total.turns += turns;
      total.dollars += dollars;
    }
    return total;
  }

  /** The kinds among the latest turns. */
  async recentKinds(): Promise<string[]> {
    const latest = this.db
      .selectFrom("turns")
      .select("kind")
      .orderBy("created_at", "desc")
      .limit(TURNS_FOR_KINDS);
    const rows = await this.db.selectFrom(latest.as("latest")).select("kind").distinct().execute();
    return rows.map(({ kind }) => kind);
  }

  /** Starts at the cursor and moves away from it. */
  async *#scan(filter: TurnFilter & ListRange, pageSize: number): AsyncGenerator<TurnView> {
    const order = filter.before ? "asc" : "desc";
    const filters = await conditionsOf(this.db, filter);
    let cursor = filter.before ?? filter.after;
    for await (const slice of slicesOf(this.db, spanOf(filter), order)) {
      for (;;) {
        const past = cursor ? [isPast(cursor, order)] : [];
        const page = await this.#read(
          [slice, ...past, ...filters.map(({ where }) => where)],
          order,
          pageSize,
        );
        yield* page.filter((turn) => filters.every(({ holds }) => holds?.(turn) ?? true));
        if (page.length < pageSize) break;
        cursor = page.at(-1);
        await giveWay();
      }
      // With the cursor in the query, the planner would scan every later slice from there.
      cursor = undefined;
    }
  }

  async #read(conditions: RawBuilder<boolean>[], order: Order, limit: number): Promise<TurnView[]> {
    const rows = await this.db
      .selectFrom("turns")
      .selectAll()
      .select([TURN_STATE.as("state"), ...PLACE_NAMES])
      .where(allOf(conditions))
      .orderBy("created_at", order)
      .orderBy("id", order)
      .limit(limit)
      .execute();
    return rows.map(viewOf);
  }
}

function allOf(conditions: RawBuilder<boolean>[]): RawBuilder<boolean> {
  return sql`${sql.join(conditions, sql` and `)}`;
}

function spanOf({ from = 0, to = Number.MAX_SAFE_INTEGER, after, before }: ListRange): Span {
  if (before) return { from: Math.max(from, before.createdAt), to };
  return { from, to: after ? Math.min(to, after.createdAt + 1) : to };
}

function isPast({ createdAt, id }: Cursor, order: Order): RawBuilder<boolean> {
  return sql`(created_at, id) ${sql.raw(order === "desc" ? "<" : ">")} (${createdAt}, ${id})`;
}
