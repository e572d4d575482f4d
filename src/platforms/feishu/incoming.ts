// A message event, as an Incoming.
import type { EventHandles } from "@larksuiteoapi/node-sdk";
import type { Place } from "../../base/place.js";
import type { Incoming, Quote } from "../message.js";
import { type Content, contentOf, type Mention, replaceMentions, withoutOpeningMention } from "./content.js";
import { placeAt, rootOf } from "./places.js";
import type { Session } from "./session.js";

export type MessageEvent = Parameters<NonNullable<EventHandles["im.message.receive_v1"]>>[0];

/** Fetching every forward in every group would let any member spend the month's API calls. */
const UNFETCHED_FORWARD: Quote = { author: "?", text: "[Forwarded chat history, not shown]", files: [] };

/** What is known from the event alone, with no API call. */
export interface ParsedMessage extends Content {
  id: string;
  place: Place;
  authorId: string;
  mentions: Mention[];
  /** It is in a direct chat, or mentions the bot. A mention of everyone does not. */
  callsBot: boolean;
  parentId: string | undefined;
  isForward: boolean;
  sentAt: number;
}

/** Undefined for the messages of bots and of the system. */
export function readEvent({ sender, message }: MessageEvent, botId: string): ParsedMessage | undefined {
  const authorId = sender.sender_id?.open_id;
  if (sender.sender_type !== "user" || !authorId || message.message_type === "system") return undefined;
  const { message_id: id, chat_id, thread_id, root_id, parent_id } = message;
  const isDirect = message.chat_type === "p2p";
  const place = placeAt(isDirect ? authorId : thread_id ? `${chat_id}/${root_id || id}` : chat_id);
  const mentions = (message.mentions ?? []).map(({ key, id, name, mentioned_type }) => ({
    key,
    id: id.open_id ?? "",
    name,
    isBot: mentioned_type === "bot",
  }));
  return {
    ...contentOf(id, message.message_type, message.content),
    id,
    place,
    authorId,
    mentions,
    callsBot: isDirect || mentions.some((mention) => mention.id === botId),
    // Every message in a thread counts as a reply to the one that opened it.
    parentId: parent_id && parent_id !== rootOf(place) ? parent_id : undefined,
    isForward: message.message_type === "merge_forward",
    sentAt: Number(message.create_time) || Date.now(),
  };
}

/** A reply to an older message may prove to be for the bot too, once that message is fetched. */
export function isKnownToBeForBot(
  { me, messageIndex }: Session,
  { callsBot, parentId }: ParsedMessage,
): boolean {
  return callsBot || (parentId !== undefined && messageIndex.authorOf(parentId) === me.id);
}

export async function toIncoming(session: Session, parsed: ParsedMessage): Promise<Incoming> {
  const { me, messageIndex, directory, quotes } = session;
  const { id, place, authorId, mentions, callsBot, parentId, files, sentAt } = parsed;
  const knownAuthor = parentId && messageIndex.authorOf(parentId);
  const isForBot = isKnownToBeForBot(session, parsed);
  // No call is spent on what two members say to each other.
  const isWorthFetching = parentId && (isForBot || !knownAuthor);
  const none: Quote[] = [];
  const [member, names, quoted, forwarded] = await Promise.all([
    directory.member(authorId, !isForBot),
    isForBot ? directory.namesOf(place) : undefined,
    isWorthFetching ? quotes.askedBy(authorId, place, parentId) : none,
    parsed.isForward && isForBot ? quotes.askedBy(authorId, place, id) : none,
  ]);
  const repliesTo = parentId ? { id: parentId, authorId: knownAuthor || quoted[0]?.authorId } : undefined;
  // Further replies to it then need no call to tell whom they are for.
  if (repliesTo?.authorId && !knownAuthor)
    messageIndex.add(repliesTo.id, undefined, place, repliesTo.authorId);

  const isAddressedByReply = !callsBot && repliesTo?.authorId === me.id;
  return {
    id,
    place,
    member,
    text: replaceMentions(withoutOpeningMention(parsed.text, mentions, me.id), mentions),
    files,
    quotes: parsed.isForward && !isForBot ? [...quoted, UNFETCHED_FORWARD] : [...quoted, ...forwarded],
    repliesTo,
    names,

    sentAt,
    addressed: callsBot || isAddressedByReply,
    isAddressedByReply,
  };
}
