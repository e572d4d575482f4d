import { html } from "hono/html";
import { SECOND } from "../../base/time/clock.js";
import type { TurnView } from "../../store/stats/turns.js";
import { dollars, duration } from "../format.js";
import type { View } from "../view.js";
import { kindName } from "../view.js";
import { page } from "./layout.js";
import { badge, elapsedMs, excerptOf, type Html, link, live, memberLink, timeOf } from "./parts.js";

export const MAX_FILTER_LENGTH = 200;

export function turnListPage(view: View, turns: TurnView[], hasOlder: boolean): Html {
  const { texts, terms, query } = view;
  const { at, after: _after, ...filters } = query;
  const last = turns.at(-1);
  const older = hasOlder && last && link("turns", { ...filters, at: String(last.createdAt), after: last.id });
  const empty =
    Object.keys(query).length > 0
      ? html`<h2>${texts.list.noMatch}</h2><a href="turns">${texts.list.clear}</a>`
      : html`<h2>${texts.list.none}</h2><p>${texts.figures.firstTurn}</p>`;
  const list = html`<div class="card ${last ? "" : "empty"}">${last ? turnTable(view, turns) : empty}</div>
    <nav class="heading">
      <span>${at && html`<a href="${link("turns", filters)}">← ${texts.list.newest}</a>`}</span>
      ${older && html`<a href="${older}">${texts.list.older} →</a>`}
    </nav>`;
  const content = html`<h1>${terms.turns}</h1>${filterForm(view)}${live("turns", link("turns", query), SECOND, list)}`;
  return page(view, terms.turns, "turns", content);
}

function filterForm({ texts: { list, kinds }, terms, query }: View): Html {
  const input = (name: string, label: string, hint = ""): Html =>
    html`<label>${label}<input name="${name}" value="${query[name]}" placeholder="${hint}"
      maxlength="${MAX_FILTER_LENGTH}"></label>`;
  const select = (name: string, label: string, options: Record<string, string>): Html =>
    html`<label>${label}<select name="${name}">${Object.entries({ "": list.any, ...options }).map(
      ([value, text]) =>
        html`<option value="${value}" ${value === query[name] && "selected"}>${text}</option>`,
    )}</select></label>`;
  return html`<form class="card filters" action="turns" role="search">
    ${input("text", list.search, list.searchHint)}
    ${select("state", list.state, { open: list.open, error: list.error, ...terms.states })}
    ${select("kind", list.kind, kinds)}
    ${input("tool", list.tool, "get_weather")}
    ${input("member", list.member, "discord:123…")}
    ${input("conversation", list.conversation, "discord:123…")}
    ${query.server && input("server", list.server)}
    <div class="actions"><button>${list.apply}</button><a href="turns">${list.clear}</a></div>
  </form>`;
}

export function turnTable(view: View, turns: TurnView[]): Html {
  const { list } = view.texts;
  const headings = [
    list.request,
    list.member,
    list.state,
    list.time,
    list.steps,
    list.duration,
    view.terms.cost,
  ];
  return html`<table class="turns">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${turns.map((turn) => turnRow(view, turn))}</tbody>
  </table>`;
}

function turnRow(view: View, turn: TurnView): Html {
  const { list } = view.texts;
  const plan = turn.content?.task?.plan ?? [];
  const progress =
    plan.length > 0 && ` ${plan.filter(({ status }) => status === "done").length}/${plan.length}`;
  return html`<tr data-key="${turn.id}">
    <td>${turn.kind !== "chat" && html`<span class="badge">${kindName(view, turn.kind)}${progress}</span>`}
      <a class="${turn.content ? "" : "muted"}" href="${link("turn", { id: turn.id })}"><bdi>${excerptOf(view, turn)}</bdi></a></td>
    <td>${memberLink(turn)}</td>
    <td>${badge(view, turn.state)}</td>
    <td class="muted">${timeOf(view, turn.createdAt).slice(5)}</td>
    <td data-label="${list.steps}">${turn.steps}</td>
    <td>${duration(elapsedMs(view, turn))}</td>
    <td>${dollars(turn.cost)}</td>
  </tr>`;
}
