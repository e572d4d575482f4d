import { html } from "hono/html";
import { formatCount } from "../../base/text/figures.js";
import { SECOND } from "../../base/time/clock.js";
import type { FailedCall } from "../../budget/gateway.js";
import type { TurnView } from "../../store/stats/turns.js";
import type { TaskState } from "../../turn/task-state.js";
import type { Turn } from "../../turn/turn.js";
import { dollars, duration } from "../format.js";
import { sum } from "../totals.js";
import type { View } from "../view.js";
import { kindName } from "../view.js";
import { failuresCard } from "./failures.js";
import { page } from "./layout.js";
import { badge, card, elapsedMs, figure, type Html, link, live, memberLink, table, timeOf } from "./parts.js";
import { storedText, tokensOf } from "./stored-text.js";
import { timeline } from "./timeline.js";

const ITEM_TONES = { pending: "", done: "answered", failed: "bad", dropped: "" };

export function turnPage(view: View, turn: TurnView, failures: readonly FailedCall[]): Html {
  const { texts, terms } = view;
  const { conversation } = turn;
  const title = `${kindName(view, turn.kind)} · ${timeOf(view, turn.createdAt)}`;
  // The reason that ended the turn is stored with it, and outlasts a restart.
  const reason = turn.content?.reply?.reason;
  const content = html`<div class="heading">
      <h1>${title} ${badge(view, turn.state)}</h1>
      <p class="muted">${memberLink(turn)} · <a href="${link("turns", { conversation })}">${conversation}</a></p>
    </div>
    <dl class="headlines">
      ${figure(texts.list.duration, duration(elapsedMs(view, turn)))}
      ${figure(texts.list.steps, String(turn.steps), texts.figures.toolCalls(String(turn.toolCalls.length)))}
      ${figure(texts.turn.tokens, formatCount(sum(Object.values(turn.tokens))), tokensOf(view, turn.tokens))}
      ${figure(terms.cost, dollars(turn.cost))}
    </dl>
    ${failuresCard(view, failures) || (reason && card(texts.now.failedCalls, html`<p><bdi>${reason}</bdi></p>`))}
    ${turn.content ? withText(view, turn, turn.content) : withoutText(view, turn)}`;
  // A finished turn changes no more, which an interval of 0 tells the browser.
  const refreshMs = turn.finishedAt === undefined ? SECOND : 0;
  return page(view, title, "turns", live("turn", link("turn", view.query), refreshMs, content));
}

function withText(view: View, turn: TurnView, { request, task, steps, reply }: Turn): Html {
  const { texts } = view;
  const quotes = request.quotes.map(
    ({ author, text }) =>
      html`<blockquote><bdi>${author}</bdi>${storedText(view, text, "prose")}</blockquote>`,
  );
  const files = request.files.map(({ name }) => html`<p><code>${name}</code></p>`);
  const answer = reply && [reply.text, ...reply.notices].filter(Boolean).join("\n\n");
  return html`${card(texts.list.request, html`${quotes}${storedText(view, request.text, "prose")}${files}`)}
    ${task && task.plan.length > 0 && plan(view, task)}
    ${card(texts.turn.timeline, timeline(view, turn, steps))}
    ${answer && card(texts.turn.answer, storedText(view, answer, "prose"))}`;
}

function plan({ texts }: View, { plan: items, verdict }: TaskState): Html {
  const rows = items.map(
    ({ title, status }) =>
      html`<li><span class="badge ${ITEM_TONES[status]}">${texts.items[status]}</span> ${title}</li>`,
  );
  return card(texts.turn.plan, html`<ol class="plan">${rows}</ol>`, verdict && texts.verdicts[verdict]);
}

function withoutText({ texts, terms }: View, { damaged, toolCalls }: TurnView): Html {
  const rows = toolCalls.map(([name, succeeded, ms]) => [
    html`<code>${name}</code> ${!succeeded && html`<span class="badge bad">${texts.turn.failed}</span>`}`,
    duration(ms),
  ]);
  return html`<p class="card empty">${damaged ? texts.turn.damaged : texts.turn.noText}</p>
    ${rows.length > 0 && card(terms.tools, table([texts.list.tool, texts.list.duration], rows))}`;
}
