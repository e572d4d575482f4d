import { html } from "hono/html";
import type { FailedCall } from "../../budget/gateway.js";
import { link } from "../address.js";
import { stateName } from "../stats-texts.js";
import type { View } from "../view.js";
import { badge, card, type Html, timeOf } from "./parts.js";

/**
 * What providers said when this process's calls failed, whether or not a retry then helped. `stored` is the
 * reason that ended a turn, which outlasts the process.
 */
export function failuresCard(view: View, failures: readonly FailedCall[], stored?: string): Html | false {
  const entries = failures.map(
    ({ at, turnId, model, kind, reason }) =>
      html`<p><a href="${link("turn", { id: turnId })}">${timeOf(view, at)}</a> ${badge(stateName(view.terms, kind), "bad")}
        <span class="muted">${model}</span><br><bdi>${reason}</bdi></p>`,
  );
  if (stored && !failures.some(({ reason }) => reason === stored))
    entries.push(html`<p><bdi>${stored}</bdi></p>`);
  return entries.length > 0 && card(view.texts.now.failedCalls, html`${entries}`);
}
