import { html } from "hono/html";
import { clip, head, oneLine } from "../../base/text/clip.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { TurnState } from "../../store/stats/slices.js";
import type { TurnView } from "../../store/stats/turns.js";
import { isError } from "../totals.js";
import type { View } from "../view.js";

// `html` escapes every value that is not itself made by `html`, which is what keeps stored text text.
export type Html = ReturnType<typeof html>;
export type Cell = Html | string | number;

const EXCERPT_LENGTH = 140;

/** Relative, so that a reverse proxy can serve the dashboard under any path. */
export function link(page: "" | "./" | "turns" | "turn", query: Record<string, string>): string {
  return `${page}?${new URLSearchParams(query)}`;
}

/** The browser fetches `source` again every `ms`, and updates the element with this id from it. */
export function live(id: string, source: string, ms: number, content: Html): Html {
  return html`<div id="${id}" class="stack" data-live="${source}" data-every="${ms}">${content}</div>`;
}

export function card(title: string, content: Cell, note: Cell = ""): Html {
  return html`<section class="card"><header><h2>${title}</h2><span class="muted">${note}</span></header>
    ${content}</section>`;
}

export function figure(label: string, value: string, note: Cell = ""): Html {
  return html`<div class="card figure"><dt>${label}</dt><dd class="value">${value}</dd>
    <dd class="muted">${note}</dd></div>`;
}

/** The first column is a name, and the others are figures. */
export function table(headings: string[], rows: Cell[][], whenEmpty = ""): Html {
  if (rows.length === 0) return html`<p class="empty">${whenEmpty}</p>`;
  return html`<div class="scroll"><table class="figures">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

/** A bar over part of a track, both ends from 0 to 1. It is SVG because the policy forbids inline styles. */
export function bar(start: number, end: number, tone: string): Html {
  const width = Math.min(100, Math.max(end > start ? 0.6 : 0, 100 * (end - start)));
  const x = Math.min(100 - width, Math.max(0, 100 * start));
  return html`<svg class="bar ${tone}" aria-hidden="true">
    <rect x="${x.toFixed(2)}%" width="${width.toFixed(2)}%" height="100%" rx="3"></rect></svg>`;
}

export function badge({ terms }: View, state: TurnState): Html {
  return html`<span class="badge ${isError(state) ? "bad" : state}">${terms.states[state]}</span>`;
}

export function timeOf({ timeZone }: View, at: number): string {
  return localTime(at, timeZone).slice(0, 19).replace("T", " ");
}

export function elapsedMs({ now }: View, turn: TurnView): number {
  return (turn.finishedAt ?? now) - turn.createdAt;
}

export function excerptOf({ texts }: View, { content }: TurnView): string {
  const said = oneLine(head(content?.request.text ?? "", 10 * EXCERPT_LENGTH));
  const files = content?.request.files.map(({ name }) => name).join(", ");
  return content ? clip(said || files || "…", EXCERPT_LENGTH) : texts.list.noText;
}

export function memberLink({ member, content }: TurnView): Html {
  return html`<a href="${link("turns", { member })}"><bdi>${content?.request.member.name ?? member}</bdi></a>`;
}
