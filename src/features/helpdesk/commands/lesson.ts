// What staff mean to teach: typed, or taken from a reply of theirs. Nobody else's words are ever kept.
import { messageKey } from "../../../base/place.js";
import { oneLine, wellFormed } from "../../../base/text/clip.js";
import type { Bot } from "../../../conversation/bot.js";
import { notErased } from "../../../conversation/chat/permitted.js";
import type { Call } from "../../../conversation/commands/command.js";
import type { Quote } from "../../../platforms/message.js";
import { type Asked, withoutAsker } from "../personal.js";
import { Posts } from "../posts-table.js";
import { questionAround } from "../question.js";
import { type Question, Questions } from "../questions-table.js";
import { isStaff } from "../staff.js";
import type { HelpDesks } from "../state.js";
import type { Taught } from "../taught-table.js";
import { MAX_TAUGHT_QUESTION } from "../wordings.js";
import { STAFF } from "./staff-texts.js";

const MAX_ANSWER_LENGTH = 4000;

export interface Lesson {
  /** Empty if the model is to write it. */
  question: string;
  answer: string;
  /** The answer that it corrects. */
  corrects?: Taught | undefined;
  /** How a member asked, for the model to make a general question of. It is never stored. */
  asked?: Asked | undefined;
  /** The id of the help desk's question that it settles. */
  settles?: string | undefined;
}

/** A string says why there is none. */
export async function lessonOf(
  call: Call,
  bot: Bot,
  state: HelpDesks,
  corrects: Taught | undefined,
): Promise<Lesson | string> {
  const { options, target, locale } = call;
  const texts = STAFF[locale].teach;
  const keepsReply = options.answer === undefined && target !== undefined;
  if (keepsReply && target.authorId === undefined && !target.isOwn) return texts.cannotRead;
  if (keepsReply && !(await isByStaff(call, bot, state, target))) return texts.notByStaff;
  const { asked, settles } = target && !corrects ? await askedBefore(call, bot, target, keepsReply) : {};
  const reply = keepsReply && (asked ? withoutAsker(target.text, asked) : target.text);

  const question = oneLine(wellFormed(options.question ?? corrects?.question ?? ""));
  const answer = wellFormed(options.answer ?? (reply === false ? (corrects?.answer ?? "") : reply)).trim();
  if (!answer || (!question && !target && !corrects)) return texts.howToTeach;
  if (question.length > MAX_TAUGHT_QUESTION || answer.length > MAX_ANSWER_LENGTH)
    return texts.tooLong(MAX_TAUGHT_QUESTION, MAX_ANSWER_LENGTH);
  if (bot.hooks.censor(`${question}\n${answer}`) !== `${question}\n${answer}`) return texts.blockedWords;
  return { question, answer, corrects, asked, settles };
}

/** The bot's own answer does not count, as a page may have put words into it. */
async function isByStaff(
  { place, member }: Call,
  bot: Bot,
  state: HelpDesks,
  { authorId: id, author: name, isOwn, isByBot }: Quote,
): Promise<boolean> {
  if (id === undefined || isOwn || isByBot) return false;
  if (id === member.id) return true;
  if (await bot.access.isBlockedByName(place, id)) return false;
  const roles = await bot.platform.rolesOf?.(place, { id, name, roles: [] }).catch(() => undefined);
  return isStaff(bot, await state.inServerOf(place), place, { id, name, roles: roles ?? [] });
}

/** The question that the target is, or that it answers. */
async function askedBefore(
  call: Call,
  bot: Bot,
  target: Quote,
  isReply: boolean,
): Promise<Pick<Lesson, "asked" | "settles">> {
  const quote = isReply ? call.targetRepliesTo : target;
  const question =
    (quote?.id && (await questionAround(bot, call.place, { ...quote, id: quote.id }))) ||
    (isReply && (await questionOfReply(call, bot, target)));
  if (question) {
    const isThere = async (): Promise<boolean> =>
      (await bot.store.of(Questions).get(question.id)) !== undefined;
    return { asked: { name: question.asker.name, text: question.text, isThere }, settles: question.id };
  }
  if (!quote || quote.isOwn || (await bot.access.isBlockedByName(call.place, quote.authorId ?? "")))
    return {};
  const isThere = async (): Promise<boolean> =>
    (await notErased(bot, bot.store, call.place, [quote])).length > 0;
  return (await isThere()) ? { asked: { name: quote.author, text: quote.text, isThere } } : {};
}

async function questionOfReply(
  { place }: Call,
  { store }: Bot,
  { id = "" }: Quote,
): Promise<Question | undefined> {
  const noted = await store.of(Posts).get({ message: messageKey(place, id), kind: "reply" });
  return noted && store.of(Questions).get(noted.question);
}
