import { html } from "hono/html";
import { formatCount } from "../../base/text/figures.js";
import { SECOND } from "../../base/time/clock.js";
import { taskStateOf } from "../../features/tasks/state.js";
import { type NameOf, SUBJECTS } from "../../store/stats/names.js";
import { TOOL_FAILED } from "../../store/stats/slices.js";
import type { TurnView } from "../../store/stats/turn-view.js";
import type { ListTotal } from "../../store/stats/turns.js";
import { filtersOf, link, turnsLink } from "../address.js";
import { dollars, duration } from "../format.js";
import { kindName } from "../stats-texts.js";
import type { View } from "../view.js";
import { choiceField, dateField, filterForm, textField } from "./filters.js";
import { page, refreshing } from "./layout.js";
import { badge, type Html, live, pager, timeOf } from "./parts.js";
import { elapsedMs, excerptOf, outcomeOf, placeOf, subjectLink } from "./turn-parts.js";

const TOTAL_REFRESH_MS = 5 * SECOND;

interface TurnList {
  turns: TurnView[];
  hasNewer: boolean;
  hasOlder: boolean;
  /** Those in use, which may include some that the dashboard has no word for. */
  kinds: string[];
}

export function turnListPage(
  view: View,
  { turns, hasNewer, hasOlder, kinds }: TurnList,
  nameOf: NameOf,
): Html {
  const { texts, query } = view;
  const beyond = (side: "before" | "after", turn: TurnView | undefined): string =>
    turnsLink(view, turn && { at: String(turn.createdAt), [side]: turn.id });
  const empty =
    Object.keys(query).length > 0
      ? html`<h2>${texts.list.noMatch}</h2><a href="turns">${texts.list.clear}</a>`
      : html`<h2>${texts.list.none}</h2><p>${texts.figures.firstTurn}</p>`;
  const list = html`<div class="card ${turns[0] ? "" : "empty"}">${turns[0] ? turnTable(view, turns) : empty}</div>
    ${pager(texts.list.pages, {
      first: hasNewer && turnsLink(view),
      previous: hasNewer && beyond("before", turns[0]),
      next: hasOlder && beyond("after", turns.at(-1)),
    })}`;
  const isFiltered = Object.keys(filtersOf(view)).length > 0;
  const content = html`<div class="heading"><h1>${texts.list.title}</h1>${isFiltered && totalPart(view)}</div>
    ${filters(view, kinds, nameOf)}
    ${refreshing(view, list, SECOND)}`;
  return page(view, texts.list.title, "turns", content);
}

/** It takes a pass over all turns, so the browser fetches it apart from the list, which need not wait. */
export function totalPart(view: View, total?: ListTotal): Html {
  const say = view.texts.list[total?.isCut ? "totalCut" : "total"];
  const content = total ? html`<p>${say(formatCount(total.turns), dollars(total.dollars))}</p>` : "";
  return live("total", link("total", filtersOf(view)), TOTAL_REFRESH_MS, content);
}

function filters(view: View, kinds: string[], nameOf: NameOf): Html {
  const { texts, terms, query } = view;
  const { list } = texts;
  const groups = { open: list.open, error: list.error, [TOOL_FAILED]: terms.toolFailed };
  const allKinds = [...Object.keys(terms.kinds), ...kinds];
  const subjects = SUBJECTS.map((subject) => {
    const name = nameOf(subject, query[subject] ?? "");
    return textField(
      view,
      subject,
      html`${list[subject]}${name && html` · <bdi>${name}</bdi>`}`,
      list.nameHint,
    );
  });
  return filterForm(view, [
    textField(view, "text", list.search, list.searchHint),
    choiceField(view, "state", list.state, Object.entries({ ...groups, ...terms.states })),
    choiceField(
      view,
      "kind",
      list.kind,
      allKinds.map((kind) => [kind, kindName(terms, kind)]),
    ),
    textField(view, "tool", list.tool, "get_weather"),
    ...subjects,
    dateField(view, "from", list.from),
    dateField(view, "to", list.to),
  ]);
}

export function turnTable(view: View, turns: TurnView[]): Html {
  const { list } = view.texts;
  const headings = [
    list.request,
    list.member,
    list.conversation,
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
  const plan = (turn.content && taskStateOf(turn.content)?.plan) ?? [];
  const progress =
    plan.length > 0 ? ` ${plan.filter(({ status }) => status === "done").length}/${plan.length}` : "";
  return html`<tr data-key="${turn.id}">
    <td>${turn.kind !== "chat" && badge(kindName(view.terms, turn.kind) + progress, "")}
      <a class="${turn.content ? "" : "muted"}" href="${link("turn", { id: turn.id })}"><bdi>${excerptOf(view, turn)}</bdi></a></td>
    <td>${subjectLink(view, turn, "member")}</td>
    <td class="muted">${placeOf(view, turn)}</td>
    <td class="outcome">${outcomeOf(view, turn)}</td>
    <td class="muted">${timeOf(view, turn.createdAt).slice(5)}</td>
    <td data-label="${list.steps}">${turn.steps}</td>
    <td>${duration(elapsedMs(view, turn))}</td>
    <td>${dollars(turn.cost)}</td>
  </tr>`;
}
