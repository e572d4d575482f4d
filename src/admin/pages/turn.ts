import { html } from "hono/html";
import { formatCount } from "../../base/text/figures.js";
import { SECOND } from "../../base/time/clock.js";
import type { FailedCall } from "../../budget/gateway.js";
import type { TaskState } from "../../features/tasks/state.js";
import { taskStateOf } from "../../features/tasks/state.js";
import type { TurnView } from "../../store/stats/turn-view.js";
import type { Turn } from "../../turn/turn.js";
import { dollars, duration } from "../format.js";
import { kindName } from "../stats-texts.js";
import { sum } from "../totals.js";
import type { View } from "../view.js";
import { page, refreshing } from "./layout.js";
import { badge, card, figure, type Html, table, timeOf } from "./parts.js";
import { timeline } from "./timeline.js";
import {
  elapsedMs,
  failuresCard,
  outcomeOf,
  placeOf,
  storedText,
  subjectLink,
  tokensOf,
} from "./turn-parts.js";

const ITEM_TONES = { pending: "", done: "answered", failed: "bad", dropped: "" };

export function turnPage(view: View, turn: TurnView, failures: readonly FailedCall[]): Html {
  const { texts, terms } = view;
  const title = `${kindName(terms, turn.kind)} · ${timeOf(view, turn.createdAt)}`;
  const content = html`<div class="heading">
      <h1>${title} ${outcomeOf(view, turn)}</h1>
      <p class="muted">${subjectLink(view, turn, "member")} · ${placeOf(view, turn)}</p>
    </div>
    <dl class="headlines">
      ${figure(texts.list.duration, duration(elapsedMs(view, turn)))}
      ${figure(texts.list.steps, String(turn.steps), texts.figures.toolCalls(String(turn.toolCalls.length)))}
      ${figure(texts.turn.tokens, formatCount(sum(Object.values(turn.tokens))), tokensOf(view, turn.tokens))}
      ${figure(terms.cost, dollars(turn.cost))}
    </dl>
    ${failuresCard(view, failures, turn.reason)}
    ${turn.content ? withText(view, turn, turn.content) : withoutText(view, turn)}`;
  // A finished turn can still be erased, and its reader logged out.
  const refreshMs = turn.finishedAt === undefined ? SECOND : undefined;
  return page(view, title, "turns", refreshing(view, content, refreshMs));
}

function withText(view: View, turn: TurnView, content: Turn): Html {
  const { request, steps, reply } = content;
  const task = taskStateOf(content);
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

function plan({ texts }: View, { plan: items, verdict, reason }: TaskState): Html {
  const rows = items.map(
    ({ title, status }) => html`<li>${badge(texts.items[status], ITEM_TONES[status])} ${title}</li>`,
  );
  const why = verdict !== "met" && reason && html`<p class="step muted"><bdi>${reason}</bdi></p>`;
  return card(texts.turn.plan, html`<ol class="plan">${rows}</ol>${why}`, verdict && texts.verdicts[verdict]);
}

function withoutText({ texts, terms }: View, { damaged, toolCalls }: TurnView): Html {
  const rows = toolCalls.map(([name, succeeded, ms]) => [
    html`<code>${name}</code> ${!succeeded && badge(texts.turn.failed, "bad")}`,
    duration(ms),
  ]);
  return html`<p class="card empty">${damaged ? texts.turn.damaged : texts.turn.noText}</p>
    ${rows.length > 0 && card(terms.tools, table([texts.list.tool, texts.list.duration], rows))}`;
}
