import { formatCount } from "../base/text/figures.js";
import { isWorthShowing } from "./format.js";
import type { Report, Spent } from "./report.js";
import type { STATS } from "./stats-texts.js";

export type Breakdown = "models" | "members" | "channels" | "servers";

/** The rows that follow the top spenders, so that their table adds up to the period's cost. */
export function remainders(
  cost: Report["cost"],
  by: Breakdown,
  terms: (typeof STATS)["en"],
): [label: string, spent: Spent][] {
  const { count, top, others, unassigned } = cost[by];
  const rows: [string, Spent][] = [];
  if (count > top.length) rows.push([terms.others(formatCount(count - top.length)), others]);
  if (isWorthShowing(unassigned.dollars)) rows.push([terms.unassigned[by], unassigned]);
  return rows;
}
