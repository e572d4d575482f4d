// Posts the calls for staff and the translations of their replies.
import { waitAtMost } from "../../base/flow/async.js";
import { conversationKey } from "../../base/place.js";
import { code, lines, plain, quoted, withoutMaskedLinks } from "../../base/text/markdown.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import { LANGUAGES, translateRequest } from "../../conversation/run/translate.js";
import { type Envelope, faultOf } from "../../delivery/outbox.js";
import { splitMarkdown } from "../../delivery/split.js";
import type { Outgoing } from "../../platforms/message.js";
import { unrecordedCopies } from "./copies.js";
import { needsTranslation } from "./listen.js";
import { type Post, type PostContent, Posts } from "./posts-table.js";
import { Questions } from "./questions-table.js";
import type { SideTurns } from "./state.js";
import { DESK } from "./texts.js";

/** Left in a call for its mentions and the lines around the question. */
const FRAME_ROOM = 700;
const MAX_PARTS = 8;
/** A call does not wait long for an answer or a translation that may never come. */
const PATIENCE_MS = { answer: MINUTE, call: 20 * SECOND, reply: 2 * MINUTE };

class CalledOff extends Error {}

/** Sends a post, or deletes one whose original has gone. Resolves to the ids of what is now in the chat. */
export async function carryOut(
  bot: Bot,
  sides: SideTurns,
  post: Post,
  signal: AbortSignal,
): Promise<string[]> {
  if (!post.content) {
    for (const id of post.copies.length > 0 ? post.copies : await unrecordedCopies(bot, post))
      await bot.outbox.delete(post.place, { id });
    return [];
  }
  const copies: string[] = [];
  try {
    const content = await prepare(bot, sides, post, post.content, signal);
    for (const [index, message] of (await messagesOf(bot, post, content)).entries()) {
      const envelope = { place: post.place, message, locale: content.language, trigger: content.replyTo };
      const once = {
        key: `${post.kind}:${post.message}:${index}`,
        maybeSentSince: post.tried_at ?? undefined,
        otherIds: [...copies],
      };
      copies.push(await send(bot, { ...post, content }, { ...envelope, ...once }, signal));
    }
  } catch (err) {
    const fault = faultOf(err);
    if (fault === "unavailable" || !(fault || err instanceof CalledOff)) throw err;
    if (fault)
      bot.log.warn(
        { kind: post.kind, channel: post.place.channel, err },
        "a help desk's message was refused",
      );
  }
  return copies;
}

async function isWanted({ store, access }: Bot, post: Post): Promise<boolean> {
  const { content } = (await store.of(Posts).get(post)) ?? {};
  if (!content || (await access.of(post.place, content.author)) !== "allowed") return false;
  // A call that may be out already is sent again, which is how its id is learned.
  return (
    post.kind === "reply" ||
    post.tried_at !== null ||
    (await store.of(Questions).get(post.question))?.status === "open"
  );
}

/** Settles the text, and stores it with the mark that a send may have begun. */
async function prepare(
  bot: Bot,
  sides: SideTurns,
  post: Post,
  content: PostContent,
  signal: AbortSignal,
): Promise<PostContent> {
  if (post.tried_at !== null) return content;
  const { text, language, author: member, after } = content;
  const [translation] = await Promise.all([
    needsTranslation(text, language) &&
      sides.ask(bot, {
        kind: "help_translation",
        place: post.place,
        member,
        text,
        patienceMs: PATIENCE_MS[post.kind],
        run: (work) => translateRequest(work, `into ${LANGUAGES[language]}`),
        isWanted: () => isWanted(bot, post),
      }),
    after && waitAtMost(PATIENCE_MS.answer, Promise.resolve(bot.queue.whenDone(after)), signal),
  ]);
  signal.throwIfAborted();
  const prepared = { ...content, shown: translation || (post.kind === "call" ? text : undefined) };
  if (post.kind === "call")
    await bot.store.of(Questions).reword(post.question, { summary: prepared.shown ?? text });
  if (!(await isWanted(bot, post)) || !(await bot.store.of(Posts).markTried(post, prepared, bot.now())))
    throw new CalledOff();
  return prepared;
}

