import type { Reply } from "../../turn/turn.js";
// The bot's answers, which cross only to the channels that may see everything that the model was shown.

import { exchangesOf, type PassageRef } from "../../agent/step.js";
import { conversationKey, messageKey, type Place } from "../../base/place.js";
import { code, lines } from "../../base/text/markdown.js";
import { localDay } from "../../base/time/wall-clock.js";
import { maySee } from "../../conversation/access/visibility.js";
import type { Bot } from "../../conversation/bot.js";
import type { Shown } from "../../conversation/chat/shown.js";
import { transcriptNotices } from "../../conversation/chat/speech.js";
import type { SentPart } from "../../delivery/deliver.js";
import { sourceOf } from "../../turn/quotes.js";
import { remarksIn } from "../../turn/recent-context.js";
import type { Turn } from "../../turn/turn.js";
import type { Groups } from "./groups.js";
import { enqueue } from "./listen.js";
import { MirroredMessages } from "./messages-table.js";
import { describe, notify } from "./notices.js";
import { keyOf, Mirrors, type Side } from "./table.js";
import { MIRROR } from "./texts.js";

type Source = { passages?: readonly PassageRef[] | undefined; isPersonal?: boolean };

/** These tell the model nothing of the channel or the member. Any other tool, an operator's too, may. */
const PUBLIC_TOOLS = new Set([
  "add_duration_to_datetime",
  "ask_staff",
  "calculate",
  "chinese_calendar",
  "get_current_datetime",
  "get_weather",
  "read_url",
  "schedule_job",
  "search_web",
  "set_reminder",
  "set_timezone",
]);

/**
 * Undefined outside a mirror. What is personal holds back only the answer that it went into: later turns are not
 * shown it, and otherwise one member with a fact would keep everyone's answers from crossing.
 */
export async function audienceOf(
  bot: Bot,
  groups: Groups,
  turn: Turn,
  shown: Shown,
  answer: string,
): Promise<Reply["audience"]> {
  const { place } = turn.request;
  const mirror = await groups.of(place);
  if (!mirror) return undefined;
  const sources = sourcesOf(turn, shown.blocks);
  const hasSeenAll = await whoHasSeenAll(bot, turn, shown, sources);
  // A turn keeps what was confidential in it until it is delivered.
  const undelivered = shown.window.turns.filter((earlier) => earlier.turn.status === "answered");
  const isPersonal = [...sources, ...undelivered.flatMap((earlier) => sourcesOf(earlier.turn))].some(
    (source) => source.isPersonal,
  );
  const audience = { ofAnswer: [] as string[], ofTurn: [] as string[] };
  for (const there of mirror.others) {
    const since = Math.max(mirror.here.since, there.since);
    // Those who can read this channel can read the answer here. Only documents are still kept to their places.
    const readsHere = await maySee(bot.platform, { place: there.place }, place);
    const isAllowed = readsHere ? !followsHiddenDocument(bot, shown, there, since) : hasSeenAll(keyOf(there));
    if (!isAllowed || !areInReach(bot, sources, there.place)) continue;
    if (namesHiddenDocument(bot, answer, place, there.place)) continue;
    audience.ofTurn.push(keyOf(there));
    if (readsHere || !isPersonal) audience.ofAnswer.push(keyOf(there));
  }
  return audience;
}

/** Gives a test of whether the prompt held only documents, what is public or personal, and what has gone to a channel. */
async function whoHasSeenAll(
  bot: Bot,
  turn: Turn,
  shown: Shown,
  sources: readonly Source[],
): Promise<(channel: string) => boolean> {
  const { place, member } = turn.request;
  const messages = messagesOf(turn, shown);
  // A passage with no digest is a taught answer.
  const isKnown = ({ passages, isPersonal = false }: Source): boolean =>
    passages?.every(({ digest }) => digest !== undefined) ?? isPersonal;
  // A member who may not read the history is shown only their own turns, so theirs could not vouch for the rest.
  const seesAll = await maySee(bot.platform, { reader: member, at: place }, place);
  if (!seesAll || !sources.every(isKnown)) return () => false;

  const [rows, earlier] = await bot.store.untilStored(
    () => Promise.all([bot.store.of(MirroredMessages).of(messages), earlierTurns(bot, shown)]),
    bot.stopping,
  );
  return (channel) =>
    earlier.every(({ reply }) => reply?.audience?.ofTurn.includes(channel)) &&
    messages.every((key) =>
      rows.some((row) => row.message === key && [row.source, row.target].includes(channel)),
    );
}

