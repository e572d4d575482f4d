import { html } from "hono/html";
import { formatCount } from "../../base/text/figures.js";
import type { Rated } from "../../features/helpdesk/questions-table.js";
import { type Group, MAX_GROUPED, type Report } from "../../features/helpdesk/report.js";
import type { NameOf } from "../../store/stats/names.js";
import { link, QUESTION_STATES, type Query } from "../address.js";
import { percent } from "../format.js";
import type { ListPage } from "../paging.js";
import { QUESTIONS } from "../question-texts.js";
import type { Listing } from "../questions.js";
import { ratio } from "../totals.js";
import type { View } from "../view.js";
import { choiceField, filterForm } from "./filters.js";
import { page, periodHeading, refreshing } from "./layout.js";
import { badge, figure, type Html, minuteOf, nameLink, numberedPager, placeLinks } from "./parts.js";
import { excerpt, storedText } from "./turn-parts.js";

const TONES = { open: "pending", unanswered: "", badlyRated: "bad" };

export function questionsPage(view: View, listing: Listing, nameOf: NameOf): Html {
  const texts = QUESTIONS[view.locale];
  const { days, servers, report, list } = listing;
  if ("questions" in list)
    return page(view, texts.group, "questions", refreshing(view, questionList(view, list.questions, nameOf)));

  const body =
    report.total === 0
      ? html`<div class="card empty"><h2>${texts.none}</h2><p>${texts.howToSetUp}</p></div>`
      : html`${headlines(view, report)}
        ${report.isCut && html`<p class="notice pending">${texts.cut(formatCount(MAX_GROUPED))}</p>`}
        ${groupList(view, list.groups, nameOf)}`;
  const content = html`${periodHeading(view, texts.title, days, filtersOf(view))}
    ${servers.length > 0 && filters(view, listing, nameOf)}${refreshing(view, body)}`;
  return page(view, texts.title, "questions", content);
}

function filtersOf({ query: { page: _page, group: _group, ...filters } }: View): Query {
  return filters;
}

function listLink(view: View, more: Query = {}): string {
  return link("questions", { ...filtersOf(view), ...more });
}

function filters(view: View, { days, servers }: Listing, nameOf: NameOf): Html {
  const texts = QUESTIONS[view.locale];
  const named = servers.map((id) => [id, nameOf("server", id) || id] as const);
  const states = QUESTION_STATES.map((state) => [state, texts.states[state]] as const);
  return filterForm(view, [
    choiceField(view, "server", view.texts.list.server, named),
    choiceField(view, "state", texts.state, states),
    html`<input type="hidden" name="days" value="${days}">`,
  ]);
}

function headlines(view: View, report: Report): Html {
  const texts = QUESTIONS[view.locale];
  const { settled, total } = report;
  const counts = QUESTION_STATES.map((state) =>
    figure(
      texts.states[state],
      html`<a href="${listLink(view, { state })}">${formatCount(report[state])}</a>`,
      texts.meanings[state],
    ),
  );
  return html`<dl class="headlines">
    ${figure(texts.settled, percent(ratio(settled, total)), texts.settledOf(formatCount(settled), formatCount(total)))}
    ${counts}
  </dl>`;
}

function groupList(view: View, groups: ListPage<Group>, nameOf: NameOf): Html {
  const texts = QUESTIONS[view.locale];
  if (groups.rows.length === 0)
    return html`<p class="card empty">${view.query.state ? texts.noMatch : texts.nothingToDo}</p>`;
  const rows = groups.rows.map((group) => {
    const { id, turn, text, summary } = group.first;
    const states = QUESTION_STATES.filter((state) => group[state] > 0).map((state) =>
      badge(`${texts.states[state]} ${formatCount(group[state])}`, TONES[state]),
    );
    return html`<li data-key="${id}"><strong>${formatCount(group.count)}×</strong><div>
      <a class="asked" href="${link("turn", { id: turn })}"><bdi>${excerpt(summary ?? text) || "…"}</bdi></a>
      <p class="facts muted">${states}${whereAndWhen(view, group.first, nameOf)}
        <a href="${listLink(view, { group: id })}">${texts.showGroup}</a></p>
    </div></li>`;
  });
  return html`<ol class="card questions">${rows}</ol>${numberedPager(view, "page", groups)}`;
}

function questionList(view: View, questions: ListPage<Rated>, nameOf: NameOf): Html {
  const texts = QUESTIONS[view.locale];
  const rows = questions.rows.map((question) => {
    const { id, turn, text, summary, member, asker, status, up, down } = question;
    const forStaff =
      summary !== undefined &&
      summary !== text &&
      html`<blockquote><h3>${texts.forStaff}</h3>${storedText(view, summary, "prose")}</blockquote>`;
    return html`<li data-key="${id}"><div>
      ${storedText(view, text, "prose")}${forStaff}
      <p class="facts muted">${status === "open" && badge(texts.states.open, TONES.open)}
        ${up + down > 0 && html`<span>${texts.votes(up, down)}</span>`}
        ${nameLink(link("turns", { member }), member, asker.name)}${whereAndWhen(view, question, nameOf)}
        <a href="${link("turn", { id: turn })}">${texts.showTurn}</a></p>
    </div></li>`;
  });
  return html`<div class="heading"><h1>${texts.group}</h1><a href="${listLink(view)}">← ${texts.back}</a></div>
    ${rows.length > 0 ? html`<ol class="card questions">${rows}</ol>` : html`<p class="card empty">${texts.gone}</p>`}
    ${numberedPager(view, "page", questions)}`;
}

function whereAndWhen(view: View, { conversation, server, created_at }: Rated, nameOf: NameOf): Html {
  return html`<span>${placeLinks(nameOf, conversation, server)}</span>
    ${minuteOf(view, created_at)}`;
}
