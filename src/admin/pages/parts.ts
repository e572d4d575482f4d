import { html } from "hono/html";
import { localTime } from "../../base/time/wall-clock.js";
import { type NameOf, needsServer } from "../../store/stats/names.js";
import { link } from "../address.js";
import type { ListPage } from "../paging.js";
import type { View } from "../view.js";

// `html` escapes every value that is not itself made by `html`, which is what keeps stored text text.
export type Html = ReturnType<typeof html>;
export type Cell = Html | string | number;

/** With more, a phone shows each row as a block of labelled figures. */
const MAX_PHONE_COLUMNS = 3;

/** The browser fetches `source` again every `ms`, and updates the element with this id from it. An empty one is fetched at once. */
export function live(id: string, source: string, ms: number, content: Html | ""): Html {
  return html`<div id="${id}" class="stack" data-live="${source}" data-every="${ms}">${content}</div>`;
}

export function card(title: string, content: Cell, note: Cell = ""): Html {
  return html`<section class="card"><header><h2>${title}</h2><span class="muted">${note}</span></header>
    ${content}</section>`;
}

export function figure(label: string, value: Cell, note: Cell = ""): Html {
  return html`<div class="card figure"><dt>${label}</dt><dd class="value">${value}</dd>
    <dd class="muted">${note}</dd></div>`;
}

/** The first column is a name. The others are figures or, in a table of "records", words. */
export function table(headings: string[], rows: Cell[][], whenEmpty = "", style: "records" | "" = ""): Html {
  if (rows.length === 0) return html`<p class="empty">${whenEmpty}</p>`;
  const cellsOf = (row: Cell[]): Html[] =>
    row.map((cell, column) => html`<td data-label="${headings[column]}">${cell}</td>`);
  return html`<div class="scroll"><table class="figures ${style} ${headings.length > MAX_PHONE_COLUMNS ? "wide" : ""}">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${cellsOf(row)}</tr>`)}</tbody>
  </table></div>`;
}

/** A bar over part of a track, both ends from 0 to 1. It is SVG because the policy forbids inline styles. */
export function bar(start: number, end: number, tone: string): Html {
  const width = Math.min(100, Math.max(end > start ? 0.6 : 0, 100 * (end - start)));
  const x = Math.min(100 - width, Math.max(0, 100 * start));
  return html`<svg class="bar ${tone}" aria-hidden="true">
    <rect x="${x.toFixed(2)}%" width="${width.toFixed(2)}%" height="100%" rx="3"></rect></svg>`;
}

export function badge(label: string, tone: string): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

/** A member, conversation or server: by name where one is known, and always with its id at hand. */
export function nameLink(href: string, id: string, name: string | undefined): Html {
  return html`<a href="${href}" title="${name ? `${name} (${id})` : id}"><bdi>${name || id}</bdi></a>`;
}

/** A conversation, and its server unless the conversation's name has that already. */
export function placeLinks(nameOf: NameOf, conversation: string, server: string): Html {
  const names = {
    member: undefined,
    conversation: nameOf("conversation", conversation),
    server: nameOf("server", server),
  };
  const saysServer = !needsServer(names) || names.conversation?.endsWith(` · ${names.server}`);
  return html`${nameLink(link("turns", { conversation }), conversation, names.conversation)}${
    !saysServer && html` · ${nameLink(link("turns", { server }), server, names.server)}`
  }`;
}

type Move = "first" | "previous" | "next";

/** The links under a list. */
export function pager(labels: Record<Move, string>, to: Record<Move, string | false>): Html | false {
  if (!to.previous && !to.next) return false;
  return html`<nav class="heading">
    <span class="actions">${to.first && html`<a href="${to.first}">⇤ ${labels.first}</a>`}
      ${to.previous && html`<a href="${to.previous}" rel="prev">← ${labels.previous}</a>`}</span>
    ${to.next && html`<a href="${to.next}" rel="next">${labels.next} →</a>`}
  </nav>`;
}

/** For a list whose page is given by the parameter `name`. */
export function numberedPager(
  view: View,
  name: string,
  { number, hasMore }: ListPage<unknown>,
): Html | false {
  const to = (target: number): string => link(view.page, { ...view.query, [name]: String(target) });
  return pager(view.texts.pages, {
    first: number > 1 && to(1),
    previous: number > 1 && to(number - 1),
    next: hasMore && to(number + 1),
  });
}

export function timeOf({ timeZone }: View, at: number): string {
  return localTime(at, timeZone).slice(0, 19).replace("T", " ");
}

export function minuteOf(view: View, at: number): Html {
  return html`<time>${timeOf(view, at).slice(0, 16)}</time>`;
}
