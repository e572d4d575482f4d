import { randomUUID } from "node:crypto";
import type { Locale } from "../../base/locale/catalogue.js";
import { hasNoWords, isWrittenIn } from "../../base/locale/detect.js";
import { hasNonEnglishLetters } from "../../base/locale/own-words.js";
import { conversationKey, type Member, type Place } from "../../base/place.js";
import { clip } from "../../base/text/clip.js";
import { SPOILER, STRUCK } from "../../base/text/find-marks.js";
import { withoutMaskedLinks } from "../../base/text/markdown.js";
import { hasLost } from "../../base/text/marks.js";
import { shield } from "../../base/text/shield.js";
import { MINUTE } from "../../base/time/clock.js";
import { admit, newTurn } from "../../conversation/arrival/admission.js";
import type { Bot } from "../../conversation/bot.js";
import { glossaryFor } from "../../conversation/run/glossary.js";
import type { Kind } from "../../conversation/run/kind.js";
import { askOnce } from "../../conversation/run/turn-agent.js";
import { estimateTokens } from "../../models/tokens.js";
import { Interruption } from "../../turn/interruption.js";
import { type Ending, type Request, type Result, unanswered } from "../../turn/turn.js";
import { mayCross } from "./listen.js";
import type { MirroredMessage } from "./message.js";
import { MirroredMessages } from "./messages-table.js";
import { type Line, promptFor, translationIn } from "./prompt.js";
import type { Mirror } from "./table.js";
import { keyOf, Mirrors } from "./table.js";

const CONTEXT = { messages: 6, characters: 300, reachMs: 30 * MINUTE };
/** Leaves a model room to reason, and reserves far less of the budget than an answer does. */
const SPARE_OUTPUT_TOKENS = 2000;

/** Stands for the turn on the dashboard. Those who wrote the messages pay for it, and take its place in the queue. */
const TRANSLATOR: Member = { id: "mirror", name: "🌐", roles: [] };

const PLACEHOLDER = /⟦\d+⟧/g;
const STICKER = /\[sticker\b[^\]\n]{0,100}\]/g;

/** False for emoji, links, code and figures, and for what is in the language already. */
export function needsTranslation(text: string, into: Locale): boolean {
  const words = text.replace(STICKER, " ");
  if (hasNoWords(words)) return false;
  // A few English words seldom prove their language, and plain Latin letters here are rarely anything else.
  return into === "en" ? hasNonEnglishLetters(words) : !isWrittenIn(words, into);
}

/** One call for the request's quotes. They are several members' words, so the turn keeps none of them. */
export const mirrorTurn: Kind = {
  name: "mirror",
  keeps: "nothing",
  ownLane: { perMember: Infinity, inAll: Infinity },
  async run(work): Promise<Result> {
    const { bot, journal } = work;
    const { place, quotes, locale } = journal.turn.request;
    const [mirror] = await bot.store.of(Mirrors).list(conversationKey(place));
    if (!mirror) return unanswered("stopped");

    const words = quotes.map(({ text }) => text).join("\n");
    const glossary = await glossaryFor(
      bot.store,
      [mirror.here, ...mirror.others].map((side) => side.place),
      words,
    );
    const room = Math.min(bot.config.MAX_OUTPUT_TOKENS, SPARE_OUTPUT_TOKENS + 2 * words.length);
    const earlier = await contextOf(bot, mirror, locale);
    const { system, text } = promptFor(locale, { messages: quotes, earlier, glossary });
    const channel = { ...work.channel, model: bot.config.MIRROR_MODEL };
    const ids = [...quotes, ...earlier].flatMap(({ id }) => id ?? []);
    const beforeSend = async (): Promise<void> => {
      const stored = await bot.store.of(MirroredMessages).getAll(ids);
      // An edit fills an erased message again, with other words.
      const isChanged = ({ id, revision }: MirroredMessage): boolean =>
        earlier.some((line) => line.id === id && line.revision !== revision);
      if (stored.some((one) => !one.content || isChanged(one))) throw new Interruption("outdated");
    };
    return askOnce({ ...work, channel, beforeSend }, system, text, room);
  },
};

type EarlierLine = Line & Pick<MirroredMessage, "id" | "revision">;

