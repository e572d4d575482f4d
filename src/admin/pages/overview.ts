import { html } from "hono/html";
import { TOOL_NAME } from "../../agent/tool.js";
import { formatCount } from "../../base/text/figures.js";
import { SECOND } from "../../base/time/clock.js";
import { localDay } from "../../base/time/wall-clock.js";
import { INVALID_TOOL } from "../../store/stats/filter.js";
import type { NameOf } from "../../store/stats/names.js";
import { TOOL_FAILED } from "../../store/stats/slices.js";
import { link, type Query } from "../address.js";
import { decimal, dollars, duration, percent } from "../format.js";
import type { Report } from "../report.js";
import { stateName } from "../stats-texts.js";
import { sum } from "../totals.js";
import type { View } from "../view.js";
import { charts } from "./charts.js";
import { budgetBar, costCards } from "./costs.js";
import { page, periodHeading } from "./layout.js";
import { bar, type Cell, card, figure, type Html, live, table } from "./parts.js";

const REFRESH_MS = 5 * SECOND;
const LAST_STEP_ROW = 6;

export function overviewPage(view: View, report: Report, nameOf: NameOf, now: Html): Html {
  const { texts, terms } = view;
  const figures =
    report.turns === 0 && report.cost.dollars === 0
      ? html`<div class="card empty"><h2>${terms.noTurns}</h2><p>${texts.figures.firstTurn}</p></div>`
      : html`${headlines(view, report)}${charts(view, report)}${breakdowns(view, report, nameOf)}`;
  const content = html`${periodHeading(view, texts.overview, report.days)}
    ${now}
    ${live("figures", link("./", view.query), REFRESH_MS, figures)}`;
  return page(view, texts.overview, "./", content);
}

/** The list of the turns that a figure counts, so over the same days. */
function turnsIn({ timeZone, now }: View, { from }: Report, filter: Query): string {
  return link("turns", { ...filter, from: localDay(from, timeZone), to: localDay(now, timeZone) });
}

function headlines(view: View, report: Report): Html {
  const { terms } = view;
  const { figures } = view.texts;
  const { cost, latencyMs } = report;
  const budget = cost.dailyBudgets.total;
  const today =
    budget === null
      ? figures.noBudget
      : html`${figures.ofBudget(dollars(budget))}${budgetBar(cost.today, budget)}`;
  const linked = (text: string, filter: Query): Html =>
    html`<a href="${turnsIn(view, report, filter)}">${text}</a>`;
  const failedTools = linked(figures.failedTools(formatCount(report.failedToolCalls)), {
    state: TOOL_FAILED,
  });
  return html`<dl class="headlines">
    ${figure(terms.turns, linked(formatCount(report.turns), {}), figures.answeredOf(percent(report.answeredShare)))}
    ${figure(figures.errors, linked(formatCount(report.errors), { state: "error" }), failedTools)}
    ${figure(`${terms.latency} p50`, duration(latencyMs.p50), `p99 ${duration(latencyMs.p99)}`)}
    ${figure(terms.stepsPerTurn, decimal(report.stepsPerTurn), figures.toolCalls(formatCount(report.toolCalls)))}
    ${figure(terms.cacheShare, percent(report.cacheShare), figures.ofInput)}
    ${figure(terms.cost, dollars(cost.dollars), figures.daily(dollars(cost.perDay)))}
    ${figure(terms.spentToday, dollars(cost.today), today)}
  </dl>`;
}

function breakdowns(view: View, report: Report, nameOf: NameOf): Html {
  const { terms, texts } = view;
  const listOf = (filter: Query): string => turnsIn(view, report, filter);
  const tools = report.tools.map(({ name, calls, failures, successRate, latencyMs }) => {
    const tool = TOOL_NAME.test(name) ? name : INVALID_TOOL;
    return [
      html`<a href="${listOf({ tool })}">${tool === name ? html`<code>${breakable(name)}</code>` : terms.invalidTool}</a>`,
      formatCount(calls),
      failures > 0
        ? html`<a class="low" href="${listOf({ tool, state: TOOL_FAILED })}">${formatCount(failures)}</a>`
        : 0,
      html`<span class="${successRate < 0.9 ? "low" : ""}">${percent(successRate)}</span>`,
      duration(latencyMs.p50),
      duration(latencyMs.p99),
    ];
  });
  const errors = report.errorsByKind.map(({ kind, turns }) => [
    html`<a href="${listOf({ state: kind })}">${stateName(terms, kind)}</a>`,
    counted(turns, report.errors, "bad"),
  ]);

  return html`<div class="grid">
    ${costCards(view, report.cost, nameOf, listOf)}
    ${card(terms.stepsPerTurn, table([texts.list.steps, terms.turns], stepRows(report), texts.figures.noSteps))}
    ${card(terms.tools, table([texts.list.tool, terms.calls, terms.failures, terms.successRate, "p50", "p99"], tools, texts.figures.noTools))}
    ${card(terms.errorsByKind, table([texts.list.state, terms.turns], errors, texts.figures.noErrors))}
  </div>`;
}

function stepRows({ turnsBySteps }: Report): Cell[][] {
  const rows = new Map<string, number>();
  for (const { steps, turns } of turnsBySteps) {
    const label = steps < LAST_STEP_ROW ? String(steps) : `${LAST_STEP_ROW}+`;
    rows.set(label, (rows.get(label) ?? 0) + turns);
  }
  return [...rows].map(([label, turns]) => [label, counted(turns, sum([...rows.values()]), "accent")]);
}

/** A narrow screen may then wrap a tool's name after an underscore. */
function breakable(name: string): Html {
  return html`${name.split(/(?<=_)/).map((part) => html`${part}<wbr>`)}`;
}

function counted(count: number, total: number, tone: string): Html {
  return html`${formatCount(count)}${bar(0, count / total, tone)}`;
}