async function messagesOf(bot: Bot, post: Post, content: PostContent): Promise<Outgoing[]> {
  const { shown, language, author, replyTo } = content;
  const { messageLength } = bot.platform.limits;
  const [texts, name] = [DESK[language], plain(author.name, 80)];
  if (shown === undefined) {
    const isNews = bot.refusals.hourly.allows(`untranslated:${conversationKey(post.place)}`);
    return isNews ? [{ text: texts.notTranslated(name), replyTo }] : [];
  }
  const words = withoutMaskedLinks(shown);
  if (post.kind === "reply") {
    const parts = splitMarkdown(lines([texts.translated(name), words]), messageLength, MAX_PARTS);
    return parts.map((text, index) => ({ text, replyTo: index === 0 ? replyTo : undefined }));
  }
  const [question = ""] = splitMarkdown(quoted(words), messageLength - FRAME_ROOM, 1);
  const text = lines([
    texts.call(name, code(post.question, 20), texts.howToAnswer[howToAnswer(bot, post)]),
    question,
  ]);
  return [{ text, replyTo, pingStaff: await staffToPing(bot, post, content) }];
}

function howToAnswer({ platform }: Bot, { place }: Post): "here" | "reply" | "mention" {
  if (platform.hearsEverything(place)) return "here";
  // Those platforms pass on no reply that has lost its mention.
  return platform.limits.repliesMention ? "mention" : "reply";
}

async function staffToPing(bot: Bot, post: Post, content: PostContent): Promise<Outgoing["pingStaff"]> {
  const { role, manager, language } = content;
  // Better a second message in silence than a second ping.
  if (await mayBeDoubled(bot, post, content)) return undefined;
  if (role !== undefined) return { role };
  const members = await bot.platform.moderatorsOf?.(post.place).catch(() => undefined);
  if (members?.length) return { members };
  // QQ tells a member's role only when they write, so after a restart none is known.
  return manager === undefined ? undefined : { members: [{ id: manager, name: DESK[language].manager }] };
}

/** Whether an earlier attempt may be out, and the platform would not recognise the next as the same. */
async function mayBeDoubled(
  { platform, outbox, store, now }: Bot,
  { place, question, tried_at }: Post,
  { replyTo }: PostContent,
): Promise<boolean> {
  const { repeatsSends, keyHoldsMs = 0, replies } = platform.limits;
  if (tried_at === null || !repeatsSends) return false;
  // The clock may have been set back since.
  if (!replies) return Math.abs(now() - tried_at) >= keyHoldsMs;
  // A reply is known by its number. If the question has time and numbers to spare, both attempts are replies to it.
  const { sentAt = 0 } = (await store.of(Questions).get(question)) ?? {};
  const isInTime = now() < sentAt + replies(place).withinMs - MINUTE;
  return !(isInTime && (await outbox.replyQuota?.repliesLeft(place, replyTo)));
}

async function send(
  bot: Bot,
  post: Post & { content: PostContent },
  envelope: Envelope,
  signal: AbortSignal,
): Promise<string> {
  const { outbox } = bot;
  const check = async (): Promise<void> => {
    if (!(await isWanted(bot, { ...post, tried_at: bot.now() }))) throw new CalledOff();
  };
  for (;;) {
    try {
      return await outbox.putReliably(envelope, signal, check);
    } catch (error) {
      const { message } = envelope;
      // A filter that refuses the question's words must not keep staff from hearing of it.
      const [heading = ""] = message.text.split("\n");
      if (faultOf(error) === "blocked" && post.kind === "call" && heading !== message.text)
        return send(bot, post, { ...envelope, message: { ...message, text: heading } }, signal);
      if (faultOf(error) !== "needs_trigger") throw error;
      // The wait may take hours, and a restart in it must not cost a call its ping.
      const isUnsent = post.kind === "call" && post.tried_at === null;
      if (isUnsent) await bot.store.of(Posts).markTried(post, post.content, null);
      await outbox.awaitMessage(post.place, signal);
      if (isUnsent) await bot.store.of(Posts).markTried(post, post.content, bot.now());
    }
  }
}