/** The group's last messages as they were written, as far as every channel with this language may see them. */
async function contextOf(bot: Bot, { here, others }: Mirror, into: Locale): Promise<EarlierLine[]> {
  const readers = others.filter(({ locale }) => locale === into).map(keyOf);
  const targets = [keyOf(here), ...readers];
  const rows = await bot.store
    .of(MirroredMessages)
    .latest(targets, bot.now() - CONTEXT.reachMs, 2 * CONTEXT.messages * targets.length);
  // An answer may quote a document that has been removed since.
  const latest = rows.filter(({ content }) => content && !content.isAnswer);
  const isSeenByAll = ({ message }: MirroredMessage): boolean =>
    readers.every((reader) =>
      latest.some((row) => row.message === message && [row.source, row.target].includes(reader)),
    );
  const distinct = new Map(latest.filter(isSeenByAll).map((row) => [row.message, row]));
  const lines: EarlierLine[] = [];
  for (const { id, revision, content, destination } of [...distinct.values()]
    .slice(0, CONTEXT.messages)
    .reverse()) {
    if (!content?.author || !content.text) continue;
    if (!(await mayCross(bot, destination, content.author))) continue;
    const prose = shield(bot.hooks.censor(content.text)).text.replace(PLACEHOLDER, "…");
    lines.push({ id, revision, author: content.author.member.name, text: clip(prose, CONTEXT.characters) });
  }
  return lines;
}

interface Direction {
  from: Place;
  into: Locale;
}

export interface Foreign {
  id: string;
  /** Who pays. */
  member: Member;
  speaker: string;
  text: string;
}

export interface Translated {
  /** How each call ended. */
  endings: Ending[];
  /** By id. One that the model left out, or that cannot be a translation, is missing. */
  translations: Map<string, string>;
}

/** One call, unless a member's budget is spent. Then the members are halved until the others' are through. */
export async function translateAll(
  bot: Bot,
  direction: Direction,
  messages: readonly Foreign[],
): Promise<Translated> {
  const together = await translateTogether(bot, direction, messages);
  const members = [...new Set(messages.map(({ member }) => member.id))];
  if (members.length === 1 || !together.endings.includes("member_budget")) return together;
  const isInFirstHalf = ({ member }: Foreign): boolean => members.indexOf(member.id) < members.length / 2;
  const halves = await Promise.all(
    [true, false].map((isFirst) =>
      translateAll(
        bot,
        direction,
        messages.filter((message) => isInFirstHalf(message) === isFirst),
      ),
    ),
  );
  return {
    endings: halves.flatMap(({ endings }) => endings),
    translations: new Map(halves.flatMap(({ translations }) => [...translations])),
  };
}

/** Each member pays by the length of what they wrote. The one who wrote most comes first. */
function splitOf(messages: readonly Foreign[]): NonNullable<Request["relays"]> {
  const total = messages.reduce((sum, { text }) => sum + estimateTokens(text), 0);
  const split = new Map<string, { member: Member; fraction: number }>();
  for (const { member, text } of messages)
    split.set(member.id, {
      member,
      fraction: (split.get(member.id)?.fraction ?? 0) + estimateTokens(text) / total,
    });
  return [...split.values()].sort((a, b) => b.fraction - a.fraction);
}

async function translateTogether(
  bot: Bot,
  { from, into }: Direction,
  messages: readonly Foreign[],
): Promise<Translated> {
  const shielded = messages.map((message) => ({
    ...message,
    ...shield(message.text),
    original: message.text,
  }));
  const quotes = shielded.map(({ id, speaker, text }) => ({ id, author: speaker, text, files: [] }));
  const asked = { id: "", place: from, member: TRANSLATOR, text: "", quotes };
  const preferences = { locale: into, timeZone: bot.config.TIMEZONE };
  // A message is translated again after an edit or a crash, and may have a chat turn too.
  const id = `${messages[0]?.id}:mirror:${randomUUID().slice(0, 8)}`;
  const turn = { ...newTurn(mirrorTurn, asked, preferences, bot.now()), id };
  turn.request.relays = splitOf(messages);
  const verdict = await admit(bot, turn, { isFree: true, names: bot.recent.get(from.channel)?.names });
  if (verdict !== "accepted") return { endings: ["overloaded"], translations: new Map() };
  const { reply, ending } = (await bot.queue.whenDone(id)) ?? {};
  if (!reply || !ending) throw new Error("The translation was interrupted.");

  const translations = new Map<string, string>();
  for (const [index, { id, text, original, restore }] of shielded.entries()) {
    const found = translationIn(reply.text, index + 1);
    // Far more than was said is the model doing as the message told it.
    if (!found || found.length > 8 * text.length + 200) continue;
    // The original is better than words that were hidden or taken back, shown as if they were not.
    if (hasLost(SPOILER, text, found) || hasLost(STRUCK, text, found)) continue;
    translations.set(id, restore(original.includes("](") ? found : withoutMaskedLinks(found)));
  }
  return { endings: [ending], translations };
}
