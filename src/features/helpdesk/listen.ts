// What a help desk notes of each message: whose post it is, who addressed the bot, and what staff replied.

import type { Locale } from "../../base/locale/catalogue.js";
import { hasNoWords, languageOf } from "../../base/locale/detect.js";
import { hasNonEnglishLetters } from "../../base/locale/own-words.js";
import { conversationKey, memberKey, messageKey } from "../../base/place.js";
import { head, wellFormed } from "../../base/text/clip.js";
import { nameFinder } from "../../base/text/names.js";
import { DAY } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import { repliedTo } from "../../conversation/chat/copies.js";
import type { Incoming } from "../../platforms/message.js";
import { sourceOf } from "../../turn/quotes.js";
import { type AskerRow, DesksTable } from "./desks-table.js";
import { Posts } from "./posts-table.js";
import { questionAround, questionOfThread } from "./question.js";
import { type Question, Questions } from "./questions-table.js";
import type { Sender } from "./sender.js";
import type { HelpDesks } from "./state.js";

const MAX_REPLY_LENGTH = 12_000;
const QUESTIONS_IN_VIEW = 50;

/** Safe to repeat, as a message may come twice. */
export async function listen(bot: Bot, state: HelpDesks, sender: Sender, message: Incoming): Promise<void> {
  const { place, member, sentAt, opensPost, backlog } = message;
  if (backlog && sentAt < sender.desk.since) return;
  const [conversation, key] = [conversationKey(place), memberKey(place, member)];
  const askers = bot.store.of(DesksTable);
  if (opensPost) return askers.raise(conversation, key, { owns_post: 1, addressed_at: sentAt });

  const asker = await sender.asker();
  if (await sender.addressesBot()) {
    if (asker?.member === key) await askers.raise(conversation, key, { addressed_at: sentAt });
    return;
  }
  const owner = asker?.owns_post ? asker : undefined;
  if (owner?.member === key || !(await sender.isStaff())) return;
  if (owner) await askers.raise(conversation, owner.member, { quiet_at: sentAt });
  const question = await questionRepliedTo(bot, message, owner);
  if (question && question.member !== key) await noteReply(bot, state, question, message);
}

/** Which question a message of the staff's answers, if any. */
async function questionRepliedTo(
  bot: Bot,
  message: Incoming,
  owner: AskerRow | undefined,
): Promise<Question | undefined> {
  const { place, sentAt } = message;
  const repliesTo = repliedTo(message);
  const direct = repliesTo && (await questionAround(bot, place, repliesTo));
  if (direct) return direct;
  const latest = await bot.store
    .of(Questions)
    .latest({ conversation: conversationKey(place) }, QUESTIONS_IN_VIEW);
  // A missed message may be offered again after a later question.
  const earlier = latest.filter((question) => question.sentAt <= sentAt);
  if (owner) return earlier.find(({ member }) => member === owner.member);

  const handedOver = earlier.filter(
    ({ status, sentAt: askedAt }) => status === "open" || (status === "replied" && sentAt - askedAt < DAY),
  );
  const addressee = repliesTo?.authorId ?? lastSpeakerBefore(bot, message);
  const holds = nameFinder(message.text);
  const named = handedOver.find(
    ({ asker }) => message.mentions?.includes(asker.id) || holds(`@${asker.name}`),
  );
  // After a restart nothing is known of who spoke last.
  const [only, another] = handedOver.filter(({ status }) => status === "open");
  const found =
    named ??
    handedOver.find(({ asker }) => asker.id === addressee) ??
    (addressee === undefined && !repliesTo && !another ? only : undefined);
  return found ?? questionOfThread(bot, place);
}

function lastSpeakerBefore({ recent }: Bot, { place, member, sentAt }: Incoming): string | undefined {
  const heard = recent.get(place.channel)?.messages ?? [];
  return heard.findLast((one) => one.authorId !== member.id && one.sentAt <= sentAt)?.authorId;
}

async function noteReply(bot: Bot, state: HelpDesks, question: Question, message: Incoming): Promise<void> {
  const { id, place, member, text, sentAt } = message;
  const { conversation, topic, language } = question;
  const source = sourceOf(place, { id, authorId: member.id });
  await bot.store.transaction(async (tables) => {
    const own = await tables
      .of(Questions)
      .latest({ conversation, member: question.member }, QUESTIONS_IN_VIEW);
    // A reply that is offered again must not settle a call that came after it.
    const isEarlier = (one: Question): boolean => !message.backlog || (one.called_at ?? one.sentAt) <= sentAt;
    const isSettled = (one: Question): boolean =>
      one.topic === topic && one.status !== "closed" && isEarlier(one);
    await tables.of(Questions).update(
      own.filter(isSettled).map((one) => one.id),
      { status: "replied" },
    );
    await tables.of(DesksTable).raise(conversation, question.member, { quiet_at: sentAt });

    const marks = await tables.erasures.marksOn(place, [source]);
    const isErased =
      marks.isDeleted(source) ||
      (message.backlog && sentAt <= Math.max(marks.forgottenUntil(source), marks.resetUntil(source)));
    if (isErased) return;
    const content = { author: member, text: wellFormed(head(text, MAX_REPLY_LENGTH)), language, replyTo: id };
    // Also one that needs no translation gets a row, by which `/teach` finds its question.
    const key = { message: messageKey(place, id), kind: "reply" } as const;
    await tables
      .of(Posts)
      .insert(key, question.id, place, content, bot.now(), needsTranslation(text, language));
  });
  state.wake();
}

/** Between the two Chinese scripts there is no need. */
export function needsTranslation(text: string, into: Locale): boolean {
  const written = hasNoWords(text) ? undefined : languageOf(text);
  // Terse English has none of the words by which it is known.
  if (written === "other" && into === "en") return hasNonEnglishLetters(text);
  return written !== undefined && written.slice(0, 2) !== into.slice(0, 2);
}
