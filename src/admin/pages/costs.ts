import { html } from "hono/html";
import { formatCount } from "../../base/text/figures.js";
import type { NameOf, Subject } from "../../store/stats/names.js";
import type { Query } from "../address.js";
import { dollars, isWorthShowing } from "../format.js";
import { type Breakdown, remainders } from "../remainders.js";
import type { Report } from "../report.js";
import { kindName } from "../stats-texts.js";
import { ratio } from "../totals.js";
import type { View } from "../view.js";
import { bar, type Cell, card, type Html, nameLink, table } from "./parts.js";

/** Five tables, each of which adds up to the period's cost. `listOf` links to the turns behind a row. */
export function costCards(
  { terms, texts: { list, figures } }: View,
  cost: Report["cost"],
  nameOf: NameOf,
  listOf: (filter: Query) => string,
): Html {
  const muted = (label: string): Html => html`<span class="muted">${label}</span>`;
  const kinds = cost.kinds.map((one): Cell[] => [
    html`<a href="${listOf({ kind: one.kind })}">${kindName(terms, one.kind)}</a>`,
    dollars(one.dollars),
    formatCount(one.turns),
  ]);
  if (isWorthShowing(cost.outsideTurns))
    kinds.push([muted(terms.unassigned.kinds), dollars(cost.outsideTurns), ""]);

  const spenders = (
    by: Breakdown,
    heading: string,
    subject?: Subject,
    budget: number | null = null,
  ): Html => {
    const rows = cost[by].top.map(({ id, ...spent }): Cell[] => [
      subject ? nameLink(listOf({ [subject]: id }), id, nameOf(subject, id)) : id,
      dollars(spent.dollars),
      html`${dollars(spent.today)}${budget !== null && budgetBar(spent.today, budget)}`,
    ]);
    for (const [label, spent] of remainders(cost, by, terms))
      rows.push([
        muted(label),
        dollars(spent.dollars),
        html`${dollars(spent.today)}${budget !== null && bar(0, 0, "blank")}`,
      ]);
    const today = budget === null ? terms.today : `${terms.today} / ${dollars(budget)}`;
    return table([heading, terms.cost, today], rows, figures.noSpending);
  };
  const average = (by: Breakdown): string =>
    cost[by].count > 1 ? figures.average(dollars(cost[by].average), formatCount(cost[by].count)) : "";

  const { member, server } = cost.dailyBudgets;
  return html`${card(terms.byKind, table([list.kind, terms.cost, terms.turns], kinds, figures.noSpending))}
    ${card(terms.byModel, spenders("models", list.model))}
    ${card(terms.byMember, spenders("members", list.member, "member", member), average("members"))}
    ${card(terms.byChannel, spenders("channels", list.channel, "conversation"), average("channels"))}
    ${card(terms.byServer, spenders("servers", list.server, "server", server))}`;
}

export function budgetBar(spent: number, budget: number): Html {
  const share = ratio(spent, budget) ?? 1;
  return bar(0, share, share < 0.8 ? "good" : "bad");
}
