// The help desk's kind of turn: search, then one call to the model, then real sources.

import { type Exchange, exchangesOf } from "../../agent/step.js";
import { conversationKey, memberKey } from "../../base/place.js";
import { isCalledByName } from "../../conversation/arrival/attention.js";
import { chat, converse, type Manner } from "../../conversation/chat/answer.js";
import type { Kind, Work } from "../../conversation/run/kind.js";
import { onStorage, systemPrompt } from "../../memory/system-prompt.js";
import { textOf } from "../../models/messages.js";
import type { Button } from "../../platforms/message.js";
import { type Ending, type Result, unanswered } from "../../turn/turn.js";
import { isQuiet } from "./attention.js";
import { ASK_STAFF, askStaffTool, callStaff } from "./call.js";
import { describeSources, draftOf, type Reading, readAnswer, UNKNOWN } from "./citations.js";
import { type Desk, DesksTable } from "./desks-table.js";
import { withoutGoneTaught } from "./outdated.js";
import { isPleasantry, keepQuestion, newQuestion } from "./question.js";
import { type Question, Questions } from "./questions-table.js";
import { Retrieval } from "./retrieval.js";
import type { HelpDesks } from "./state.js";
import { DESK } from "./texts.js";

export const HELP_KIND = "help";

// With the tools, the prompt must stay above 1,024 tokens: a shorter one is not cached, and so costs more.
const DUTY = `This place is the community's help desk. Numbered passages from its documents and its staff follow the latest message. Answer from those alone, never from what you know or guess, and keep to any warning in them. A staff answer that fits the question outranks the documents, and a newer one an older.

The passages were found by a search, so some are about something else: pass over those without a word. One that shares the question's words but concerns another product, version or platform does not answer it. If two that fit disagree, say so and cite both.

Give the answer first, then only the steps and conditions that the member needs. Copy commands, code, settings, prices, dates and addresses exactly as a passage has them. When a passage is in another language than the member's, translate its prose, but leave those, and the names of buttons and menus, as they are. The member cannot see the passages, so never speak of "the passages" or "the context": say "the documents".

After each statement, put the number of its passage in brackets, like [2]. Write no list of sources: the program adds the links. Your earlier answers are shown without their numbers, but every new one needs them. For example: "A locker costs five yuan a day [1]. Pay at the front desk [1][3]."

If no passage answers, call search_knowledge with other words, and in the other language if the documents may be in that. If there is still no answer, start your reply with ${UNKNOWN}, say plainly that the documents do not cover it, and call ${ASK_STAFF} if it is a real question about this community. Call it too when the member wants a person, or says that the answer did not work. A greeting, or a question about this bot, needs no passage.

If the passages answer only a part, give that part and say which part they leave open. That they do not mention something does not show that it is impossible, free or allowed. Promise nothing on the staff's behalf, such as a refund, a fix or a date, and never ask for a password or a key.

You cannot keep anything for later. Staff who want everyone to be given an answer use /teach.`;

/** The member withdrew the question, or said nothing that staff could read. */
const NEED_NO_PERSON: readonly Ending[] = ["answered", "silent", "stopped", "unheard"];
const MAY_HELP = 3;

/** "overheard" is a message that only `answer_all` brings, and "follow_up" one by a post's owner. */
type Occasion = "asked" | "follow_up" | "overheard";

/** What the help desk made of its own answer. */
export interface Assessment extends Pick<Reading, "cited"> {
  outcome: NonNullable<Question["outcome"]>;
}

export function helpKind(state: HelpDesks, onAssessed?: (assessment: Assessment) => void): Kind {
  return {
    name: HELP_KIND,
    // Passages are found anew for each question, so the window needs only what was posted.
    keeps: "result",
    async run(given): Promise<Result> {
      const work = await withoutGoneTaught(given, state);
      const desk = await state.at(work.journal.turn.request.place);
      if (!desk) return chat.run(work);
      const occasion = await occasionOf(work);
      return occasion ? answer(work, state, desk, occasion, onAssessed) : unanswered("silent");
    },
  };
}

/** Undefined if staff have joined in while an unaddressed message waited. */
async function occasionOf({ bot, journal }: Work): Promise<Occasion | undefined> {
  const { request, createdAt, steps } = journal.turn;
  const { place, member, text, mayBeSilent, sentAt = createdAt } = request;
  if (!mayBeSilent || (await isCalledByName(bot, { place, text, sentAt }))) return "asked";
  const asker = await bot.store.of(DesksTable).askerIn(conversationKey(place), memberKey(place, member));
  if (steps.length === 0 && isQuiet(asker, sentAt)) return undefined;
  return request.isOverheard ? "overheard" : "follow_up";
}

