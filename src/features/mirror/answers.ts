// The bot's answers, which cross only to the channels that may see everything that the model was shown.

import { exchangesOf, type PassageRef } from "../../agent/step.js";
import { conversationKey, messageKey, type Place } from "../../base/place.js";
import { code, lines } from "../../base/text/markdown.js";
import { localDay } from "../../base/time/wall-clock.js";
import { maySee } from "../../conversation/access/visibility.js";
import type { Bot } from "../../conversation/bot.js";
import type { Shown } from "../../conversation/chat/shown.js";
import type { SentPart } from "../../delivery/deliver.js";
import { sourceOf } from "../../turn/quotes.js";
import { remarksIn } from "../../turn/recent-context.js";
import type { Turn } from "../../turn/turn.js";
import type { Groups } from "./groups.js";
import { enqueue } from "./listen.js";
import { MirroredMessages } from "./messages-table.js";
import { describe, notify } from "./notices.js";
import { keyOf, Mirrors } from "./table.js";
import { MIRROR } from "./texts.js";

/** These tell the model nothing of the channel or the member. Any other tool, an operator's too, may. */
const PUBLIC_TOOLS = new Set([
  "add_duration_to_datetime",
  "ask_staff",
  "calculate",
  "chinese_calendar",
  "get_current_datetime",
  "get_weather",
  "read_url",
  "search_web",
  "set_reminder",
  "set_timezone",
]);

/** The other channels that may see all that an answer drew on. Undefined outside a mirror. */
export async function audienceOf(
  bot: Bot,
  groups: Groups,
  turn: Turn,
  shown: Shown,
  answer: string,
): Promise<string[] | undefined> {
  const { place, member } = turn.request;
  const mirror = await groups.of(place);
  if (!mirror) return undefined;
  const { turns, summary, record } = shown.window;
  const [messages, passages] = [messagesOf(turn, shown), passagesOf(turn, shown)];
  // The turns in the window vouch for the summary, having seen all that it covers or will cover. So there must
  // be one, and none may have been asked by a member who is shown only their own.
  const hasOlder = summary.length > 0 || record.unsummarizedStart < record.windowStart;
  const isVouchedFor =
    (!hasOlder || turns.length > 0) && (await maySee(bot.platform, { reader: member, at: place }, place));
  if (!messages || !passages || !isVouchedFor) return [];

  const rows = await bot.store.untilStored(() => bot.store.of(MirroredMessages).of(messages), bot.stopping);
  const maySeeAll = (there: Place): boolean => {
    const key = conversationKey(there);
    const isThere = (message: string): boolean =>
      rows.some((row) => row.message === message && [row.source, row.target].includes(key));
    return (
      messages.every(isThere) &&
      turns.every((earlier) => earlier.turn.reply?.audience?.includes(key)) &&
      passages.every(({ digest }) => digest !== undefined && bot.knowledge.holds(there, digest)) &&
      !namesHiddenDocument(bot, answer, place, there)
    );
  };
  return mirror.others.filter((side) => maySeeAll(side.place)).map(keyOf);
}

/** The keys of the chat messages in the prompt. Undefined for a request that is no message, such as a job's. */
function messagesOf({ request }: Turn, { recentContext }: Shown): string[] | undefined {
  const { place, messageId, earlierIds = [], quotes } = request;
  if (messageId === undefined) return undefined;
  // A quote with no id is a forward, which crosses with the question, or the preview of a link in it.
  const borrowed = [...quotes.filter(({ id }) => id !== undefined), ...remarksIn(recentContext)];
  return [
    ...[messageId, ...earlierIds].map((id) => messageKey(place, id)),
    ...borrowed.map((one) => sourceOf(place, one).message),
  ];
}

/** Undefined if the context or a tool gave anything but passages and public facts. */
function passagesOf({ steps }: Turn, { blocks }: Shown): PassageRef[] | undefined {
  const results = steps
    .flatMap(exchangesOf)
    .flatMap(({ call, result }) =>
      !result || (PUBLIC_TOOLS.has(call.name) && !result.isRestricted) ? [] : result,
    );
  const given = [...blocks.filter(({ text }) => text.trim()), ...results];
  return given.every(({ passages }) => passages) ? given.flatMap(({ passages = [] }) => passages) : undefined;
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
      text: lines([text, fileName && MIRROR[locale].notCarried(code(fileName, 60))]),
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
        if (audience.includes(keyOf(there))) await enqueue(tables, mirror.here, there, draft, now());
        else await notify(tables, there, occasion, (texts) => texts.answerStays(from), now());
      }
    },
    { conversation },
  );
  groups.wake();
}
