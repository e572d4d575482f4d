// Which of the bot's messages are its calls for staff and its translations of their replies.

import { LOCALES } from "../../base/locale/catalogue.js";
import { conversationKey, type Place } from "../../base/place.js";
import { code } from "../../base/text/markdown.js";
import type { Bot, Referred } from "../../conversation/bot.js";
import { type Post, Posts } from "./posts-table.js";
import { DESK } from "./texts.js";

/** The post that each of these messages is a part of, by the message's id. */
export async function postsAmong(
  { store }: Bot,
  place: Place,
  messages: readonly Referred[],
): Promise<Map<string, Post>> {
  const ids = messages.map(({ id }) => id);
  const posts = await store.of(Posts).among(conversationKey(place), ids, messages.flatMap(questionsNamedBy));
  const byCopy = new Map(posts.flatMap((post) => post.copies.map((id) => [id, post])));
  const calls = new Map(posts.filter(({ kind }) => kind === "call").map((post) => [post.question, post]));
  const found = new Map<string, Post>();
  for (const message of messages) {
    const post =
      byCopy.get(message.id) ??
      questionsNamedBy(message)
        .map((id) => calls.get(id))
        .find(Boolean);
    if (post) found.set(message.id, post);
  }
  return found;
}

/**
 * A crash or a lost response keeps the bot from learning a call's id, but its heading names the question.
 * QQ puts mentions above that, and after a restart may not say who wrote a message.
 */
function questionsNamedBy({ text = "", isOwn, origin, authorId }: Referred): string[] {
  const [, heading = ""] = ((isOwn || origin || authorId === undefined) && /🙋(.*)/.exec(text)) || [];
  return heading.match(/(?<=[(（]`?)\w+(?=`?[)）])/g) ?? [];
}

/**
 * The ids of what a post may have become in a send whose outcome is unknown. Its text has gone with its original,
 * but a channel's posts go out one at a time, so any like it that no row knows of is this one.
 */
export async function unrecordedCopies({ platform, store }: Bot, post: Post): Promise<string[]> {
  const { place, tried_at } = post;
  if (tried_at === null || !platform.sentSince) return [];
  const ids: string[] = [];
  for (const { id, text, isAliased } of await platform.sentSince(place, tried_at)) {
    const [heading = ""] = text.split("\n");
    if (isAliased || !isHeadingOf(post, heading)) continue;
    if ((await store.of(Posts).among(conversationKey(place), [id])).length === 0) ids.push(id);
  }
  return ids;
}

function isHeadingOf({ kind, question }: Post, line: string): boolean {
  const [, mark, name = ""] = /(🙋|🌐) \*\*(.*)\*\*/.exec(line) ?? [];
  if (kind === "call") return mark === "🙋" && line.includes(code(question, 20));
  return LOCALES.some((locale) => line === DESK[locale].translated(name));
}
