import { safeToolName } from "../agent/tool.js";
import type { Config } from "../config/schema.js";
import { HELP_KIND } from "../features/helpdesk/answer.js";
import type { Db } from "../store/schema.js";
import { type Spender, type SpendingScope, Stats, type ToolFigure } from "../store/stats/stats.js";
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

export type Spent = Omit<Spender, "id">;

/** `top`, `others` and `unassigned` add up to the period's cost. */
export interface Spenders {
  count: number;
  /** The highest spending first. */
  top: Spender[];
  others: Spent;
  /** What was charged to none of them, as a digest is to no member. */
  unassigned: Spent;
  average: number | null;
}

export interface Point extends TurnFigures {
  at: number;
  dollars: number;
}

/** What the dashboard and `liaobot stats` both show. docs/reference.md defines each figure. */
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
    /** What the period's turns of each kind cost, the dearest first. With `outsideTurns` they add up to `dollars`. */
    kinds: { kind: string; turns: number; dollars: number }[];
    outsideTurns: number;
    /** What was spent today but not by today's turns. Given for today alone, whose first hour includes it. */
    carriedIn: number | null;
    perDay: number;
    perMember: number | null;
    perConversation: number | null;
    /** Null where the budget is off. */
    dailyBudgets: Record<"total" | "server" | "member", number | null>;
    members: Spenders;
    conversations: Spenders;
    channels: Spenders;
    servers: Spenders;
    models: Spenders;
  };
  /** One point a day, or one an hour when the period is today alone. */
  series: Point[];
}

const TOP_SPENDERS = 10;
const TOP_TOOLS = 50;
/** The kinds of turn whose member waits for a quick answer. */
const TIMED_KINDS = ["chat", HELP_KIND];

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
    for await (const tally of stats.tallies(span, TIMED_KINDS)) {
      totals.add(tally);
      part.add(tally);
      for (const call of tally.toolCalls) tools.add(call);
    }
    series.push({ at: span.from, dollars: hourly ? part.cost : (daily[index] ?? 0), ...part.figures() });
  }

  const dollars = sum(daily);
  // Budgets charge a call to the day on which it is made, even if its turn came in the day before.
  const outsideTurns = Math.max(0, dollars - totals.cost);
  const carriedIn = hourly ? outsideTurns : null;
  if (series[0]) series[0].dollars += carriedIn ?? 0;
  const whole = { dollars, today: daily.at(-1) ?? 0 };
  const by = async (scope: SpendingScope): Promise<Spenders> =>
    rank(await stats.spenders(scope, dates), whole);
  const [members, conversations] = [await by("member"), await by("conversation")];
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
      ...whole,
      kinds: totals.byKind(),
      outsideTurns,
      carriedIn,
      perDay: dollars / dayCount,
      perMember: members.average,
      perConversation: conversations.average,
      dailyBudgets: {
        total: budget(config.TOTAL_DAILY_USD),
        server: budget(config.GUILD_DAILY_USD),
        member: budget(config.USER_DAILY_USD),
      },
      members,
      conversations,
      channels: await by("channel"),
      servers: await by("server"),
      models: await by("model"),
    },
    series,
  };
}

function rank(all: Spender[], whole: Spent): Spenders {
  const sumOf = (some: Spender[]): Spent => ({
    dollars: sum(some.map(({ dollars }) => dollars)),
    today: sum(some.map(({ today }) => today)),
  });
  const { dollars, today } = sumOf(all);
  return {
    count: all.length,
    top: all.slice(0, TOP_SPENDERS),
    others: sumOf(all.slice(TOP_SPENDERS)),
    unassigned: { dollars: Math.max(0, whole.dollars - dollars), today: Math.max(0, whole.today - today) },
    average: ratio(dollars, all.length),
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
