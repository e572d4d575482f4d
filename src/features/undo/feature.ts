import { exchangesOf } from "../../agent/step.js";
import { inEveryLocale, type Locale } from "../../base/locale/catalogue.js";
import { conversationKey, memberKey } from "../../base/place.js";
import { preview } from "../../base/text/markdown.js";
import { admit, newTurn } from "../../conversation/arrival/admission.js";
import type { Bot } from "../../conversation/bot.js";
import { REASON_OPTION, recordAct } from "../../conversation/commands/acts.js";
import type { Answer, Call, Command } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import { CHAT } from "../../conversation/texts.js";
import type { Turn } from "../../turn/turn.js";
import { UNDO } from "./texts.js";

const retry: Command = {
  name: "retry",
  typedAs: { "zh-CN": "重试", "zh-TW": "重試" },
  description: inEveryLocale(UNDO, (texts) => texts.retry.command),
  options: [],
  isImpersonal: true,
  repeatable: true,
  async run(call, bot): Promise<Answer> {
    const { locale } = call;
    const texts = UNDO[locale];
    const last = await lastTurnOf(call, bot);
    if (!last) return { text: texts.nothing };
    if (!last.reply && last.status !== "dropped") return { text: texts.retry.busy };

    const turn = secondTryOf(last, call, bot);
    const verdict = await admit(bot, turn, { takeOver: ({ turns }) => turns.link(last.id, turn.id) });
    if (verdict !== "accepted" && verdict !== "duplicate") return { text: CHAT[locale].refused[verdict] };
    // A try that was not remembered has no answer to fall back on.
    if (verdict === "accepted" && last.position === undefined)
      await bot.eraser.erase({ kind: "turns", turns: [last.id] });
    return { text: withWhatStays(texts.retry.done, last, locale) };
  },
};

const undo: Command = {
  name: "undo",
  typedAs: { "zh-CN": "撤销", "zh-TW": "復原" },
  description: inEveryLocale(UNDO, (texts) => texts.undo.command),
  options: [],
  isImpersonal: true,
  async run(call, bot): Promise<Answer> {
    const texts = UNDO[call.locale];
    const last = await lastTurnOf(call, bot);
    if (!last) return { text: texts.nothing };
    const { text, replaces } = last.request;
    await bot.eraser.erase({ kind: "turns", turns: replaces ? [last.id, replaces] : [last.id] });
    return { text: withWhatStays(`${texts.undo.done} ${preview(text, 60)}`.trim(), last, call.locale) };
  },
};

const startAnew: Command = {
  name: "new",
  typedAs: { "zh-CN": "新对话", "zh-TW": "新對話" },
  description: inEveryLocale(UNDO, (texts) => texts.new.command),
  options: [REASON_OPTION],
  usuallyPrivate: false,
  isImpersonal: true,
  async run(call, { store, memory, recent, now }): Promise<Answer> {
    const { place, member, may, locale } = call;
    const texts = UNDO[locale].new;
    const conversation = conversationKey(place);
    const isShared = await store.history.hasOtherSpeakers(conversation, memberKey(place, member));
    if (isShared && !may.manageMessages) return { text: texts.denied, private: true };
    if (isShared) await recordAct(store, call, { kind: "new", at: now() });
    await memory.startAnew(conversation);
    recent.change(place.channel, { freshAt: now() });
    return { text: texts.done };
  },
};

function lastTurnOf({ place, member }: Call, { store }: Bot): Promise<Turn | undefined> {
  return store.history.lastOf(conversationKey(place), memberKey(place, member));
}

/** The same request, asked outright and now, by the member as they now are. Nothing joins it. */
function secondTryOf(last: Turn, { id, place, member, timeZone }: Call, bot: Bot): Turn {
  const { sentAt: _sentAt, mayBeSilent: _mayBeSilent, isOverheard: _isOverheard, ...asked } = last.request;
  const preferences = { locale: asked.locale, timeZone };
  const kind = bot.hooks.kindOf(last);
  const turn = newTurn(kind, { id, place, member, text: asked.text }, preferences, bot.now());
  const replaces = last.position === undefined ? asked.replaces : last.id;
  const { localTime } = turn.request;
  return { ...turn, request: { ...asked, place, member, localTime, timeZone, replaces } };
}

/** A receipt shows that a tool changed something, which neither command takes back. */
function withWhatStays(text: string, { steps }: Turn, locale: Locale): string {
  const hasReceipt = steps.flatMap(exchangesOf).some(({ result }) => result?.display);
  return hasReceipt ? `${text}\n${UNDO[locale].effectsStay}` : text;
}

export const undoing: Feature = {
  name: "undo",
  commands: [retry, undo, startAnew],
};
