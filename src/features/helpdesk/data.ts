import { conversationKey, messageKey, serverKey } from "../../base/place.js";
import { DAY } from "../../base/time/clock.js";
import type { FeatureData } from "../../conversation/feature.js";
import type { Tables } from "../../store/store.js";
import type { Erasure } from "../../turn/erasure.js";
import { DesksTable } from "./desks-table.js";
import { HelpDeskExport } from "./export.js";
import { Posts } from "./posts-table.js";
import { Questions } from "./questions-table.js";
import { TaughtTable } from "./taught-table.js";

/** How long a post can still be sent, or deleted with its original. */
const POSTS_KEPT_MS = 30 * DAY;

/** Narrows down which questions may have lost their turns to an erasure. */
function rangeOf(erasure: Erasure): Parameters<Questions["eraseWithTurns"]>[0] {
  if (erasure.kind === "member") return { member: erasure.member };
  if (erasure.kind === "conversation") return { conversation: erasure.conversation };
  if (!("place" in erasure)) return {};
  const { place } = erasure;
  // A deleted channel takes its threads along, and some platforms name only the group of a deleted message.
  const isWider = erasure.kind === "place" || place.channel === place.server;
  return isWider ? { server: serverKey(place) ?? "" } : { conversation: conversationKey(place) };
}

/** Erases all but the questions, which go with their turns. Says whether text was deleted. */
async function eraseTheRest(erasure: Erasure, tables: Tables): Promise<boolean> {
  const [desks, posts] = [tables.of(DesksTable), tables.of(Posts)];
  switch (erasure.kind) {
    case "member":
      // A post's title is often its whole question.
      for (const post of await desks.postsOf(erasure.member)) await tables.placeNames.delete(post);
      await desks.deleteAskers("member", erasure.member);
      await tables.of(Questions).deleteVotesOf(erasure.member);
      await tables.of(TaughtTable).forgetTeacher(erasure.member);
      return posts.cancel({ member: erasure.member });
    case "conversation":
      return posts.cancel({ conversation: erasure.conversation, member: erasure.speaker });
    case "messages":
      return posts.withdraw(erasure.ids.map((id) => messageKey(erasure.place, id)));
    case "place": {
      const { place } = erasure;
      await desks.delete(place);
      await desks.deleteAskers("conversation", conversationKey(place));
      const hadTaught = await tables
        .of(TaughtTable)
        .delete({ server: serverKey(place) ?? "", channel: place.channel });
      return (await posts.cancel({ conversation: conversationKey(place) })) || hadTaught;
    }
    case "expired":
      await posts.deleteBefore(erasure.before);
      await desks.deleteAskersBefore(erasure.before);
      await tables.of(Questions).deleteBefore(erasure.before);
      return false;
    default:
      return false;
  }
}

export const helpDeskData: FeatureData = {
  async erase(erasure, tables): Promise<boolean> {
    const hasFound = await eraseTheRest(erasure, tables);
    const erased = await tables.of(Questions).eraseWithTurns(rangeOf(erasure));
    for (const question of erased) await tables.of(Posts).cancel({ question });
    return hasFound || erased.length > 0;
  },

  export: (member, tables) => tables.of(HelpDeskExport).of(member),

  async move(from, to, tables): Promise<void> {
    const desks = tables.of(DesksTable);
    const desk = (await desks.onPlatform(from.platform)).find(({ place }) => place.channel === from.channel);
    await desks.delete(from);
    if (desk) await desks.put({ ...desk, place: to });
    for (const table of [tables.of(Questions), tables.of(Posts), tables.of(TaughtTable)])
      await table.move(from, to);
  },

  tidy: ({ store, now }) => store.of(Posts).deleteBefore(now() - POSTS_KEPT_MS),
};
