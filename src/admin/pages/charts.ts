import { html } from "hono/html";
import { formatCount } from "../../base/text/figures.js";
import { decimal, dollars, duration, isWorthShowing, percent } from "../format.js";
import type { Point, Report } from "../report.js";
import type { View } from "../view.js";
import { card, type Html, table, timeOf } from "./parts.js";

/** assets/charts.js draws these. */
interface Series {
  label: string;
  shape: "bars" | "line" | "limit";
  tone: "accent" | "bad" | "good" | "warm";
  pick(point: Point): number | null;
}

/** A budget further above the highest day than this would flatten the bars, so it is only named. */
const MAX_BUDGET_HEADROOM = 2;

export function charts(view: View, report: Report): Html {
  const { terms, texts } = view;
  const hourly = report.days === 1;
  const labelOf = ({ at }: Point): string =>
    hourly ? timeOf(view, at).slice(11, 16) : timeOf(view, at).slice(5, 10);
  const labels = report.series.map(labelOf);
  const chart = (
    title: string,
    unit: "count" | "ms" | "dollars" | "share",
    all: Series[],
    note = "",
  ): Html => {
    const series = all.map(({ pick, ...look }) => ({ ...look, values: report.series.map(pick) }));
    const data = JSON.stringify({ unit, labels, series });
    return card(
      title,
      html`<div class="chart" role="img" aria-label="${title}" data-chart="${data}"></div>`,
      note,
    );
  };

  const budget = report.cost.dailyBudgets.total;
  const highest = Math.max(...report.series.map((point) => point.dollars));
  const isNear = budget !== null && !hourly && budget <= MAX_BUDGET_HEADROOM * highest;
  const costs: Series[] = [
    { label: terms.cost, shape: "bars", tone: "good", pick: (point) => point.dollars },
  ];
  if (isNear) costs.push({ label: texts.figures.budget, shape: "limit", tone: "bad", pick: () => budget });
  return html`<div class="grid">
    ${chart(terms.turns, "count", [
      { label: terms.turns, shape: "bars", tone: "accent", pick: (point) => point.turns },
      { label: texts.figures.errors, shape: "bars", tone: "bad", pick: (point) => point.errors },
    ])}
    ${chart(terms.latency, "ms", [
      { label: "p50", shape: "line", tone: "accent", pick: (point) => point.latencyMs.p50 },
      { label: "p99", shape: "line", tone: "warm", pick: (point) => point.latencyMs.p99 },
    ])}
    ${chart(terms.cost, "dollars", costs, costNote(view, report))}
    ${chart(terms.cacheShare, "share", [
      { label: terms.cacheShare, shape: "line", tone: "accent", pick: (point) => point.cacheShare },
    ])}
  </div>
  <details class="card"><summary>${texts.figures.asTable}</summary>${table(
    [
      texts.list.time,
      terms.turns,
      texts.figures.errors,
      terms.stepsPerTurn,
      "p50",
      "p99",
      terms.cost,
      terms.cacheShare,
    ],
    report.series.map((point) => [
      labelOf(point),
      formatCount(point.turns),
      formatCount(point.errors),
      decimal(point.stepsPerTurn),
      duration(point.latencyMs.p50),
      duration(point.latencyMs.p99),
      dollars(point.dollars),
      percent(point.cacheShare),
    ]),
  )}</details>`;
}

function costNote({ texts: { figures } }: View, { cost: { carriedIn, dailyBudgets } }: Report): string {
  if (carriedIn !== null) return isWorthShowing(carriedIn) ? figures.carriedIn(dollars(carriedIn)) : "";
  return dailyBudgets.total === null ? "" : `${figures.budget} ${dollars(dailyBudgets.total)}`;
}
