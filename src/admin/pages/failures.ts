import { html } from "hono/html";
import type { FailedCall } from "../../budget/gateway.js";
import type { View } from "../view.js";
import { badge, card, type Html, link, timeOf } from "./parts.js";

/** What providers said when this process's calls failed, whether or not a retry then helped. */
export function failuresCard(view: View, failures: readonly FailedCall[]): Html | false {
  const entries = failures.map(
    ({ at, turnId, model, kind, reason }) =>
      html`<p><a href="${link("turn", { id: turnId })}">${timeOf(view, at)}</a> ${badge(view, kind)}
        <span class="muted">${model}</span><br><bdi>${reason}</bdi></p>`,
  );
  return failures.length > 0 && card(view.texts.now.failedCalls, html`${entries}`);
}