async function answer(
  work: Work,
  state: HelpDesks,
  desk: Desk,
  occasion: Occasion,
  onAssessed?: (assessment: Assessment) => void,
): Promise<Result> {
  const { bot, journal, channel } = work;
  const retrieval = new Retrieval(work, state);
  const manner: Manner = {
    preamble: {
      system: systemPrompt(
        bot.config.SYSTEM_PROMPT,
        channel.persona,
        DUTY,
        onStorage(bot.config.RETENTION_DAYS),
      ),
      tools: [askStaffTool(work, state, desk, occasion !== "overheard"), retrieval.tool()],
      toolChoice: "auto",
      maxOutputTokens: bot.config.MAX_OUTPUT_TOKENS,
      maxSearches: 0,
    },
    prefetch: retrieval.prefetch,
    // Whether an overheard message gets an answer at all shows only at its end.
    draftOf: (text) =>
      occasion === "overheard" ? undefined : draftOf(text, retrieval.passages, retrieval.shown),
  };
  const result = withWordsBesideCall(work, await converse(work, manner));
  const hasFailed = !NEED_NO_PERSON.includes(result.ending);
  // What `converse` gives in place of a missing answer is raw search results.
  const hasText = journal.turn.steps.at(-1)?.content.some(({ type }) => type === "text");
  const said = hasText || !hasFailed ? result.text : "";
  const reading = readAnswer(said, retrieval.passages, retrieval.shown);
  const outcome = outcomeOf(work, reading, hasFailed);
  onAssessed?.({ outcome, cited: reading.cited });

  if (result.ending === "silent" || result.ending === "stopped") return { ...result, text: reading.text };
  if (occasion === "overheard" && outcome !== "answered")
    return unanswered(hasFailed ? result.ending : "silent");
  if (outcome === "uncited" && isPleasantry(journal.turn.request)) return { ...result, text: reading.text };
  work.joinWindow.end();
  const question = await newQuestion(bot, desk, journal.turn);
  await bot.store.transaction(
    async (tables) => {
      if (await keepQuestion(tables, question)) await tables.of(Questions).update([question.id], { outcome });
    },
    { conversation: question.conversation },
  );

  const { locale } = journal.turn.request;
  const texts = DESK[locale];
  const isLost = hasFailed && reading.text === "";
  const call =
    isLost && occasion === "asked" && !hasCalled(work) && (await callStaff(bot, state, desk, question));
  const offers = offersOn(question, work, { mayVote: !isLost, mayCall: !call && !hasCalled(work) });
  const sources = isLost
    ? describeSources(retrieval.passages.filter(({ link }) => link).slice(0, MAY_HELP), locale, texts.mayHelp)
    : describeSources(reading.cited, locale);
  return {
    ...result,
    text: reading.text || (reading.isUnknown ? texts.unknown : ""),
    buttons: offers.buttons,
    footnotes: [call && texts.calls[call], offers.hint, sources].flatMap((line) => line || []),
  };
}

/** A model that has said its piece beside its call for staff often has nothing to add after it. */
function withWordsBesideCall(work: Work, result: Result): Result {
  if ((result.ending !== "empty" && result.ending !== "silent") || !hasCalled(work)) return result;
  const { content = [] } = work.journal.turn.steps.find((step) => exchangesOf(step).some(isCall)) ?? {};
  return { ...result, ending: "answered", text: textOf(content) };
}

function isCall({ call, result }: Exchange): boolean {
  return call.name === ASK_STAFF && result?.isError === false;
}

function hasCalled({ journal }: Work): boolean {
  return journal.turn.steps.flatMap(exchangesOf).some(isCall);
}

function outcomeOf(work: Work, { cited, isUnknown }: Reading, hasFailed: boolean): Assessment["outcome"] {
  if (isUnknown || hasCalled(work)) return "unknown";
  if (cited.length > 0) return "answered";
  return hasFailed ? "unknown" : "uncited";
}

/** Where there are no buttons, one line is less in the way than a command for each. */
function offersOn(
  { id }: Question,
  { bot, journal }: Work,
  { mayVote, mayCall }: { mayVote: boolean; mayCall: boolean },
): { buttons?: Button[]; hint?: string } {
  const texts = DESK[journal.turn.request.locale];
  if (!bot.platform.limits.buttons)
    return { hint: [mayVote && texts.voteHint, mayCall && texts.callHint].filter(Boolean).join(" ") };
  const votes = mayVote
    ? [
        { label: "👍", vote: "up" },
        { label: "👎", vote: "down" },
      ]
    : [];
  return {
    buttons: [
      ...votes.map(({ label, vote }) => ({ label, command: "feedback", options: { vote, id } })),
      ...(mayCall ? [{ label: texts.callButton, command: "staff", options: { id } }] : []),
    ],
  };
}
