// The help desk's kind of turn: search, then one call to the model, then real sources.
import { exchangesOf } from "../../agent/step.js";
import { conversationKey, memberKey } from "../../base/place.js";
import { isCalledByName } from "../../conversation/arrival/attention.js";
import { chat, converse, type Manner } from "../../conversation/chat/answer.js";
import type { Kind, Work } from "../../conversation/run/kind.js";
import { systemPrompt } from "../../memory/system-prompt.js";
import type { Button } from "../../platforms/message.js";
import { type Ending, type Result, unanswered } from "../../turn/turn.js";
import { isQuiet } from "./attention.js";
import { ASK_STAFF, askStaffTool, callStaff } from "./call.js";
import { describeSources, draftOf, type Reading, readAnswer, UNKNOWN } from "./citations.js";
import { type Desk, DesksTable } from "./desks-table.js";
import { withoutGoneTaught } from "./outdated.js";
import { keepQuestion, newQuestion, wordsOfQuestion } from "./question.js";
import { type Question, Questions } from "./questions-table.js";
import { Retrieval } from "./retrieval.js";
import type { HelpDesks } from "./state.js";
import { DESK } from "./texts.js";

export const HELP_KIND = "help";

const DUTY = `This place is the community's help desk. Numbered passages from its documents and its staff follow the latest message. Answer from those alone, never from what you know or guess, and keep to any warning in them. A staff answer that fits the question outranks the documents, and a newer one an older.

After each statement, put the number of its passage in brackets, like [2]. Write no list of sources: the program adds the links. Your earlier answers are shown without their numbers, but every new one needs them.

If no passage answers, call search_knowledge with other words, and in the other language if the documents may be in that. If there is still no answer, start your reply with ${UNKNOWN}, say plainly that the documents do not cover it, and call ${ASK_STAFF} if it is a real question about this community. Call it too when the member wants a person, or says that the answer did not work. A greeting needs no passage.

You cannot keep anything for later. Staff who want everyone to be given an answer use /teach.`;

/** The member withdrew the question, or said nothing that staff could read. */
const NEED_NO_PERSON: readonly Ending[] = ["answered", "silent", "stopped", "unheard"];
const MAY_HELP = 3;

/** "overheard" is a message that only `answer_all` brings, and "follow_up" one by a post's owner. */
type Occasion = "asked" | "follow_up" | "overheard";

export function helpKind(state: HelpDesks): Kind {
  return {
    name: HELP_KIND,
    // Passages are found anew for each question, so the window needs only what was posted.
    keeps: "result",
    async run(given): Promise<Result> {
      const work = await withoutGoneTaught(given, state);
      const desk = await state.at(work.journal.turn.request.place);
      if (!desk) return chat.run(work);
      const occasion = await occasionOf(work);
      return occasion ? answer(work, state, desk, occasion) : unanswered("silent");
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

async function answer(work: Work, state: HelpDesks, desk: Desk, occasion: Occasion): Promise<Result> {
  const { bot, journal, channel } = work;
  const retrieval = new Retrieval(work, state);
  const shown = (): string => retrieval.shown + wordsOfQuestion(journal.turn.request);
  const manner: Manner = {
    preamble: {
      system: systemPrompt(bot.config.SYSTEM_PROMPT, channel.persona, DUTY),
      tools: [askStaffTool(work, state, desk, occasion !== "overheard"), retrieval.tool()],
      toolChoice: "auto",
      maxOutputTokens: bot.config.MAX_OUTPUT_TOKENS,
      maxSearches: 0,
    },
    prefetch: retrieval.prefetch,
    // Whether an overheard message gets an answer at all shows only at its end.
    draftOf: (text) => (occasion === "overheard" ? undefined : draftOf(text, retrieval.passages, shown())),
  };
  const beforeSend = async (): Promise<void> => {
    await work.beforeSend();
    retrieval.checkFirst();
  };
  const result = await converse({ ...work, beforeSend }, manner);
  const hasFailed = !NEED_NO_PERSON.includes(result.ending);
  // What `converse` gives in place of a missing answer is raw search results.
  const said = journal.turn.steps.at(-1)?.content.some(({ type }) => type === "text") ? result.text : "";
  const reading = readAnswer(said, retrieval.passages, shown());
  const outcome = outcomeOf(work, reading, hasFailed);

  if (result.ending === "silent" || result.ending === "stopped") return { ...result, text: reading.text };
  if (occasion === "overheard" && outcome !== "answered")
    return unanswered(hasFailed ? result.ending : "silent");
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

function hasCalled({ journal }: Work): boolean {
  return journal.turn.steps
    .flatMap(exchangesOf)
    .some(({ call, result }) => call.name === ASK_STAFF && result?.isError === false);
}

function outcomeOf(
  work: Work,
  { cited, isUnknown }: Reading,
  hasFailed: boolean,
): NonNullable<Question["outcome"]> {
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
