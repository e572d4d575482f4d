import { randomUUID } from "node:crypto";
import type { Locale } from "../../base/locale/catalogue.js";
import { hasNoWords, isWrittenIn } from "../../base/locale/detect.js";
import { withoutLiterals } from "../../base/locale/own-words.js";
import { conversationKey, type Member } from "../../base/place.js";
import { clip } from "../../base/text/clip.js";
import { withoutMaskedLinks } from "../../base/text/markdown.js";
import { shield } from "../../base/text/shield.js";
import { MINUTE } from "../../base/time/clock.js";
import { admit, newTurn } from "../../conversation/admission.js";
import type { Bot } from "../../conversation/bot.js";
import { glossaryFor } from "../../conversation/glossary.js";
import type { Kind } from "../../conversation/kind.js";
import { askOnce } from "../../conversation/single-call.js";
import type { Mirror } from "../../store/tables/mirrors.js";
import type { Ending, Result } from "../../turn/turn.js";
import { mayCross } from "./listen.js";
import { pairsOf } from "./pairs.js";
import { type Line, promptFor, translationIn } from "./prompt.js";

const CONTEXT = { messages: 6, characters: 300, reachMs: 30 * MINUTE };
/** Leaves a model room to reason, and reserves far less of the budget than an answer does. */
const SPARE_OUTPUT_TOKENS = 2000;

/** All mirrors take their turns at the model as one member, who is on nobody's rate. */
const TRANSLATOR: Member = { id: "mirror", name: "🌐", roles: [] };

const PLACEHOLDER = /⟦\d+⟧/g;
const STICKER = /\[sticker\b[^\]\n]{0,100}\]/g;

/** False for emoji, links, code and figures, and for what is in the language already. */
export function needsTranslation(text: string, into: Locale): boolean {
  const words = text.replace(STICKER, " ");
  if (hasNoWords(words)) return false;
  // A few English words seldom prove their language, and plain Latin letters here are rarely anything else.
  return into === "en" ? /[^\P{L}a-zA-Z]/u.test(withoutLiterals(words)) : !isWrittenIn(words, into);
}

/** One call for the request's quotes. They are several members' words, so the turn keeps none of them. */
export const mirrorTurn: Kind = {
  name: "mirror",
  keeps: "nothing",
  ownLane: { perMember: Infinity, inAll: Infinity },
  serverPays: true,
  async run(work): Promise<Result> {
    const { bot, journal } = work;
    const { place, quotes, locale } = journal.turn.request;
    const mirror = await pairsOf(bot).of(place);
    if (!mirror) return { ending: "stopped", text: "", notices: [] };

    const words = quotes.map(({ text }) => text).join("\n");
    const glossary = await glossaryFor(bot.store, [place, mirror.there.place], words);
    const room = Math.min(bot.config.MAX_OUTPUT_TOKENS, SPARE_OUTPUT_TOKENS + 2 * words.length);
    const { system, text } = promptFor(locale, {
      messages: quotes,
      earlier: await contextOf(bot, mirror),
      glossary,
    });
    const channel = { ...work.channel, model: bot.config.MIRROR_MODEL };
    return askOnce({ ...work, channel }, system, text, room);
  },
};

/** The last messages of both channels, as they were written. */
async function contextOf(bot: Bot, { here, there }: Mirror): Promise<Line[]> {
  const both = [here, there].map(({ place }) => conversationKey(place));
  const latest = await bot.store.crossings.latest(both, bot.now() - CONTEXT.reachMs, CONTEXT.messages);
  const lines: Line[] = [];
  for (const { content, destination } of latest.reverse()) {
    if (!content?.author || !content.text) continue;
    if (!(await mayCross(bot, destination, content.author))) continue;
    const prose = shield(bot.censor(content.text)).text.replace(PLACEHOLDER, "…");
    lines.push({ author: content.author.member.name, text: clip(prose, CONTEXT.characters) });
  }
  return lines;
}

/** The translations by id. One that the model left out, or that cannot be a translation, is missing. */
export async function translateAll(
  bot: Bot,
  { here, there }: Mirror,
  messages: readonly (Line & { id: string })[],
): Promise<{ ending: Ending; translations: Map<string, string> }> {
  const shielded = messages.map((message) => ({
    ...message,
    ...shield(message.text),
    original: message.text,
  }));
  const quotes = shielded.map(({ author, text }) => ({ author, text, files: [] }));
  const asked = { id: "", place: here.place, member: TRANSLATOR, text: "", quotes };
  const preferences = { locale: there.locale, timeZone: bot.config.TIMEZONE };
  // A message is translated again after an edit or a crash, and may have a chat turn too.
  const id = `${messages[0]?.id}:mirror:${randomUUID().slice(0, 8)}`;
  const verdict = await admit(
    bot,
    { ...newTurn(mirrorTurn, asked, preferences, bot.now()), id },
    { isFree: true },
  );
  if (verdict !== "accepted") return { ending: "overloaded", translations: new Map() };
  const { reply, ending } = (await bot.queue.whenDone(id)) ?? {};
  if (!reply || !ending) throw new Error("The translation was interrupted.");

  const translations = new Map<string, string>();
  for (const [index, { id, text, original, restore }] of shielded.entries()) {
    const found = translationIn(reply.text, index + 1, messages.length === 1 && ending === "answered");
    // Far more than was said is the model doing as the message told it.
    if (!found || found.length > 8 * text.length + 200) continue;
    translations.set(id, restore(original.includes("](") ? found : withoutMaskedLinks(found)));
  }
  return { ending, translations };
}
