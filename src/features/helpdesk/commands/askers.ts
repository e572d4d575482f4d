// The commands behind the buttons under an answer.
import { inEveryLocale } from "../../../base/locale/catalogue.js";
import { conversationKey, memberKey } from "../../../base/place.js";
import { clip, wellFormed } from "../../../base/text/clip.js";
import { paragraphs } from "../../../base/text/markdown.js";
import { withSpoilerClosed } from "../../../base/text/marks.js";
import { HOUR } from "../../../base/time/clock.js";
import { admit, newTurn } from "../../../conversation/arrival/admission.js";
import type { Bot } from "../../../conversation/bot.js";
import type { Answer, Call, Command } from "../../../conversation/commands/command.js";
import { choicesOf } from "../../../conversation/commands/options.js";
import type { Kind } from "../../../conversation/run/kind.js";
import { CHAT } from "../../../conversation/texts.js";
import { HELP_KIND } from "../answer.js";
import { callStaff } from "../call.js";
import { keepQuestion, MAX_QUESTION_LENGTH, newQuestion, questionAround } from "../question.js";
import { type Question, Questions } from "../questions-table.js";
import type { HelpDesks } from "../state.js";
import { DESK } from "../texts.js";

const MAX_MESSAGE_LENGTH = 500;
/** After so long, words for the staff are a question of their own. */
const SAME_MATTER_MS = HOUR;

/** The question that a button names or a typed command replies to. Null if it does neither. */
async function namedQuestion(
  { place, options, target }: Call,
  bot: Bot,
): Promise<Question | undefined | null> {
  if (options.id === undefined)
    return (target?.id && (await questionAround(bot, place, { ...target, id: target.id }))) || null;
  const question = /^\w+$/.test(options.id) ? await bot.store.of(Questions).get(options.id) : undefined;
  return question?.conversation === conversationKey(place) ? question : undefined;
}

export const feedbackCommand: Command = {
  name: "feedback",
  typedAs: { "zh-CN": "反馈", "zh-TW": "回饋" },
  description: inEveryLocale(DESK, (texts) => texts.feedback.command),
  shownTo: "member",
  options: [
    {
      name: "vote",
      typedAs: { "zh-CN": "评价", "zh-TW": "評價" },
      description: inEveryLocale(DESK, (texts) => texts.feedback.option),
      required: true,
      choices: choicesOf(DESK, ({ feedback: { up, down } }) => ({ up, down })),
    },
  ],
  isImpersonal: true,
  readsReply: true,
  repeatable: true,
  async run(call, bot): Promise<Answer> {
    const { place, member, options, locale } = call;
    const texts = DESK[locale].feedback;
    if (options.vote === undefined) return { text: texts.needsVote };
    const [table, key] = [bot.store.of(Questions), memberKey(place, member)];
    const conversation = conversationKey(place);
    const latest = async (): Promise<Question | undefined> =>
      (await table.latest({ conversation, member: key }, 1))[0] ??
      (await table.latest({ conversation }, 1))[0];
    const named = await namedQuestion(call, bot);
    const question = named === null ? await latest() : named;
    if (!question) return { text: texts.noAnswer, isQuiet: true };
    await table.vote(question.id, key, options.vote === "up" ? 1 : -1);
    const mayCall = options.vote === "down" && question.member === key && question.status !== "open";
    return {
      text: options.vote === "up" ? texts.thanks : paragraphs(texts.sorry, mayCall && DESK[locale].callHint),
      isQuiet: true,
    };
  },
};

/** The new words stay whole, and the question gives way to them. */
function addWords({ store }: Bot, asked: Question, words: string): Promise<void> {
  return store.transaction(async (tables) => {
    const question = await keepQuestion(tables, asked);
    if (!question || question.text.includes(words)) return;
    const earlier = withSpoilerClosed(clip(question.text, MAX_QUESTION_LENGTH - words.length - 3));
    await tables.of(Questions).reword(question.id, { text: `${earlier}\n${words}`, summary: undefined });
  });
}

export function staffCommand(state: HelpDesks, kind: Kind): Command {
  return {
    name: "staff",
    typedAs: { "zh-CN": "找人工", "zh-TW": "找真人" },
    description: inEveryLocale(DESK, (texts) => texts.staff.command),
    shownTo: "member",
    options: [
      {
        name: "message",
        typedAs: { "zh-CN": "留言", "zh-TW": "留言" },
        description: inEveryLocale(DESK, (texts) => texts.staff.option),
        isProse: true,
      },
    ],
    isImpersonal: true,
    readsReply: true,
    repeatable: true,
    spareRequests: 2,
    async run(call, bot): Promise<Answer> {
      const { place, member, locale, isMuted } = call;
      const texts = DESK[locale];
      const quietly = (text: string): Answer => ({ text, isQuiet: true });
      const desk = await state.at(place);
      if (!desk) return quietly(texts.staff.noDesk);
      if (isMuted) return quietly(texts.staff.muted);
      const words = wellFormed(call.options.message ?? "").trim();
      if (words.length > MAX_MESSAGE_LENGTH) return quietly(texts.staff.tooLong(MAX_MESSAGE_LENGTH));
      if (bot.hooks.censor(words) !== words) return quietly(CHAT[locale].refused.blocked_words);
      const key = memberKey(place, member);
      // From the turn, which may still be running, or have ended in a crash.
      const latest = async (): Promise<Question | undefined> => {
        const turn = await bot.store.history.lastOf(conversationKey(place), key);
        const isBygone = words !== "" && bot.now() - (turn?.createdAt ?? 0) > SAME_MATTER_MS;
        return turn?.kind === HELP_KIND && !isBygone ? newQuestion(bot, desk, turn) : undefined;
      };
      const named = await namedQuestion(call, bot);
      let question = named === null ? await latest() : named;
      if (question && question.member !== key) return quietly(texts.staff.notYours);
      if (question && words) await addWords(bot, question, words);
      else if (words) {
        // A question is kept and erased with its turn, so the words become one.
        const turn = newTurn(
          kind,
          { id: call.id, place, member, text: words },
          { locale, timeZone: call.timeZone },
          bot.now(),
        );
        const verdict = await admit(bot, turn, { names: call.names });
        if (verdict !== "accepted" && verdict !== "duplicate") return quietly(CHAT[locale].refused[verdict]);
        question = await newQuestion(bot, desk, turn);
      }
      const outcome = question && (await callStaff(bot, state, desk, question));
      return outcome ? { text: texts.calls[outcome] } : quietly(texts.staff.askFirst);
    },
  };
}
