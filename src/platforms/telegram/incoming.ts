// Telegram's messages, as the bot takes them.
import type { Chat, Message, MessageEntity, MessageOrigin, User } from "grammy/types";
import { type Locale, localeFromTag } from "../../base/locale/catalogue.js";
import type { Member } from "../../base/place.js";
import { lines } from "../../base/text/markdown.js";
import { SECOND } from "../../base/time/clock.js";
import type { Incoming, Quote } from "../message.js";
import { toMarkdown } from "./entities.js";
import { describeOtherContent, filesOf } from "./media.js";
import { messageId, placeOf } from "./places.js";
import { richText } from "./rich.js";

function nameOf(sender: User | Chat): string {
  if ("title" in sender && sender.title) return sender.title;
  return [sender.first_name, sender.last_name].filter(Boolean).join(" ");
}

export function memberOf(sender: User | Chat): Member {
  return { id: String(sender.id), name: nameOf(sender), roles: [] };
}

export function localeOf(user: User | undefined): Locale | undefined {
  return user?.language_code ? localeFromTag(user.language_code) : undefined;
}

/**
 * Undefined for bots, and for a channel's posts copied into its discussion group. An anonymous
 * administrator speaks as the group, and a member may speak as a channel of theirs.
 */
export function speakerOf({ from, sender_chat, is_automatic_forward }: Message): Member | undefined {
  if (is_automatic_forward) return undefined;
  if (sender_chat) return memberOf(sender_chat);
  return from && !from.is_bot ? memberOf(from) : undefined;
}

function writtenIn(message: Message): { text: string; entities: MessageEntity[] } {
  if (message.rich_message) {
    const text = richText(message.rich_message);
    const entities = [...text.matchAll(/(?<![\w/])@\w+/g)].map(
      ({ index, 0: { length } }): MessageEntity => ({ type: "mention", offset: index, length }),
    );
    return { text, entities };
  }
  return {
    text: message.text ?? message.caption ?? "",
    entities: message.entities ?? message.caption_entities ?? [],
  };
}

function isMentionOf(me: User, entity: MessageEntity, text: string): boolean {
  if (entity.type === "text_mention") return entity.user.id === me.id;
  const mention = text.slice(entity.offset, entity.offset + entity.length);
  return entity.type === "mention" && mention.toLowerCase() === `@${me.username}`.toLowerCase();
}

/** @param ids members' ids by their `@username` in lower case */
export function mentionedIn(message: Message, ids: ReadonlyMap<string, string>): string[] | undefined {
  const { text, entities } = writtenIn(message);
  const mentioned = entities.flatMap((entity) => {
    if (entity.type === "text_mention") return String(entity.user.id);
    const written = text.slice(entity.offset, entity.offset + entity.length).toLowerCase();
    return (entity.type === "mention" && ids.get(written)) || [];
  });
  return mentioned.length > 0 ? mentioned : undefined;
}

/** As Markdown, and without a mention of `me` that opens it. */
function textOf(message: Message, me?: User): string {
  const { text, entities } = writtenIn(message);
  // Only a leading mention is removed. A later one is part of the sentence.
  const firstWord = text.search(/[\p{L}\p{N}]|$/u) + 1;
  const opening = entities.filter((one) => me && one.offset < firstWord && isMentionOf(me, one, text));
  const written = message.rich_message
    ? opening.reduceRight(
        (rest, { offset, length }) => rest.slice(0, offset) + rest.slice(offset + length),
        text,
      )
    : toMarkdown(text, entities, opening);
  return lines([written.trim(), describeOtherContent(message)]);
}

function authorAt(origin: MessageOrigin): string {
  if (origin.type === "hidden_user") return origin.sender_user_name;
  if (origin.type === "user") return nameOf(origin.sender_user);
  return nameOf(origin.type === "chat" ? origin.sender_chat : origin.chat);
}

function quoteOf(message: Message): Quote {
  const { forward_origin: origin, sender_chat, from, chat, date } = message;
  return {
    author: origin ? authorAt(origin) : nameOf(sender_chat ?? from ?? chat),
    text: textOf(message),
    files: filesOf(message),
    sentAt: (origin?.date ?? date) * SECOND,
  };
}

/** Telegram presents every message in a topic as a reply to the one that opened it. */
export function repliedTo({ reply_to_message: earlier }: Message): Message | undefined {
  return earlier?.forum_topic_created ? undefined : earlier;
}

/** A forward has the original author's name, but counts as the forwarder's message. */
function identityOf(message: Message, me: User): Pick<Quote, "id" | "authorId" | "isOwn" | "isByBot"> {
  const { chat, message_id, sender_chat, from } = message;
  return {
    id: messageId(me.id, chat.id, message_id),
    authorId: (sender_chat ?? from)?.id.toString(),
    isOwn: from?.id === me.id,
    isByBot: speakerOf(message) === undefined || undefined,
  };
}

/** What a message replies to, or the part of it that the member picked out. */
export function targetOf(message: Message, me: User): Quote | undefined {
  const { quote, external_reply: elsewhere } = message;
  const earlier = repliedTo(message);
  const whole = earlier
    ? { ...quoteOf(earlier), ...identityOf(earlier, me) }
    : elsewhere && {
        author: authorAt(elsewhere.origin),
        text: describeOtherContent(elsewhere),
        files: filesOf(elsewhere),
      };
  return whole && { ...whole, text: quote ? toMarkdown(quote.text, quote.entities) : whole.text };
}

function addressesOutright(me: User, message: Message): boolean {
  if (message.chat.type === "private") return true;
  const { text, entities } = writtenIn(message);
  return !message.forward_origin && entities.some((entity) => isMentionOf(me, entity, text));
}

/**
 * @param parts one message, or all those of an album
 * @returns undefined for a notice of Telegram's own, such as that someone has joined
 */
export function toIncoming(
  parts: readonly [Message, ...Message[]],
  member: Member,
  me: User,
): Incoming | undefined {
  if (!parts.some((part) => textOf(part) || filesOf(part).length > 0)) return undefined;
  const [first] = parts;
  const own = parts.filter((part) => !part.forward_origin);
  const target = targetOf(first, me);
  const replied = repliedTo(first);
  const earlier = replied && identityOf(replied, me);
  const isOutright = parts.some((part) => addressesOutright(me, part));
  const isReplyToBot = parts.some((part) => repliedTo(part)?.from?.id === me.id);
  return {
    id: messageId(me.id, first.chat.id, first.message_id),
    place: placeOf(first),
    member,
    text: lines(own.map((part) => textOf(part, me))),
    files: own.flatMap(filesOf),
    quotes: [...(target ? [target] : []), ...parts.filter((part) => part.forward_origin).map(quoteOf)],
    repliesTo: earlier?.id === undefined ? undefined : { id: earlier.id, authorId: earlier.authorId },
    sentAt: first.date * SECOND,
    addressed: isOutright || isReplyToBot,
    isAddressedByReply: (isReplyToBot && !isOutright) || undefined,
    locale: localeOf(first.from),
  };
}
