import { html } from "hono/html";
import { TOOL_NAME } from "../../agent/tool.js";
import { formatCount } from "../../base/text/figures.js";
import { SECOND } from "../../base/time/clock.js";
import type { Spenders } from "../../store/stats/stats.js";
import { decimal, dollars, duration, percent } from "../format.js";
import type { Report } from "../report.js";
import { ratio, sum } from "../totals.js";
import type { View } from "../view.js";
import { charts } from "./charts.js";
import { choice, page } from "./layout.js";
import { bar, type Cell, card, figure, type Html, link, live, table } from "./parts.js";

type Names = ReadonlyMap<string, string | undefined>;

const PERIODS = [1, 7, 30, 90];
const REFRESH_MS = 5 * SECOND;
const LAST_STEP_ROW = 6;

export function overviewPage(view: View, report: Report, names: Names, now: Html): Html {
  const { texts, terms } = view;
  const periods = PERIODS.map((days) =>
    choice(terms.period(days), link("./", { days: String(days) }), days === report.days),
  );
  const figures =
    report.turns === 0 && report.cost.dollars === 0
      ? html`<div class="card empty"><h2>${terms.noTurns}</h2><p>${texts.figures.firstTurn}</p></div>`
      : html`${headlines(view, report)}${charts(view, report)}${breakdowns(view, report, names)}`;
  const content = html`<div class="heading">
      <h1>${texts.overview}</h1><nav class="choices" aria-label="${texts.figures.period}">${periods}</nav>
    </div>
    ${now}
    ${live("figures", link("./", view.query), REFRESH_MS, figures)}`;
  return page(view, texts.overview, "overview", content);
}

function headlines({ terms, texts: { figures } }: View, report: Report): Html {
  const { cost, latencyMs } = report;
  const budget = cost.dailyBudgets.total;
  const today =
    budget === null
      ? figures.noBudget
      : html`${figures.ofBudget(dollars(budget))}${budgetBar(cost.today, budget)}`;
  const toolCalls = formatCount(sum(report.tools.map(({ calls }) => calls)));
  return html`<dl class="headlines">
    ${figure(terms.turns, formatCount(report.turns), figures.answeredOf(percent(report.answeredShare)))}
    ${figure(`${terms.latency} p50`, duration(latencyMs.p50), `p99 ${duration(latencyMs.p99)}`)}
    ${figure(terms.stepsPerTurn, decimal(report.stepsPerTurn), figures.toolCalls(toolCalls))}
    ${figure(terms.cacheShare, percent(report.cacheShare), figures.ofInput)}
    ${figure(terms.cost, dollars(cost.dollars), figures.daily(dollars(cost.perDay)))}
    ${figure(terms.spentToday, dollars(cost.today), today)}
  </dl>`;
}

function breakdowns(view: View, report: Report, names: Names): Html {
  const { terms, texts } = view;
  const { cost } = report;
  const tools = report.tools.map(({ name, calls, successRate, latencyMs }) => [
    TOOL_NAME.test(name)
      ? html`<a href="${link("turns", { tool: name })}"><code>${breakable(name)}</code></a>`
      : name,
    formatCount(calls),
    html`<span class="${successRate < 0.9 ? "low" : ""}">${percent(successRate)}</span>`,
    duration(latencyMs.p50),
    duration(latencyMs.p99),
  ]);
  const errors = report.errorsByKind.map(({ kind, turns }) => [
    html`<a href="${link("turns", { state: kind })}">${terms.states[kind]}</a>`,
    counted(turns, report.errors, "bad"),
  ]);
  const spending = (
    scope: "member" | "conversation" | "server",
    title: string,
    spenders: Spenders,
    budget: number | null,
  ): Html => {
    const rows = spenders.top.map(({ id, ...spent }) => [
      html`<a href="${link("turns", { [scope]: id })}" title="${id}"><bdi>${(scope === "member" && names.get(id)) || id}</bdi></a>`,
      dollars(spent.dollars),
      html`${dollars(spent.today)}${budget !== null && budgetBar(spent.today, budget)}`,
    ]);
    const today = budget === null ? terms.today : `${terms.today} / ${dollars(budget)}`;
    const average = texts.figures.average(
      dollars(ratio(cost.dollars, spenders.count)),
      formatCount(spenders.count),
    );
    // Direct messages belong to no server, so the total does not divide among servers.
    const note = scope === "server" || rows.length === 0 ? "" : average;
    return card(title, table([texts.list[scope], terms.cost, today], rows, texts.figures.noSpending), note);
  };

  return html`<div class="grid">
    ${card(terms.tools, table([texts.list.tool, terms.calls, terms.successRate, "p50", "p99"], tools, texts.figures.noTools))}
    ${card(terms.errorsByKind, table([texts.list.state, terms.turns], errors, texts.figures.noErrors))}
    ${spending("member", terms.byMember, cost.members, cost.dailyBudgets.member)}
    ${spending("conversation", terms.byConversation, cost.conversations, null)}
    ${spending("server", terms.byServer, cost.servers, cost.dailyBudgets.server)}
    ${card(terms.stepsPerTurn, table([texts.list.steps, terms.turns], stepRows(report), texts.figures.noSteps))}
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

function budgetBar(spent: number, budget: number): Html {
  const share = ratio(spent, budget) ?? 1;
  return bar(0, share, share < 0.8 ? "good" : "bad");
}
