import { setImmediate as nextTick } from "node:timers/promises";
import { sql } from "../library.js";
import { MIGRATIONS } from "../migrations.js";
import type { Db, SpendingRow } from "../schema.js";
import { channelOf } from "./names.js";
import { HAS_FAILED_TOOL, OWN_STATE, type Span, slicesOf, TURN_STATE, type TurnState } from "./slices.js";

export type ToolFigure = [name: string, succeeded: boolean, ms: number];

/** The sums of some turns that have the same kind, state and number of steps. */
export interface Tally {
  kind: string;
  state: TurnState;
  steps: number;
  turns: number;
  withFailedTool: number;
  cost: number;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** Of the delivered turns, if their kind is timed. */
  latencies: number[];
  toolCalls: ToolFigure[];
}

export interface Spender {
  id: string;
  dollars: number;
  today: number;
}

/** A "channel" is a conversation together with the threads in it. */
export type SpendingScope = SpendingRow["scope"] | "channel";

/** The turns and spending tables as figures. It reads no text. */
export class Stats {
  #isUpgraded: boolean | undefined;

  constructor(private readonly db: Db) {}

  async *tallies(span: Span, timedKinds: readonly string[]): AsyncGenerator<Tally> {
    const state = (await this.#knowsBlocksAndThreads()) ? TURN_STATE : OWN_STATE;
    for await (const slice of slicesOf(this.db, span)) {
      // One joined string crosses from the database many times faster than a row for each turn.
      const rows = await this.db
        .selectFrom("turns")
        .select([
          "kind",
          state.as("state"),
          "step_count as steps",
          sql<number>`count(*)`.as("turns"),
          sql<number>`count(case when ${HAS_FAILED_TOOL} then 1 end)`.as("withFailedTool"),
          sql<number>`sum(cost)`.as("cost"),
          sql<number>`sum(input_tokens)`.as("input"),
          sql<number>`sum(cache_read_tokens)`.as("cacheRead"),
          sql<number>`sum(cache_write_tokens)`.as("cacheWrite"),
          sql<number>`sum(output_tokens)`.as("output"),
          sql<string | null>`string_agg(case when kind in (${sql.join(timedKinds)}) and status = 'delivered'
            then cast(finished_at - created_at as text) end, ',')`.as("latencies"),
          sql<string | null>`string_agg(substr(tool_calls, 2, length(tool_calls) - 2), ',')`.as("toolCalls"),
        ])
        .where(slice)
        .groupBy(sql`1, 2, 3`)
        .execute();
      for (const row of rows) {
        const toolCalls = parseJoined<ToolFigure>(row.toolCalls);
        yield { ...row, latencies: parseJoined<number>(row.latencies), toolCalls };
      }
    }
  }

  /** The total of each of the days, in their order. */
  async spentOn(days: readonly string[]): Promise<number[]> {
    const rows = await this.db
      .selectFrom("spending")
      .select(["day", "amount"])
      .where("day", "in", days)
      .where("scope", "=", "total")
      .execute();
    const amounts = new Map(rows.map(({ day, amount }) => [day, amount]));
    return days.map((day) => amounts.get(day) ?? 0);
  }

  /** The highest first. `days` ends with today. It reads a day at a time, for the same reason as `slicesOf`. */
  async spenders(scope: SpendingScope, days: readonly string[]): Promise<Spender[]> {
    const own = sql`spending.subject`;
    const subject = scope === "channel" && (await this.#knowsBlocksAndThreads()) ? channelOf(own) : own;
    const all = new Map<string, Spender>();
    const today = days.at(-1);
    for (const day of days) {
      const { joined } = await this.db
        .selectFrom("spending")
        .select(sql<string | null>`string_agg(amount || ' ' || ${subject}, ${sql.lit("\n")})`.as("joined"))
        .where("day", "=", day)
        .where("scope", "=", scope === "channel" ? "conversation" : scope)
        .where("amount", ">", 0)
        .executeTakeFirstOrThrow();
      for (const line of joined?.split("\n") ?? []) {
        const id = line.slice(line.indexOf(" ") + 1);
        const amount = Number.parseFloat(line);
        const spender = all.get(id) ?? { id, dollars: 0, today: 0 };
        if (spender.dollars === 0) all.set(id, spender);
        spender.dollars += amount;
        if (day === today) spender.today += amount;
      }
      await nextTick();
    }
    return [...all.values()].sort((a, b) => b.dollars - a.dollars);
  }

  /** `liaobot stats` upgrades nothing, so it may meet a database of an earlier format. */
  async #knowsBlocksAndThreads(): Promise<boolean> {
    const stored = this.db.selectFrom("schema_version").select("version");
    this.#isUpgraded ??= (await stored.executeTakeFirstOrThrow()).version === MIGRATIONS.length;
    return this.#isUpgraded;
  }
}

function parseJoined<T>(values: string | null): T[] {
  return JSON.parse(`[${values ?? ""}]`) as T[];
}
