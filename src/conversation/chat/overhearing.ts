// Follows what a group says, so that a question is understood where it was asked.

import { clip } from "../../base/text/clip.js";
import { withEmbedded } from "../../base/text/embedded.js";
import { lines } from "../../base/text/markdown.js";
import type { Incoming } from "../../platforms/message.js";
import type { Erasure } from "../../turn/erasure.js";
import type { Bot } from "../bot.js";
import { type Heard, KEPT } from "./recent-messages.js";

const MOST_FILES = 10;

/** A message with its forwards and previews, but not what it replies to: those words are someone else's to erase. */
function contentOf({ text, files, quotes }: Incoming): Pick<Heard, "text" | "files"> {
  const passedOn = quotes.filter(({ id }) => id === undefined);
  const written = passedOn.filter(({ isPreview }) => !isPreview);
  const parts = [text, ...written.map((quote) => `> ${quote.author}: ${quote.text}`)];
  const previews = passedOn.flatMap((quote) => (quote.isPreview ? quote.text : []));
  return {
    text: clip(withEmbedded(lines(parts), previews.join("\n")), KEPT.characters),
    files: [...files, ...passedOn.flatMap((quote) => quote.files)].slice(0, MOST_FILES),
  };
}

export function overhear({ platform, recent, config, now }: Bot, message: Incoming): void {
  const { id, place, member, sentAt, addressed, names = {} } = message;
  if (place.server === undefined) return;
  if (config.RECENT_MESSAGES === 0) {
    if (message.names) recent.change(place.channel, { names });
    return;
  }
  const heard = {
    ...contentOf(message),
    id,
    author: member.name,
    authorId: member.id,
    roles: member.roles,
    sentAt,
    heardAt: message.backlog ? Math.min(sentAt, now()) : now(),
    addressed,
  };
  // Where the platform has the history, questions are kept only to mark which remarks lie between them.
  const marksNothing = addressed && recent.get(place.channel)?.messages.every((one) => one.addressed);
  if (platform.recentMessages && marksNothing) recent.change(place.channel, { messages: [] });
  recent.add(place.channel, heard, names);
  if (!message.opensPost) return;
  // Only an erasure's mark hides a starter, so a clock that is fast for a while must not date it ahead.
  const starter = { ...heard, text: message.text, heardAt: Math.min(heard.heardAt, sentAt) };
  recent.change(place.channel, { starter: [starter] });
}

export function overhearEdit({ recent }: Bot, message: Incoming): void {
  const { messages = [], starter } = recent.get(message.place.channel) ?? {};
  const anew = <One extends { id?: string | undefined }>(one: One): One =>
    one.id === message.id ? { ...one, ...contentOf(message) } : one;
  if (messages.some(({ id }) => id === message.id))
    recent.change(message.place.channel, { messages: messages.map(anew), starter: starter?.map(anew) });
}

/** Takes erased words out of memory. A process that was not told goes by the erasure's marks. */
export function dropErased({ platform, recent }: Bot, erasure: Erasure): void {
  const idIn = (key: string): string | undefined =>
    key.startsWith(`${platform.name}:`) ? key.slice(platform.name.length + 1) : undefined;
  if ("place" in erasure && erasure.place.platform !== platform.name) return;
  if (erasure.kind === "messages") {
    recent.remove(erasure.place.channel, ({ id }) => erasure.ids.includes(id));
    recent.removeStarters(erasure.ids);
  } else if (erasure.kind === "place") recent.remove(erasure.place.channel, () => true);
  else if (erasure.kind === "member") recent.removeAuthor(idIn(erasure.member));
  else if (erasure.kind === "conversation") {
    const { conversation, speaker } = erasure;
    recent.remove(idIn(conversation) ?? "", ({ authorId }) => !speaker || authorId === idIn(speaker));
  }
}
