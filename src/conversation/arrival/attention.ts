// Which messages the bot takes up.

import { conversationKey, serverKey } from "../../base/place.js";
import { holdsName } from "../../base/text/names.js";
import type { Incoming } from "../../platforms/message.js";
import type { Attention, Bot } from "../bot.js";
import { isPostToAnswer } from "../channel-settings.js";
import { chat } from "../chat/answer.js";
import { turnContinuedBy } from "./joining.js";

/** Emoji, with Discord's own and the words that stand for a sticker. */
const REACTION =
  /<a?:\w+:\d+>|\[sticker\b[^\]\n]{0,100}\]|[\d#*]\uFE0F?\u20E3|[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\p{Cf}\s]|\uFE0F/gu;

/** How the bot takes a message up. Undefined if it does not. */
export async function attentionTo(bot: Bot, message: Incoming): Promise<Attention | undefined> {
  const attention = (await bot.hooks.attention(message)) ?? { kind: chat };
  return (attention.isForBot ?? (await isForBotAsUsual(bot, message))) ? attention : undefined;
}

async function isForBotAsUsual(bot: Bot, message: Incoming): Promise<boolean> {
  if (message.addressed || (await isPostToAnswer(bot.store, message))) return true;
  if (!isToAnotherMember(message) && turnContinuedBy(bot, message)) return true;
  return (await isCalledByName(bot, message)) || (await isAnsweredHere(bot, message));
}

export async function isCalledByName(
  { store }: Bot,
  { place, text, sentAt, backlog }: Pick<Incoming, "place" | "text" | "sentAt" | "backlog">,
): Promise<boolean> {
  const server = serverKey(place);
  if (!server || !text) return false;
  const { names } = await store.servers.get(server);
  if (!names || (backlog && sentAt < names.since)) return false;
  return names.list.some((name) => holdsName(text, name));
}

async function isAnsweredHere({ store }: Bot, message: Incoming): Promise<boolean> {
  const { place, sentAt, backlog } = message;
  if (isToAnotherMember(message) || saysNothing(message)) return false;
  const { answerAllSince } = await store.channels.get(conversationKey(place));
  return answerAllSince !== undefined && (!backlog || sentAt >= answerAllSince);
}

export function isToAnotherMember({ repliesTo, member }: Incoming): boolean {
  return repliesTo !== undefined && repliesTo.authorId !== member.id;
}

export function saysNothing({ text, files }: Incoming): boolean {
  // A sticker's picture comes as a file.
  return text.replace(REACTION, "") === "" && files.every(({ name }) => name === "sticker");
}