/** Each turn vouches for those before it, and so for their summary. If the window has none, the last to leave it does. */
async function earlierTurns({ memory }: Bot, { window }: Shown): Promise<Turn[]> {
  const { conversation, turns, record } = window;
  if (turns.length > 0) return turns.map(({ turn }) => turn);
  return memory.turns(conversation, record.summary?.first ?? record.unsummarizedStart, record.windowStart, 1);
}

/** Whether an earlier turn drew on a document out of a channel's reach, or has stayed here since that joined. */
function followsHiddenDocument(bot: Bot, { window }: Shown, there: Side, since: number): boolean {
  return window.turns.some(
    ({ turn }) =>
      (turn.createdAt > since && turn.reply?.audience?.ofTurn.includes(keyOf(there)) === false) ||
      !areInReach(bot, sourcesOf(turn), there.place),
  );
}

/** The keys of the chat messages in the prompt. A job's request is no message. */
function messagesOf({ request }: Turn, { recentContext }: Shown): string[] {
  const { place, messageId, earlierIds = [], quotes } = request;
  const own = messageId === undefined ? [] : [messageId, ...earlierIds];
  // A quote with no id is a forward, which crosses with the question, or the preview of a link in it.
  const borrowed = [...quotes.filter(({ id }) => id !== undefined), ...remarksIn(recentContext)];
  return [...own.map((id) => messageKey(place, id)), ...borrowed.map((one) => sourceOf(place, one).message)];
}

/** What the context and the tools gave, but for what is public. */
function sourcesOf({ steps }: Turn, blocks: Shown["blocks"] = []): Source[] {
  const results = steps.flatMap(exchangesOf).flatMap(({ call, result }): Source[] => {
    if (!result || (PUBLIC_TOOLS.has(call.name) && !result.isRestricted)) return [];
    return [result.confidential ? { isPersonal: true } : result];
  });
  return [...blocks.filter(({ text }) => text.trim()), ...results];
}

/** Whether a place may draw on all the documents that these quote. */
function areInReach({ knowledge }: Bot, sources: readonly Source[], there: Place): boolean {
  const digests = sources.flatMap(({ passages = [] }) => passages.flatMap(({ digest }) => digest ?? []));
  return digests.every((digest) => knowledge.holds(there, digest));
}

/** The search tool's description lists some titles, so the model knows those without a search. */
function namesHiddenDocument({ knowledge }: Bot, answer: string, here: Place, there: Place): boolean {
  const namesIn = (place: Place): string[] => {
    const { titles, folders } = knowledge.overviewIn(place);
    return [...titles, ...folders].map((name) => name.toLowerCase());
  };
  const [known, said] = [namesIn(there), answer.toLowerCase()];
  return namesIn(here).some((name) => !known.includes(name) && said.includes(name));
}

/** Stores a part of an answer as it was posted. It counts as its asker's, who pays for it and can erase it. */
export async function takeAnswer(
  { store, config, now }: Bot,
  groups: Groups,
  { id: turn, request, reply, ending }: Turn,
  text: string,
  { id, index, fileName }: SentPart,
): Promise<void> {
  const { place, member, messageId, sentAt = 0, locale } = request;
  const audience = reply?.audience;
  if (!audience || ending !== "answered" || messageId === undefined) return;
  // What was heard in a quoted recording is its speaker's to erase, so it does not go with the asker's answer.
  const heard = transcriptNotices({ ...request, files: request.files.filter(({ isQuoted }) => isQuoted) });
  const said = heard.reduce((rest, notice) => rest.replace(notice, "").trimEnd(), text);
  if (!said && !fileName) return;
  const conversation = conversationKey(place);
  const draft = {
    message: messageKey(place, id),
    // A part that is sent again after a crash may get another id.
    answer: { turn, part: index },
    // Never before its question, whose time is the platform's.
    sentAt: Math.max(now(), sentAt + 1),
    content: {
      author: { place, member },
      isAnswer: true,
      text: lines([said, fileName && MIRROR[locale].notCarried(code(fileName, 60))]),
      files: [],
      repliesTo: index === 0 ? messageId : undefined,
    },
  };
  await store.transaction(
    async (tables) => {
      const [mirror] = await tables.of(Mirrors).list(conversation);
      if (!mirror || (await tables.history.countWithText([turn])) === 0) return;
      const question = await tables.of(MirroredMessages).of([messageKey(place, messageId)]);
      const asked = mirror.others.filter((side) => question.some(({ target }) => target === keyOf(side)));
      for (const there of asked) {
        const occasion = `answer stays:${conversation}:${localDay(now(), config.TIMEZONE)}`;
        const from = describe([mirror.here], there.locale);
        if (audience.ofAnswer.includes(keyOf(there))) await enqueue(tables, mirror.here, there, draft, now());
        else await notify(tables, there, occasion, (texts) => texts.answerStays(from), now());
      }
    },
    { conversation },
  );
  groups.wake();
}
