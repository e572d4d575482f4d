// Calling a person. This is the only place that decides on a ping.
import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { messageKey } from "../../base/place.js";
import { clip, wellFormed } from "../../base/text/clip.js";
import { DAY, HOUR } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Work } from "../../conversation/run/kind.js";
import { LANGUAGES } from "../../conversation/run/translate.js";
import type { Tables } from "../../store/store.js";
import { type Desk, DesksTable } from "./desks-table.js";
import { Posts } from "./posts-table.js";
import { keepQuestion, MAX_QUESTION_LENGTH, newQuestion } from "./question.js";
import { type Question, Questions } from "./questions-table.js";
import type { HelpDesks } from "./state.js";
import { DESK } from "./texts.js";

export const ASK_STAFF = "ask_staff";

/** Past any of these, a question is opened without a ping. */
const PINGS = { memberDaily: 5, conversationHourly: 5, deskHourly: 30 };
/** So long, a member who waits for staff in a conversation causes no further ping there. */
const WAITING_MS = 6 * HOUR;

/** "listed" is open, with no ping. "waiting" is the same, behind an earlier call of the same member. */
export type CallOutcome = "called" | "listed" | "waiting";

/**
 * Opens a question and, within the limits, stores the message that pings staff. Calling again for the same
 * question never pings again, so neither can a crash.
 * @param summary the question as the model puts it to staff
 * @returns undefined if the question has been erased
 */
export async function callStaff(
  bot: Bot,
  state: HelpDesks,
  desk: Desk,
  asked: Question,
  summary?: string,
): Promise<CallOutcome | undefined> {
  const now = bot.now();
  const outcome = await bot.store.transaction(async (tables): Promise<CallOutcome | undefined> => {
    const question = await keepQuestion(tables, asked);
    if (!question) return undefined;
    const { id, conversation, member, place, asker, messageId, sentAt, turn } = question;
    await tables
      .of(DesksTable)
      .raise(conversation, member, { quiet_at: await quietFrom(tables, question, sentAt) });
    if (question.called_at !== null) {
      await tables.of(Questions).update([id], { status: "open" });
      return question.status === "open" && question.pinged ? "called" : "listed";
    }
    const decided = await decide(tables, question, now);
    await tables
      .of(Questions)
      .update([id], { status: "open", called_at: now, pinged: Number(decided === "called") });
    if (decided !== "called") return decided;
    const content = {
      author: asker,
      text: summary ?? question.text,
      language: desk.language,
      replyTo: messageId,
      after: turn,
      role: desk.role,
      manager: desk.manager,
    };
    const message = messageId === undefined ? turn : messageKey(place, messageId);
    await tables.of(Posts).insert({ message, kind: "call" }, id, place, content, now);
    return decided;
  });
  state.wake();
  return outcome;
}

/** Just after all that the asker has said to the bot, by the platform's clock. */
async function quietFrom(
  tables: Tables,
  { conversation, member }: Question,
  sentAt: number,
): Promise<number> {
  const asker = await tables.of(DesksTable).askerIn(conversation, member);
  return Math.max(sentAt, asker?.addressed_at ?? 0) + 1;
}

async function decide(
  tables: Tables,
  { server, member, conversation, desk }: Question,
  now: number,
): Promise<CallOutcome> {
  const pings = (await tables.of(Questions).callsSince(server, now - DAY)).filter(({ pinged }) => pinged);
  const within = (ms: number): typeof pings => pings.filter(({ called_at }) => (called_at ?? 0) > now - ms);
  if (
    within(WAITING_MS).some(
      (call) => call.member === member && call.conversation === conversation && call.status === "open",
    )
  )
    return "waiting";
  const isWithinLimits =
    pings.filter((call) => call.member === member).length < PINGS.memberDaily &&
    within(HOUR).filter((call) => call.conversation === conversation).length < PINGS.conversationHourly &&
    within(HOUR).filter((call) => call.desk === desk).length < PINGS.deskHourly;
  return isWithinLimits ? "called" : "listed";
}

/** @param mayCall false where nobody has asked the bot */
export function askStaffTool({ bot, journal }: Work, state: HelpDesks, desk: Desk, mayCall: boolean): Tool {
  return defineTool({
    name: ASK_STAFF,
    description:
      "Passes the question to this community's staff, who answer here later. Call it at most once.",
    input: z.object({
      question: z
        .string()
        .trim()
        .min(1)
        .describe(`What the member needs and has tried, to be read alone, in ${LANGUAGES[desk.language]}.`),
    }),
    recovery: "keyed",
    async run({ question }, { locale }) {
      if (!mayCall)
        throw new ToolError("Not called: nobody asked you. Stay silent unless a passage answers.");
      const summary = wellFormed(clip(question, MAX_QUESTION_LENGTH));
      const outcome = await callStaff(bot, state, desk, await newQuestion(bot, desk, journal.turn), summary);
      if (!outcome) throw new ToolError("The question has been withdrawn.");
      const content = "The question is open for staff, and the member is shown that. Promise no time.";
      return { content, display: DESK[locale].calls[outcome] };
    },
  });
}
