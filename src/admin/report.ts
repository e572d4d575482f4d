import { safeToolName } from "../agent/tool.js";
import type { Config } from "../config/schema.js";
import type { Db } from "../store/schema.js";
import { type Spenders, Stats, type ToolFigure } from "../store/stats/stats.js";
import { hoursOf, lastDays } from "./period.js";
import {
  type ErrorKind,
  type Percentiles,
  percentiles,
  ratio,
  sum,
  Totals,
  type TurnFigures,
} from "./totals.js";

interface ToolReport {
  name: string;
  calls: number;
  failures: number;
  successRate: number;
  latencyMs: Percentiles;
}

export interface Point extends TurnFigures {
  at: number;
  dollars: number;
}

/** What the dashboard and `liaobot stats` both show. docs/dashboard.md defines each figure. */
export interface Report extends TurnFigures {
  days: number;
  from: number;
  timeZone: string;
  turnsBySteps: { steps: number; turns: number }[];
  errorsByKind: { kind: ErrorKind; turns: number }[];
  toolCalls: number;
  failedToolCalls: number;
  tools: ToolReport[];
  cost: {
    dollars: number;
    today: number;
    /** What was spent today but not by today's turns. Given for today alone, whose first hour includes it. */
    carriedIn: number | null;
    perDay: number;
    perMember: number | null;
    perConversation: number | null;
    /** Null where the budget is off. */
    dailyBudgets: Record<"total" | "server" | "member", number | null>;
    members: Spenders;
    conversations: Spenders;
    servers: Spenders;
  };
  /** One point a day, or one an hour when the period is today alone. */
  series: Point[];
}

const TOP_SPENDERS = 10;
const TOP_TOOLS = 50;

export async function buildReport(db: Db, config: Config, dayCount: number, now: number): Promise<Report> {
  const stats = new Stats(db);
  const days = await lastDays(dayCount, now, config.TIMEZONE);
  const hourly = dayCount === 1;
  const dates = days.map(({ date }) => date);
  const daily = await stats.spentOn(dates);

  const totals = new Totals();
  const tools = new ToolTotals();
  const series: Point[] = [];
  for (const [index, span] of (hourly ? days.flatMap(hoursOf) : days).entries()) {
    const part = new Totals();
    for await (const tally of stats.tallies(span)) {
      totals.add(tally);
      part.add(tally);
      for (const call of tally.toolCalls) tools.add(call);
    }
    series.push({ at: span.from, dollars: hourly ? part.cost : (daily[index] ?? 0), ...part.figures() });
  }

  const dollars = sum(daily);
  // Budgets charge a call to the day on which it is made, even if its turn came in the day before.
  const carriedIn = hourly ? Math.max(0, dollars - totals.cost) : null;
  if (series[0]) series[0].dollars += carriedIn ?? 0;
  const members = await stats.spenders("member", dates, TOP_SPENDERS);
  const conversations = await stats.spenders("conversation", dates, TOP_SPENDERS);
  const budget = (cap: number): number | null => (Number.isFinite(cap) ? cap : null);
  return {
    days: dayCount,
    from: days[0]?.from ?? now,
    timeZone: config.TIMEZONE,
    ...totals.figures(),
    turnsBySteps: totals.turnsBySteps(),
    errorsByKind: totals.errorsByKind(),
    toolCalls: tools.calls,
    failedToolCalls: tools.failures,
    tools: tools.mostCalled(),
    cost: {
      dollars,
      today: daily.at(-1) ?? 0,
      carriedIn,
      perDay: dollars / dayCount,
      perMember: ratio(dollars, members.count),
      perConversation: ratio(dollars, conversations.count),
      dailyBudgets: {
        total: budget(config.TOTAL_DAILY_USD),
        server: budget(config.GUILD_DAILY_USD),
        member: budget(config.USER_DAILY_USD),
      },
      members,
      conversations,
      servers: await stats.spenders("server", dates, TOP_SPENDERS),
    },
    series,
  };
}

class ToolTotals {
  calls = 0;
  failures = 0;
  readonly #tools = new Map<string, { successes: number; times: number[] }>();

  add([called, succeeded, ms]: ToolFigure): void {
    // The model chooses the name, and could put anything there.
    const name = this.#tools.has(called) ? called : safeToolName(called);
    const tool = this.#tools.get(name) ?? { successes: 0, times: [] };
    if (tool.times.length === 0) this.#tools.set(name, tool);
    tool.successes += Number(succeeded);
    tool.times.push(ms);
    this.calls++;
    this.failures += Number(!succeeded);
  }

  mostCalled(): ToolReport[] {
    return [...this.#tools]
      .sort(([, a], [, b]) => b.times.length - a.times.length)
      .slice(0, TOP_TOOLS)
      .map(([name, { successes, times }]) => ({
        name,
        calls: times.length,
        failures: times.length - successes,
        successRate: successes / times.length,
        latencyMs: percentiles(times),
      }));
  }
}
