import { conversationKey, type Place } from "../../base/place.js";
import type { Tables } from "../../store/store.js";
import { PoliciesTable } from "../../store/tables/policies.js";
import type { Bot } from "../bot.js";

export type MoveData = (from: Place, to: Place, tables: Tables) => Promise<void>;

/** Makes everything that is kept of a group follow it to its new id, wholly or not at all. */
export async function move(bot: Bot, moveData: MoveData, from: Place, to: Place): Promise<void> {
  await bot.store.transaction(async (tables) => {
    await tables.moveGroup(from, to);
    await tables.blocks.move(conversationKey(from), conversationKey(to));
    await tables.standings.move(conversationKey(from), conversationKey(to));
    await tables.of(PoliciesTable).move(conversationKey(from), conversationKey(to));
    await moveData(from, to, tables);
  });
  bot.recent.move(from.channel, to.channel);
  const { blocklist, standings, policies } = bot.access;
  await Promise.all([blocklist.reload(), standings.reload(), policies.reload(), bot.hooks.moved()]);
  bot.log.warn(
    { from: from.channel, to: to.channel },
    "a group has a new id: change any access list that names the old one",
  );
}
