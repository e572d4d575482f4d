import { decimal, dollars, duration, isWorthShowing, percent } from "../admin/format.js";
import { MAX_DAYS, readDays } from "../admin/period.js";
import { type Breakdown, remainders } from "../admin/remainders.js";
import { buildReport, type Report, type Spent } from "../admin/report.js";
import { kindName, STATS, stateName } from "../admin/stats-texts.js";
import type { Percentiles } from "../admin/totals.js";
import { TOOL_NAME } from "../agent/tool.js";
import { SetupError } from "../base/errors.js";
import { operatorLocale } from "../base/locale/operator.js";
import { formatCount } from "../base/text/figures.js";
import { readDatabase } from "../store/read.js";
import { readSettings } from "./settings.js";
import { cliTexts } from "./texts.js";

export async function stats(options: { json?: boolean; days: string }): Promise<void> {
  const days = readDays(options.days);
  if (days === undefined) throw new SetupError(cliTexts().badDays(MAX_DAYS));
  const { config } = readSettings([]);
  const report = await readDatabase(config, ({ db }) => buildReport(db, config, days, Date.now()));
  const terms = STATS[operatorLocale()];
  process.stdout.write(`${options.json ? JSON.stringify(report) : describe(report, terms)}\n`);
}

function describe(report: Report, terms: (typeof STATS)["en"]): string {
  const { cost } = report;
  const title = `${terms.period(report.days)} (${report.timeZone})`;
  if (report.turns === 0 && cost.dollars === 0) return `${title}\n${terms.noTurns}`;

  const latency = ({ p50, p99 }: Percentiles): string => `p50 ${duration(p50)}, p99 ${duration(p99)}`;
  const today = (spent: number, budget: number | null): string =>
    budget === null ? dollars(spent) : `${dollars(spent)} / ${dollars(budget)}`;
  const row = (label: string, spent: Spent, budget: number | null): string[] => [
    label,
    dollars(spent.dollars),
    `${terms.today} ${today(spent.today, budget)}`,
  ];
  const spenders = (by: Breakdown, budget: number | null = null): string[][] => [
    ...cost[by].top.map((spender) => row(spender.id, spender, budget)),
    ...remainders(cost, by, terms).map(([label, spent]) => row(label, spent, null)),
  ];
  const kinds = cost.kinds.map((one) => [
    kindName(terms, one.kind),
    dollars(one.dollars),
    `${terms.turns} ${formatCount(one.turns)}`,
  ]);
  if (isWorthShowing(cost.outsideTurns)) kinds.push([terms.unassigned.kinds, dollars(cost.outsideTurns)]);

  return [
    section(title, [
      [terms.turns, formatCount(report.turns)],
      [terms.answeredShare, percent(report.answeredShare)],
      [terms.stepsPerTurn, decimal(report.stepsPerTurn)],
      [terms.latency, latency(report.latencyMs)],
      [terms.cacheShare, percent(report.cacheShare)],
      [terms.cost, dollars(cost.dollars)],
      [terms.spentToday, today(cost.today, cost.dailyBudgets.total)],
      [terms.perDay, dollars(cost.perDay)],
      [terms.perMember, dollars(cost.perMember)],
      [terms.perConversation, dollars(cost.perConversation)],
    ]),
    section(
      terms.tools,
      report.tools.map(({ name, calls, successRate, latencyMs }) => [
        TOOL_NAME.test(name) ? name : terms.invalidTool,
        `${terms.calls} ${formatCount(calls)}`,
        `${terms.successRate} ${percent(successRate)}`,
        latency(latencyMs),
      ]),
    ),
    section(
      terms.errorsByKind,
      report.errorsByKind.map(({ kind, turns }) => [stateName(terms, kind), formatCount(turns)]),
    ),
    section(terms.byKind, kinds),
    section(terms.byModel, spenders("models")),
    section(terms.byMember, spenders("members", cost.dailyBudgets.member)),
    section(terms.byChannel, spenders("channels")),
    section(terms.byServer, spenders("servers", cost.dailyBudgets.server)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A title over aligned columns, or nothing if there are no rows. */
function section(title: string, rows: string[][]): string {
  // A terminal gives a Chinese character two cells.
  const width = (text = ""): number => text.replace(/\p{Script=Han}/gu, "  ").length;
  const pad = (cell: string, column: number): string =>
    cell + " ".repeat(Math.max(...rows.map((row) => width(row[column]))) - width(cell));
  return rows.length > 0
    ? [title, ...rows.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd())].join("\n")
    : "";
}
