import { isBudgetFault } from "../../agent/outcome.js";
import { exchangesOf } from "../../agent/step.js";
import type { Locale } from "../../base/locale/catalogue.js";
import { wellFormed } from "../../base/text/clip.js";
import { formatCount } from "../../base/text/figures.js";
import { code } from "../../base/text/markdown.js";
import { withSpoilerClosed } from "../../base/text/marks.js";
import { unfinishedMessageOf } from "../../delivery/slots.js";
import type { Omission } from "../../memory/request-message.js";
import {
  type Ending,
  isRefusedByProvider,
  type KindRules,
  type Reply,
  type Result,
  type TraceMode,
  type Turn,
} from "../../turn/turn.js";
import type { Bot } from "../bot.js";
import { OMISSIONS } from "../chat/omission-texts.js";
import type { Preferences } from "../preferences.js";
import { CHAT } from "../texts.js";
import { ENDINGS } from "./ending-texts.js";

/** The turn's text, with a notice for anything that did not go as planned. */
export function replyOf(bot: Bot, turn: Turn, result: Result, trace: TraceMode, hasDraft: boolean): Reply {
  const { ending } = result;
  const untouched =
    turn.request.messageId !== undefined &&
    !turn.resumed &&
    !hasDraft &&
    turn.steps.length === 0 &&
    !result.text;
  // A `/retry` has no `sentAt`. Its member was promised an answer, so they always get the notice.
  const wasJustTold = (): boolean =>
    turn.request.sentAt !== undefined && !bot.refusals.minutely.allows(toldKey(turn, ending));
  // A draft that is out has to become something.
  const hasNothingToSay =
    ending === "silent" || result.needsNoNotice || (turn.request.isOverheard && !result.text);
  const isSilent = hasNothingToSay && !hasDraft && !unfinishedMessageOf(turn);
  if (isSilent) return { text: "", notices: [], trace: "off" };
  // `/stop` has its own reply, and a member who is out of budget is not told so for each message of a flood.
  const needsNoNotice = untouched && (ending === "stopped" || (isBudgetFault(ending) && wasJustTold()));
  const explanation =
    ending === "answered" || needsNoNotice ? [] : [explainEnding(bot, ending, turn.request)];
  if (isBudgetFault(ending) && result.text) explanation.unshift(ENDINGS[turn.request.locale].shortOfBudget);
  const failure = bot.models.failures().find(({ turnId, kind }) => turnId === turn.id && kind === ending);
  return {
    text: wellFormed(ending === "answered" ? result.text : withSpoilerClosed(result.text)),
    notices: [...result.notices, ...explanation, ...(result.footnotes ?? [])],
    buttons: result.buttons,
    trace,
    reason: failure?.reason,
  };
}

/** Lets the member's next turn give a budget notice again, as this one was cut off before sending it. */
export function noteUntold({ refusals }: Bot, turn: Turn, ending: Ending): void {
  refusals.minutely.reset(toldKey(turn, ending));
}

function toldKey({ request }: Turn, ending: Ending): string {
  return `${ending}:${request.member.id}`;
}

export function explainEnding(
  bot: Bot,
  ending: Exclude<Ending, "answered">,
  { locale, timeZone }: Preferences,
): string {
  if (isBudgetFault(ending))
    return ENDINGS[locale][ending](bot.platform.formatTime(bot.budget.resetsAt(), timeZone, locale));
  switch (ending) {
    case "joined":
    case "restarted":
      return ENDINGS[locale].stopped;
    case "rate_limited":
    case "queue_full":
    case "withheld":
    case "blocked_words":
      return CHAT[locale].refused[ending];
    default:
      return ENDINGS[locale][ending];
  }
}

export function explainOmission(omission: Omission, locale: Locale): string {
  const texts = OMISSIONS[locale];
  if (omission.kind === "file") return texts.file(code(omission.name, 60), texts.why[omission.problem]);
  if (omission.kind === "pages") return texts.pages(code(omission.name, 60), omission.pages);
  if (omission.kind === "pictures") return texts.pictures(code(omission.name, 60), omission.count);
  const kept = formatCount(omission.kept);
  return omission.name === undefined ? texts.textCut(kept) : texts.fileCut(code(omission.name, 60), kept);
}

/** What the provider refused must stay out of the history, or it would be refused on every later turn. */
export function isWorthRemembering({ keeps }: KindRules, turn: Turn, { ending, text }: Result): boolean {
  if (keeps === "nothing" || isRefusedByProvider(ending)) return false;
  // The notice says "ask me to continue", also when reasoning left no room for any text.
  if (ending === "max_tokens") return true;
  // What a member said may matter later, though it called for no answer.
  if (ending === "silent") return keeps === "steps";
  return text !== "" || (keeps === "steps" && turn.steps.some((step) => exchangesOf(step).length > 0));
}
