import { html } from "hono/html";
import type { ActRow } from "../../store/schema.js";
import type { NameOf, Subject } from "../../store/stats/names.js";
import type { ListedBlock } from "../../store/tables/blocks.js";
import { link } from "../address.js";
import { MODERATION } from "../moderation-texts.js";
import type { ListPage } from "../paging.js";
import type { View } from "../view.js";
import { page, refreshing } from "./layout.js";
import { type Cell, card, type Html, minuteOf, nameLink, numberedPager, placeLinks, table } from "./parts.js";

export function moderationPage(
  view: View,
  blocks: ListPage<ListedBlock>,
  acts: ListPage<ActRow>,
  nameOf: NameOf,
): Html {
  const texts = MODERATION[view.locale];
  const { list } = view.texts;
  const named = (subject: Subject, id: string | null, nameInAct?: string | null): Cell =>
    id === null ? "" : nameLink(link("turns", { [subject]: id }), id, nameInAct ?? nameOf(subject, id));
  const where = ({ kind, conversation, server }: ActRow): Cell => {
    if (server === null) return texts.direct;
    // Letting a server in or denying it names that server, which is not where the act was done.
    return kind.endsWith("_server") ? named("server", server) : placeLinks(nameOf, conversation, server);
  };
  const until = (end: number | null): Cell => (end === null ? texts.forGood : minuteOf(view, end));
  const why = (reason: string | null): Cell => (reason ? html`<bdi class="prose">${reason}</bdi>` : "");

  const blockTable = table(
    [list.member, list.server, texts.since, texts.until, texts.by, texts.reason],
    blocks.rows.map((block) => [
      named("member", block.member, block.name),
      named("server", block.server),
      minuteOf(view, block.created_at),
      until(block.ends_at),
      named("member", block.actorKey, block.actor),
      why(block.reason),
    ]),
    texts.noBlocks,
    "records",
  );
  const kinds = new Map(Object.entries(texts.kinds));
  const actTable = table(
    [texts.act, list.member, texts.where, list.time, texts.until, texts.by, texts.reason],
    acts.rows.map((act) => [
      kinds.get(act.kind) ?? act.kind,
      named("member", act.member, act.member_name),
      where(act),
      minuteOf(view, act.created_at),
      act.kind === "block" ? until(act.ends_at) : "",
      named("member", act.actor, act.actor_name),
      why(act.reason),
    ]),
    texts.noActs,
    "records",
  );
  const content = html`<h1>${texts.title}</h1>
    ${card(texts.blocks, blockTable, texts.blocksNote)}${numberedPager(view, "blocks", blocks)}
    ${card(texts.acts, actTable)}${numberedPager(view, "acts", acts)}`;
  return page(view, texts.title, "moderation", refreshing(view, content));
}
