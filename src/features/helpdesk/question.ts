// From a help desk's turn to its question, and back.
import { languageOf, localeFor } from "../../base/locale/detect.js";
import { conversationKey, memberKey, messageKey, type Place, serverKey } from "../../base/place.js";
import { clip } from "../../base/text/clip.js";
import { lines } from "../../base/text/markdown.js";
import { withSpoilerClosed } from "../../base/text/marks.js";
import { shortId } from "../../base/text/short-id.js";
import { reachOf } from "../../conversation/access/reach.js";
import type { Bot, Referred } from "../../conversation/bot.js";
import type { Tables } from "../../store/store.js";
import { type Request, type Turn, wordsOfRequest } from "../../turn/turn.js";
import { postsAmong } from "./copies.js";
import { type Desk, DesksTable } from "./desks-table.js";
import { type Question, Questions } from "./questions-table.js";

export const MAX_QUESTION_LENGTH = 1000;

const PLEASANTRIES =
  /\b(?:hi|hello|hey|there|thanks?|thx|ty|you|a lot|so|very|much|ok(?:ay)?|great|cool|nice|got it|bye|good|morning|night)\b|[你您]好|大家好|哈[喽囉]|早上好|早安|晚安|非常|多[谢謝]|感[谢謝]|[谢謝]+[你您]?|好的|收到|明白|懂|知道|再[见見]|[了啦呀啊哈嗯哦]/gi;

function questionIdOf(turnId: string): string {
  return shortId(turnId, 10);
}

/** A post's title is often the whole question, or what its first words take for granted. */
export function wordsOfQuestion(request: Request): string {
  const text = wordsOfRequest(request);
  return lines([request.title && !text.includes(request.title) && request.title, text]);
}

/** Whether a request only greets or thanks. */
export function isPleasantry({ text, files, quotes, title }: Request): boolean {
  const words = text.normalize("NFKC").replace(PLEASANTRIES, "");
  const isAlone = files.length === 0 && quotes.every(({ isByNoMember }) => isByNoMember);
  return isAlone && !/[\p{L}\p{N}]/u.test(words) && (words !== text || !title);
}

export async function newQuestion(
  { platform, store }: Bot,
  desk: Desk,
  { id: turn, request, createdAt }: Turn,
): Promise<Question> {
  const { place, member: asker, messageId, sentAt = createdAt, locale } = request;
  const [conversation, member] = [conversationKey(place), memberKey(place, asker)];
  const owner = await store.of(DesksTable).askerIn(conversation, member);
  const isOwnPost = owner?.owns_post === 1 && owner.member === member;
  // The title of someone else's post is theirs to erase, and so is a quoted file or recording.
  const files = request.files.filter(({ isQuoted }) => !isQuoted);
  const words = wordsOfQuestion({ ...request, files, title: isOwnPost ? request.title : undefined });
  const text = withSpoilerClosed(
    clip(words || files.map(({ name }) => name).join(", "), MAX_QUESTION_LENGTH),
  );
  const written = languageOf(request.text) ?? languageOf(text);
  return {
    id: questionIdOf(turn),
    turn,
    topic: isOwnPost ? conversation : turn,
    server: serverKey(place) ?? "",
    desk: conversationKey(desk.place),
    conversation,
    channel: await reachOf(platform, place),
    member,
    created_at: createdAt,
    outcome: null,
    status: null,
    called_at: null,
    pinged: 0,
    place,
    asker,
    language: written ? localeFor(written, locale) : locale,
    messageId,
    sentAt,
    text,
  };
}

/** Stores it unless it is there, in the caller's transaction. Undefined if its turn has been erased. */
export async function keepQuestion(tables: Tables, question: Question): Promise<Question | undefined> {
  if ((await tables.history.countWithText([question.turn])) === 0) return undefined;
  await tables.of(Questions).insert(question);
  return tables.of(Questions).get(question.id);
}

/** The question that one of the bot's messages answers. */
export async function questionAnsweredBy(
  { store }: Bot,
  place: Place,
  messageId: string,
): Promise<Question | undefined> {
  const [turn] = await store.history.sendersOf(conversationKey(place), [messageId]);
  return turn === undefined ? undefined : store.of(Questions).get(questionIdOf(turn));
}

/** The question that a message asks or answers, or that it calls staff for or translates a reply to. */
export async function questionAround(
  bot: Bot,
  place: Place,
  message: Referred,
): Promise<Question | undefined> {
  const { store } = bot;
  const [asking] = await store.history.holding([messageKey(place, message.id)]);
  if (asking !== undefined) return store.of(Questions).get(questionIdOf(asking));
  const post = (await postsAmong(bot, place, [message])).get(message.id);
  if (!post) return questionAnsweredBy(bot, place, message.id);
  // After `/retry` another turn holds the message that staff were called for.
  const [holder] = post.kind === "call" ? await store.history.holding([post.message]) : [];
  return store.of(Questions).get(holder === undefined ? post.question : questionIdOf(holder));
}

/** The question on whose message, answer or call a thread was opened. */
export async function questionOfThread(bot: Bot, place: Place): Promise<Question | undefined> {
  const [channel, ...parents] = place.parents;
  const root = bot.platform.rootOf?.(place) ?? place.channel;
  return channel === undefined
    ? undefined
    : questionAround(bot, { ...place, channel, parents }, { id: root });
}
