// Telegram's chats, topics and message numbers as our places and ids, and back.
import type { Message, User } from "grammy/types";
import type { Place } from "../../base/place.js";
import { DeliveryError } from "../platform.js";

export const PLATFORM = "telegram";

export interface Address {
  chat_id: number;
  message_thread_id?: number;
}

/** A person's id is positive, and is also that of the private chat with them. Groups' and channels' are negative. */
export function isPerson(id: string | number): boolean {
  return Number(id) > 0;
}

/** @param channel a chat's id, or `chat/topic` */
export function placeAt(channel: string): Place {
  const [chat = "", topic] = channel.split("/");
  const server = isPerson(chat) ? undefined : chat;
  return { platform: PLATFORM, channel, parents: topic ? [chat] : [], server, route: 0 };
}

export function placeOf({ chat, is_topic_message, message_thread_id }: Message): Place {
  // Outside forums, a chain of replies has a thread id too.
  return placeAt(is_topic_message ? `${chat.id}/${message_thread_id}` : String(chat.id));
}

/** A group that becomes a supergroup gets a new id. Telegram says so under both. */
export function moveOf(message: Message): { from: Place; to: Place } | undefined {
  const { chat, migrate_from_chat_id: from = chat.id, migrate_to_chat_id: to = chat.id } = message;
  return from === to ? undefined : { from: placeAt(String(from)), to: placeAt(String(to)) };
}

/** Telegram's own notice that the bot is now in a group, which comes even in privacy mode. */
export function addsBot({ new_chat_members = [], group_chat_created }: Message, me: User): boolean {
  return group_chat_created === true || new_chat_members.some(({ id }) => id === me.id);
}

export function addressOf({ channel }: Place): Address {
  const [chat, topic] = channel.split("/");
  return { chat_id: Number(chat), ...(topic && { message_thread_id: Number(topic) }) };
}

/** Telegram numbers the messages of each chat separately, and starts again for another bot. */
export function messageId(bot: number, chat: number, number: number): string {
  return `${bot}:${chat}:${number}`;
}

/** Undefined for a message of another chat or bot. */
export function messageNumber(bot: number, chat: number, id: string | undefined): number | undefined {
  return id?.startsWith(`${bot}:${chat}:`) ? Number(id.split(":")[2]) : undefined;
}

export function directChatWith(memberId: string): Place {
  if (!isPerson(memberId)) throw new DeliveryError("unreachable");
  return placeAt(memberId);
}

/** Only a supergroup's messages have links. Its id is -100 and then the number that they use. */
export function linkToMessage({ server = "" }: Place, id: string): string | undefined {
  return /^-100\d{10,}$/.test(server) ? `https://t.me/c/${server.slice(4)}/${id.split(":")[2]}` : undefined;
}
