import { html } from "hono/html";
import { formatCount } from "../../base/text/figures.js";
import { describeFault } from "../../knowledge/sources/describe.js";
import type { NameOf } from "../../store/stats/names.js";
import { link } from "../address.js";
import type { ServerView, SourceView } from "../community.js";
import { COMMUNITY } from "../community-texts.js";
import type { ListPage } from "../paging.js";
import type { View } from "../view.js";
import { page, refreshing } from "./layout.js";
import { badge, type Cell, card, type Html, minuteOf, nameLink, numberedPager, table } from "./parts.js";

const TONES = { served: "good", waiting: "pending", denied: "bad" };

interface Community {
  servers: ListPage<ServerView>;
  sources: ListPage<SourceView>;
  hasAllowList: boolean;
}

export function communityPage(
  view: View,
  { servers, sources, hasAllowList }: Community,
  nameOf: NameOf,
): Html {
  const texts = COMMUNITY[view.locale];
  const serverTable = table(
    [view.texts.list.server, texts.id, texts.standing, texts.why, texts.since],
    servers.rows.map(({ id, standing, reason, since }) => [
      nameLink(link("turns", { server: id }), id, nameOf("server", id)),
      html`<code>${id}</code>`,
      badge(texts.standings[standing], TONES[standing]),
      reason ? texts.reasons[reason] : "",
      since === undefined ? "" : minuteOf(view, since),
    ]),
    texts.noServers,
    "records",
  );
  const sourceTable = table(
    [texts.source, texts.address, texts.usedIn, texts.addedBy, texts.documents, texts.readAt, texts.state],
    sources.rows.map((source) => sourceRow(view, source, nameOf)),
    texts.noSources,
    "records",
  );
  const content = html`<h1>${texts.title}</h1>
    ${card(texts.sources, sourceTable, texts.sourcesNote)}${numberedPager(view, "sources", sources)}
    ${card(texts.servers, serverTable, hasAllowList ? texts.listsDecide : texts.serversNote)}
    ${numberedPager(view, "servers", servers)}`;
  return page(view, texts.title, "community", refreshing(view, content));
}

function sourceRow(view: View, source: SourceView, nameOf: NameOf): Cell[] {
  const texts = COMMUNITY[view.locale];
  const { name, kind, address, server, only, hasToken, state } = source;
  const places = (only.length === 0 && server ? [server] : only).map(
    (id) =>
      html`<div title="${id}"><bdi>${nameOf("server", id) ?? nameOf("conversation", id) ?? id}</bdi></div>`,
  );
  const skipped =
    state.skippedCount > 0 &&
    html` <span class="muted">${texts.skipped(formatCount(state.skippedCount))}</span>`;
  return [
    html`<bdi title="${name}">${name}</bdi>`,
    html`${badge(texts.kinds[kind], "")}${hasToken && badge(texts.hasToken, "")} <bdi class="prose">${address}</bdi>`,
    places.length > 0 ? html`${places}` : texts.everywhere,
    server ? texts.manager : texts.operator,
    html`${formatCount(state.documents)}${skipped}`,
    state.syncedAt === undefined ? "" : minuteOf(view, state.syncedAt),
    stateOf(view, source),
  ];
}

function stateOf({ locale }: View, { kind, state: { isPending, fault } }: SourceView): Html {
  const { states } = COMMUNITY[locale];
  if (isPending) return badge(states.reading, "pending");
  if (fault)
    return html`${badge(states.failed, "bad")} <bdi class="prose">${describeFault(fault, locale)}</bdi>`;
  return badge(kind === "live" ? states.live : states.read, "good");
}
