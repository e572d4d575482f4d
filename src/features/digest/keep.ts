// Where a platform has no history to read, a group's messages are kept until its digest is made.
import type { Place } from "../../base/place.js";
import type { Bot } from "../../conversation/bot.js";
import { notErased } from "../../conversation/chat/permitted.js";
import type { Incoming } from "../../platforms/message.js";
import { covers, type Digest } from "./digest.js";
import { wordsOf } from "./message.js";
import { KeptMessages } from "./messages-table.js";
import { Digests } from "./table.js";

function targetsOf(digests: readonly Digest[], place: Place): Place[] {
  return digests.flatMap((digest) => (covers(digest, place) ? digest.place : []));
}

export async function keep(bot: Bot, digests: readonly Digest[], message: Incoming): Promise<void> {
  const { id, place, member, sentAt, backlog, names } = message;
  const targets = targetsOf(digests, place);
  const text = targets.length > 0 && wordsOf(message);
  if (!text) return;
  const heardAt = backlog ? Math.min(sentAt, bot.now()) : bot.now();
  const link = bot.platform.linkToMessage?.(place, id);
  const kept = {
    id,
    author: member.name,
    authorId: member.id,
    roles: member.roles,
    text,
    sentAt,
    heardAt,
    link,
  };
  await bot.store.transaction(async (tables) => {
    if ((await notErased(bot, tables, place, [{ ...kept, files: [] }])).length === 0) return;
    for (const target of targets) {
      const thread =
        place.channel === target.channel ? undefined : { id: place.channel, name: names?.thread };
      if (await tables.of(Digests).at(target))
        await tables.of(KeptMessages).add(target, place, { ...kept, thread });
    }
  });
}

export async function keepEdit(
  { store, access }: Bot,
  digests: readonly Digest[],
  message: Incoming,
): Promise<void> {
  const { id, place, member } = message;
  if (targetsOf(digests, place).length === 0) return;
  const isAllowed = (await access.of(place, member)) === "allowed";
  await store.transaction(async (tables) => {
    if (isAllowed) await tables.of(KeptMessages).edit(place, id, wordsOf(message));
    else await tables.of(KeptMessages).erase({ kind: "messages", place, ids: [id] });
  });
}
