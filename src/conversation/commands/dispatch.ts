import { setImmediate as nextTick } from "node:timers/promises";
import { Serial } from "../../base/flow/async.js";
import { Throttle } from "../../base/flow/throttle.js";
import type { Localized } from "../../base/locale/catalogue.js";
import { code, paragraphs } from "../../base/text/markdown.js";
import { MINUTE } from "../../base/time/clock.js";
import { REPLY_NOTE_ROOM } from "../../delivery/command-reply.js";
import { censored } from "../../delivery/outbox.js";
import { splitMarkdown } from "../../delivery/split.js";
import type { CommandReply, Invocation, TypedCommand } from "../../platforms/command.js";
import { parseCommandLine } from "../../platforms/command-line.js";
import type { Host } from "../../platforms/platform.js";
import { meet } from "../access/meet.js";
import { explainRefusal } from "../access/refusals.js";
import { rightsOf } from "../access/rights.js";
import type { Bot } from "../bot.js";
import { defaultPreferences, preferencesFor, preferencesOf } from "../preferences.js";
import { approve, deny } from "./approve.js";
import { type Answer, type Call, type Command, CommandRefusal, idsOf, refuse } from "./command.js";
import { COMMANDS } from "./texts.js";

const COMMANDS_PER_MINUTE = 60;
const MAX_MESSAGES = 5;

export interface Response extends CommandReply {
  /** Nobody else may read it, even where no reply can be hidden. */
  isPersonal: boolean;
  /** Why the command was not run, if that is not worth saying to each of a flood. */
  refusal?: string | undefined;
}

export interface CommandHost extends Pick<Host, "commands" | "suggest" | "parse" | "knows"> {
  invoke(invocation: Invocation, repliesInChat?: boolean): Promise<Response>;
}

/** Runs commands and button presses, with the same checks for both. */
export function commandHost(bot: Bot, published: readonly Command[]): CommandHost {
  // These two are in no menu: the question that they answer shows them.
  const all = [...published, approve, deny];
  const named = (name: string): Command | undefined => all.find((command) => command.name === name);
  const rate = new Throttle(COMMANDS_PER_MINUTE, MINUTE, bot.now);
  const lines = new Serial();

  const answer = async (call: Call, isTooFast: boolean): Promise<Answer> => {
    const texts = COMMANDS[call.locale];
    const command = named(call.command);
    const isExempt = command?.openToAll || (command?.forOperators && call.isOperator);
    if (!isExempt) await meet(bot, call);
    const access = isExempt ? "allowed" : await bot.access.of(call.place, call.member);
    if (access !== "allowed") {
      const why = explainRefusal(bot, access, call.place, call.locale);
      refuse(paragraphs(why, call.command === "help" && idsOf(call)), access);
    }
    if (isTooFast) refuse(texts.tooFast, "too_fast");
    if (!command) refuse(texts.unknown);
    if (command.forOperators && !call.isOperator) refuse(texts.operatorsOnly);
    requireChoices(command, call);
    // A button of the reply tells no language, so the one that the command was typed in is kept.
    if (call.typedIn) await (await preferencesFor(bot, call, call.typedIn)).remember();
    return {
      private: command.usuallyPrivate,
      isImpersonal: command.isImpersonal,
      ...(await command.run(call, bot)),
    };
  };

  /** A secret that the group has seen is spent however the command ended. */
  const answerAndSpend = async (
    call: Call,
    isTooFast: boolean,
  ): Promise<Answer & Pick<Response, "refusal">> => {
    const spend = (): Promise<Localized | undefined> => bot.hooks.publicText(call.place, call.line);
    const given = await answer(call, isTooFast).catch(async (error: unknown) => {
      if (error instanceof CommandRefusal)
        return { text: error.message, isImpersonal: true, refusal: error.reason };
      await spend();
      throw error;
    });
    const notice = await spend();
    return notice ? { ...given, text: paragraphs(given.text, notice[call.locale]) } : given;
  };

  const reply = async (
    invocation: Invocation,
    isTooFast: boolean,
    repliesInChat: boolean,
  ): Promise<Response> => {
    let preferences = defaultPreferences(bot, invocation.locale);
    try {
      // Such a platform's `locale` is only a guess, and a command's Chinese name says more than any client.
      preferences =
        repliesInChat || invocation.typedIn
          ? (await preferencesFor(bot, invocation, invocation.typedIn)).preferences
          : await preferencesOf(bot, invocation.place, invocation.member, invocation.locale);
      const rights = await rightsOf(bot.access, invocation);
      const given = await answerAndSpend(
        { ...invocation, ...preferences, ...rights, repliesInChat },
        isTooFast,
      );
      const length = bot.platform.limits.messageLength - (repliesInChat ? REPLY_NOTE_ROOM : 0);
      const { messages, ...manner } = toReply(given, length);
      return {
        ...manner,
        messages: messages.map((message) => censored(message, bot.hooks.censor)),
        locale: preferences.locale,
        isPersonal: manner.private && !given.isImpersonal,
        refusal: given.refusal,
      };
    } catch (err) {
      bot.log.error({ command: named(invocation.command)?.name, err }, "a command failed");
      const { locale } = preferences;
      const text = COMMANDS[locale][bot.store.refusesWrites() ? "notStored" : "failed"];
      return { private: true, isPersonal: false, locale, messages: [{ text }] };
    }
  };

  return {
    commands: published,
    parse(line, repliedTo): TypedCommand | undefined {
      const typed = parseCommandLine(line, all, repliedTo);
      return typed && { ...typed, line };
    },
    knows: (name) => named(name) !== undefined,
    suggest: (name, option, typed, locale) => named(name)?.suggest?.(option, typed, locale, bot) ?? [],
    async invoke(invocation: Invocation, repliesInChat = false): Promise<Response> {
      const { member, command } = invocation;
      const atOnce = named(command)?.atOnce;
      // With a rate of its own, `/stop` works for a member who has used up the other.
      const line = atOnce ? `${member.id}/${command}` : member.id;
      if (!rate.allows(line)) return reply(invocation, true, repliesInChat);
      // Each starts in a pass of the event loop of its own, so that other members' work gets in between.
      if (!atOnce)
        return lines.run(line, () => nextTick().then(() => reply(invocation, false, repliesInChat)));
      await lines.run(line, nextTick);
      return reply(invocation, false, repliesInChat);
    },
  };
}

/** Discord enforces choices itself, but on other platforms members type them. */
function requireChoices({ options }: Command, call: Call): void {
  for (const { name, choices } of options) {
    const given = call.options[name];
    if (!choices || given === undefined || choices.some(({ value }) => value === given)) continue;
    const listed = choices.map(({ value }) => code(value, 32)).join(", ");
    refuse(COMMANDS[call.locale].badChoice(code(name, 32), listed));
  }
}

function toReply(
  { text, file, buttons, replaces, isQuiet, private: isPrivate = true }: Answer,
  limit: number,
): CommandReply {
  const parts = splitMarkdown(text, limit, MAX_MESSAGES + 1);
  const tooLong = parts.length > MAX_MESSAGES;
  const shown = tooLong ? parts.slice(0, 1) : parts;
  const extras = { buttons, file: tooLong ? { name: "reply.md", content: text } : file };
  const messages = shown.map((part, index) => ({ text: part, ...(index === shown.length - 1 && extras) }));
  return { messages, private: isPrivate, replaces, isQuiet };
}
