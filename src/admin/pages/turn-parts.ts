import { html } from "hono/html";
import { clip, head, oneLine } from "../../base/text/clip.js";
import { formatCount } from "../../base/text/figures.js";
import type { FailedCall } from "../../budget/gateway.js";
import { HELP_KIND } from "../../features/helpdesk/answer.js";
import { taskStateOf } from "../../features/tasks/state.js";
import { needsServer, type Subject } from "../../store/stats/names.js";
import type { TurnView } from "../../store/stats/turn-view.js";
import { link, turnsLink } from "../address.js";
import { stateName } from "../stats-texts.js";
import { isError, TOKEN_KINDS } from "../totals.js";
import type { View } from "../view.js";
import { badge, card, type Html, nameLink, timeOf } from "./parts.js";

const EXCERPT_LENGTH = 140;
const MAX_SHOWN_LENGTH = 20_000;
const VERDICT_TONES = { met: "good", partly_met: "pending", not_met: "bad" };

/** How the turn stands or ended, and whether a tool failed on the way. */
export function outcomeOf(view: View, turn: TurnView): Html {
  const failed = turn.toolCalls.filter(([, succeeded]) => !succeeded).length;
  return html`${stateBadge(view, turn)} ${failed > 0 && badge(view.texts.list.failedTools(failed), "bad")}`;
}

/** That a task was answered says nothing of its goal, and a help desk's answer may be "I don't know". */
function stateBadge({ texts, terms }: View, { state, kind, content }: TurnView): Html {
  const verdict = content && taskStateOf(content)?.verdict;
  if (state === "answered" && verdict) return badge(texts.verdicts[verdict], VERDICT_TONES[verdict]);
  if (state === "answered" && (kind === "task" || kind === HELP_KIND))
    return badge(stateName(terms, state), "");
  return badge(stateName(terms, state), isError(state) ? "bad" : state);
}

export function elapsedMs({ now }: View, turn: TurnView): number {
  return (turn.finishedAt ?? now) - turn.createdAt;
}

export function excerpt(text: string): string {
  return clip(oneLine(head(text, 10 * EXCERPT_LENGTH)), EXCERPT_LENGTH);
}

export function excerptOf({ texts }: View, { content }: TurnView): string {
  const files = content?.request.files.map(({ name }) => name).join(", ");
  return content ? excerpt(content.request.text) || excerpt(files ?? "") || "…" : texts.list.noText;
}

/** Leads to the turns that share this one's member, conversation or server. */
export function subjectLink(view: View, turn: TurnView, subject: Subject): Html | false {
  const id = turn[subject];
  return id !== undefined && nameLink(turnsLink(view, { [subject]: id }), id, turn.names[subject]);
}

export function placeOf(view: View, turn: TurnView): Html {
  const serverLink = needsServer(turn.names) && subjectLink(view, turn, "server");
  return html`${subjectLink(view, turn, "conversation")}${serverLink && html` · ${serverLink}`}`;
}

/** Exactly as it was written: Markdown is not rendered, and addresses are not links. */
export function storedText({ texts }: View, text: string, style: "prose" | "code"): Html {
  const shown = head(text, MAX_SHOWN_LENGTH);
  const left = text.length - shown.length;
  return html`<div class="stored ${style}">${shown}</div>
    ${left > 0 && html`<p class="muted">${texts.turn.cut(formatCount(left))}</p>`}`;
}

export function tokensOf({ texts }: View, tokens: TurnView["tokens"]): string {
  const kinds = TOKEN_KINDS.filter((kind) => tokens[kind] > 0);
  return kinds.map((kind) => `${formatCount(tokens[kind])} ${texts.turn[kind]}`).join(" · ");
}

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
