import { LOCALES } from "../../base/locale/catalogue.js";
import { conversationKey } from "../../base/place.js";
import { code } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import { type Post, Posts } from "./posts-table.js";
import { DESK } from "./texts.js";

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
    if (!(await store.of(Posts).withCopy(conversationKey(place), id))) ids.push(id);
  }
  return ids;
}

function isHeadingOf({ kind, question }: Post, line: string): boolean {
  const [, mark, name = ""] = /(🙋|🌐) \*\*(.*)\*\*/.exec(line) ?? [];
  if (kind === "call") return mark === "🙋" && line.includes(code(question, 20));
  return LOCALES.some((locale) => line === DESK[locale].translated(name));
}
