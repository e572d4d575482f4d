import { inEveryLocale, type Localized } from "../../base/locale/catalogue.js";
import { conversationKey, memberKey } from "../../base/place.js";
import { paragraphs } from "../../base/text/markdown.js";
import { admit, newTurn } from "../../conversation/arrival/admission.js";
import type { Bot } from "../../conversation/bot.js";
import type { Answer, Call, Command } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import type { Kind } from "../../conversation/run/kind.js";
import { explainEnding } from "../../conversation/run/reply.js";
import { LANGUAGES, translateRequest } from "../../conversation/run/translate.js";
import type { Button } from "../../platforms/message.js";
import type { Erasure } from "../../turn/erasure.js";
import { glossaryCommand } from "./glossary.js";
import type { Offer } from "./share.js";
import { Offers, share } from "./share.js";
import { TRANSLATE } from "./texts.js";

const MAX_LENGTH = 12_000;

const DIRECTIONS: Localized = {
  en: "into English. If it is already in English, translate it into Simplified Chinese instead",
  "zh-CN": `into ${LANGUAGES["zh-CN"]}. If it is already in Chinese, translate it into English instead`,
  "zh-TW": `into ${LANGUAGES["zh-TW"]}. If it is already in Chinese, translate it into English instead`,
};

/** It counts against rates and budgets like any turn, but someone else's words are not ours to keep. */
const translation: Kind = {
  name: "translation",
  keeps: "nothing",
  ownLane: { perMember: Infinity, inAll: Infinity },
  run: (work) => translateRequest(work, DIRECTIONS[work.journal.turn.request.locale]),
};

const translateCommand = (offers: Offers): Command => ({
  name: "translate",
  typedAs: { "zh-CN": "翻译", "zh-TW": "翻譯" },
  description: inEveryLocale(TRANSLATE, (texts) => texts.command),
  messageMenu: inEveryLocale(TRANSLATE, (texts) => texts.menu),
  options: [],
  atOnce: true,
  isImpersonal: true,
  async run(call, bot): Promise<Answer> {
    if (call.options.share) return share(offers, call.options.share, call, bot);
    const texts = TRANSLATE[call.locale];
    const text = call.target?.text.trim();
    if (!text) return { text: texts.needsMessage };
    if (text.length > MAX_LENGTH) return { text: texts.tooLong(MAX_LENGTH) };

    const turn = newTurn(translation, { ...call, text }, call, bot.now());
    const verdict = await admit(bot, turn, { names: call.names });
    if (verdict !== "accepted" && verdict !== "duplicate") return { text: explainEnding(bot, verdict, call) };
    const done = await bot.queue.whenDone(turn.id);
    if (!done?.reply) return { text: COMMANDS[call.locale].failed };
    const { text: translated, notices } = done.reply;
    const isWhole = translated !== "" && notices.length === 0;
    return {
      text: paragraphs(translated, ...notices),
      buttons: isWhole ? offer(offers, translated, call, bot) : [],
    };
  },
});

/** The button that shares a translation, where there is someone who has not seen it. */
function offer(
  offers: Offers,
  text: string,
  { place, member, target, locale, isMuted, repliesInChat }: Call,
  bot: Bot,
): Button[] {
  if (place.server === undefined || isMuted || repliesInChat) return [];
  const source = { id: target?.id, authorId: target?.authorId };
  const key = memberKey(place, member);
  const id = offers.add({ owner: bot.owner, member: key, place, source, text, madeAt: bot.now() });
  return [{ label: TRANSLATE[locale].share.button, command: "translate", options: { share: id } }];
}

function isErased({ member, place, source }: Offer, erasure: Erasure): boolean {
  if (erasure.kind === "member")
    return [member, memberKey(place, { id: source.authorId ?? "" })].includes(erasure.member);
  if (!("place" in erasure) || conversationKey(erasure.place) !== conversationKey(place)) return false;
  return erasure.kind === "place" || erasure.ids.includes(source.id ?? "");
}

export const translate: Feature = {
  name: "translate",
  open(): Parts {
    const offers = new Offers();
    return {
      commands: [translateCommand(offers), glossaryCommand],
      kinds: [translation],
      serve: (_bot, on) => on("erased", (erasure) => offers.dropWhere((offer) => isErased(offer, erasure))),
    };
  },
};
