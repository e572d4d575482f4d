// Joining and leaving a group, of which every channel in it is told. Call these in a transaction.

import { serverKey } from "../../base/place.js";
import { paragraphs } from "../../base/text/markdown.js";
import type { Tables } from "../../store/store.js";
import { MirroredMessages } from "./messages-table.js";
import { describe, notify } from "./notices.js";
import { keyOf, Mirrors, type Side } from "./table.js";

/** Resolves to the channels that the guest is now mirrored with. */
export async function join(tables: Tables, guest: Side, host: Side, now: number): Promise<Side[]> {
  await tables.of(Mirrors).join(guest, host, now);
  const [{ others = [] } = {}] = await tables.of(Mirrors).list(keyOf(guest));
  const all = [...others, guest];
  const spansServers = new Set(all.map(({ place }) => serverKey(place))).size > 1;
  for (const side of all) {
    const rest = describe(without(all, side), side.locale);
    await notify(
      tables,
      side,
      `joined:${keyOf(guest)}:${now}`,
      (texts) => paragraphs(texts.began(rest), spansServers && texts.onAnswers),
      now,
    );
  }
  return others;
}

/**
 * Takes a channel out, and erases the text of what comes from it or goes to it. A group of one ends.
 * False if it was in none.
 */
export async function leave(
  tables: Tables,
  conversation: string,
  why: "ended" | "closed",
  now: number,
): Promise<boolean> {
  const [mirror] = await tables.of(Mirrors).list(conversation);
  if (!mirror) return false;
  const { here, others } = mirror;
  const isOver = others.length === 1;
  const leaving = [here, ...(isOver ? others : [])].map(keyOf);
  await tables.of(Mirrors).delete(leaving);
  await tables.of(MirroredMessages).eraseIn(leaving);

  const occasion = `left:${conversation}:${here.since}`;
  if (why === "ended") await notify(tables, here, occasion, (texts) => texts.ended, now);
  for (const side of others) {
    const [gone, rest] = [describe([here], side.locale), describe(without(others, side), side.locale)];
    await notify(tables, side, occasion, (texts) => (isOver ? texts[why] : texts.left[why](gone, rest)), now);
  }
  return true;
}

function without(sides: readonly Side[], one: Side): Side[] {
  return sides.filter((side) => side !== one);
}
