// Whom a typed command is about. A bot cannot turn a username into an id.
import type { Message, User } from "grammy/types";
import type { Member } from "../../base/place.js";
import { memberOf, repliedTo, speakerOf } from "./incoming.js";

export function repliedMember(message: Message): Member | undefined {
  const earlier = repliedTo(message);
  return earlier && speakerOf(earlier);
}

/** Someone without a username is mentioned by name, and comes with their id. */
function mentionIn({ entities = [] }: Message): { offset: number; length: number; user: User } | undefined {
  return entities.find((entity) => entity.type === "text_mention");
}

export function withMentionAsId(message: Message): string {
  const { text = "" } = message;
  const mention = mentionIn(message);
  if (!mention) return text;
  return `${text.slice(0, mention.offset)}${mention.user.id} ${text.slice(mention.offset + mention.length)}`;
}

export function memberNamed(message: Message, id: string | undefined): Member | undefined {
  const mention = mentionIn(message);
  return [mention && memberOf(mention.user), repliedMember(message)].find((member) => member?.id === id);
}
