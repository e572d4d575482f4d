// What becomes of one message or edit. Each step can be repeated, as the message is offered until all succeed.

import { languageOf } from "../../base/locale/detect.js";
import { SECOND } from "../../base/time/clock.js";
import type { Incoming } from "../../platforms/message.js";
import { sourceOf } from "../../turn/quotes.js";
import { meet } from "../access/meet.js";
import type { Bot } from "../bot.js";
import { possibleCopies, repliedTo, withOrigins } from "../chat/copies.js";
import { overhear, overhearEdit } from "../chat/overhearing.js";
import { preferencesFor } from "../preferences.js";
import { receive, receiveEdit, wasDenied } from "./admission.js";

/** @param waitedMs since it reached the bot */
export async function takeMessage(bot: Bot, incoming: Incoming, waitedMs = 0): Promise<void> {
  const { log } = bot;
  await spendPasted(bot, incoming).catch((err: unknown) =>
    log.error({ err }, "could not say that a code is spent"),
  );
  const told = await withCopiesKnown(bot, incoming);
  await meet(bot, told, !told.addressed);
  // A block may have ended while it waited for the database.
  if (waitedMs > SECOND && (await bot.access.wasRefused(told.place, told.member.id, bot.now() - waitedMs)))
    return;
  const message = await unlessWithdrawn(bot, await withParents(bot, told));
  if (!message) return;
  const isHeard = await isAllowed(bot, message);
  if (isHeard) overhear(bot, message);
  // A feature's failure must not cost the member an answer.
  await Promise.resolve(isHeard && bot.hooks.message(message)).finally(() => receive(bot, message));
}

/** For a message from a followed channel's history: only features want it, as a question there has its own search. */
export async function takeMissedMessage(bot: Bot, incoming: Incoming): Promise<void> {
  const message = await unlessWithdrawn(bot, incoming);
  if (message && (await isAllowed(bot, message))) await bot.hooks.message(message);
}

export async function takeEdit(bot: Bot, edited: Incoming): Promise<void> {
  await bot.hooks.publicText(edited.place, edited.text);
  const message = await unlessWithdrawn(bot, await withParents(bot, edited));
  if (!message) return;
  if (await isAllowed(bot, message)) overhearEdit(bot, message);
  else bot.recent.remove(message.place.channel, ({ id }) => id === message.id);
  await bot.hooks.edit(message).finally(async () => receiveEdit(bot, await withCopiesKnown(bot, message)));
}

/** A message that comes late may have been deleted or refused already, and so may one that it quotes. */
async function unlessWithdrawn<Message extends Incoming>(
  { store, access }: Bot,
  message: Message,
): Promise<Message | undefined> {
  const { id, place, member, quotes, backlog, sentAt, editedAt = sentAt } = message;
  if (!backlog) return message;
  if ((await access.wasRefused(place, member.id, editedAt)) || (await wasDenied(store, message)))
    return undefined;
  const own = sourceOf(place, { id, authorId: member.id });
  const marks = await store.erasures.marksOn(place, [own, ...quotes.map((quote) => sourceOf(place, quote))]);
  if (marks.isDeleted(own)) return undefined;
  return { ...message, quotes: quotes.filter((quote) => !marks.isDeleted(sourceOf(place, quote))) };
}

/** The access lists may name what a channel lies in. */
async function withParents<Message extends Incoming>(
  { access, platform, stopping }: Bot,
  message: Message,
): Promise<Message> {
  return message.parentsUnknown
    ? { ...message, ...(await access.refresh(platform, message, stopping)) }
    : message;
}

async function isAllowed({ access }: Bot, { place, member }: Incoming): Promise<boolean> {
  return (await access.of(place, member)) === "allowed";
}

/** A reply to the bot's copy of a member's message quotes that member, and is meant for them. */
async function withCopiesKnown<Message extends Incoming>(bot: Bot, message: Message): Promise<Message> {
  const { place, repliesTo, isAddressedByReply } = message;
  if (place.server === undefined) return message;
  const replied = (isAddressedByReply && repliedTo(message)) || [];
  const origins = await bot.hooks.origins(place, possibleCopies(message.quotes).concat(replied));
  if (origins.size === 0) return message;
  const isForAuthor = isAddressedByReply && origins.has(repliesTo?.id ?? "");
  return {
    ...message,
    quotes: withOrigins(message.quotes, origins),
    addressed: message.addressed && !isForAuthor,
  };
}

/** Spends any one-time code in an ordinary message, which is what pasting a command gives on Discord. */
async function spendPasted(bot: Bot, message: Incoming): Promise<void> {
  const { id, place, text } = message;
  const notice = await bot.hooks.publicText(place, text);
  if (!notice || !(await bot.access.isOpen(place))) return;
  const { locale } = (await preferencesFor(bot, message, languageOf(text))).preferences;
  void bot.outbox.tryPut({
    place,
    key: `${id}:code`,
    trigger: id,
    message: { text: notice[locale], replyTo: id },
  });
}
