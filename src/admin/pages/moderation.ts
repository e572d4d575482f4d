import { html } from "hono/html";
import type { ActRow } from "../../store/schema.js";
import type { BlockView } from "../../store/stats/moderation.js";
import type { Subject } from "../../store/stats/names.js";
import { link } from "../address.js";
import { MODERATION } from "../moderation-texts.js";
import type { View } from "../view.js";
import { page } from "./layout.js";
import {
  type Cell,
  card,
  type Html,
  type ListPage,
  type NameOf,
  nameLink,
  numberedPager,
  placeLinks,
  table,
  timeOf,
} from "./parts.js";

export function moderationPage(
  view: View,
  blocks: ListPage<BlockView>,
  acts: ListPage<ActRow>,
  nameOf: NameOf,
): Html {
  const texts = MODERATION[view.locale];
  const { list } = view.texts;
  const named = (subject: Subject, id: string | null): Cell =>
    id === null ? "–" : nameLink(link("turns", { [subject]: id }), id, nameOf(subject, id));
  // Letting a server in or denying it names that server, which is not where the act was done.
  const where = ({ kind, conversation, server }: ActRow): Html =>
    conversation === null || server === null || kind.endsWith("_server")
      ? html`${named("conversation", conversation)} · ${named("server", server)}`
      : placeLinks(nameOf, conversation, server);
  const until = (end: number | null): string => (end === null ? texts.forGood : timeOf(view, end));
  const why = (reason: string | null): Html => html`<bdi class="reason">${reason ?? "–"}</bdi>`;

  const blockTable = table(
    [list.member, list.server, texts.since, texts.until, texts.by, texts.reason],
    blocks.rows.map((block) => [
      named("member", block.member),
      named("server", block.server),
      timeOf(view, block.created_at),
      until(block.ends_at),
      named("member", block.actor),
      why(block.reason),
    ]),
    texts.noBlocks,
  );
  const kinds = new Map(Object.entries(texts.kinds));
  const actTable = table(
    [texts.act, list.member, texts.where, list.time, texts.until, texts.by, texts.reason],
    acts.rows.map((act) => [
      kinds.get(act.kind) ?? act.kind,
      named("member", act.member),
      where(act),
      timeOf(view, act.created_at),
      act.kind === "block" ? until(act.ends_at) : "–",
      named("member", act.actor),
      why(act.reason),
    ]),
    texts.noActs,
  );
  const content = html`<h1>${texts.title}</h1>
    ${card(texts.blocks, blockTable, texts.blocksNote)}${numberedPager(view, "blocks", blocks)}
    ${card(texts.acts, actTable)}${numberedPager(view, "acts", acts)}`;
  return page(view, texts.title, "moderation", content);
}
