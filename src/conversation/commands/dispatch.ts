import { setImmediate as nextTick } from "node:timers/promises";
import { Serial } from "../../base/flow/async.js";
import { Throttle } from "../../base/flow/throttle.js";
import { code } from "../../base/text/markdown.js";
import { MINUTE } from "../../base/time/clock.js";
import { censored } from "../../delivery/outbox.js";
import { splitMarkdown } from "../../delivery/split.js";
import { parseCommandLine } from "../../platforms/command-line.js";
import type { CommandReply, Host, Invocation } from "../../platforms/platform.js";
import type { Bot } from "../bot.js";
import { defaultPreferences, preferencesOf } from "../preferences.js";
import { CHAT } from "../texts.js";
import { approve } from "./approve.js";
import type { Answer, Call, Command } from "./command.js";
import { COMMANDS } from "./texts.js";

const COMMANDS_PER_MINUTE = 60;
const MAX_MESSAGES = 5;

/** Commands and button presses come in by the same door, so the same checks hold for both. */
export function commandHost(
  bot: Bot,
  published: readonly Command[],
): Pick<Host, "commands" | "invoke" | "suggest" | "parse"> {
  // `approve` is reached only through its buttons.
  const named = (name: string): Command | undefined =>
    [...published, approve].find((command) => command.name === name);
  const rate = new Throttle(COMMANDS_PER_MINUTE, MINUTE, bot.now);
  const lines = new Serial();

  const answer = async (call: Call, isTooFast: boolean): Promise<Answer> => {
    const texts = COMMANDS[call.locale];
    const command = named(call.command);
    const access = command?.openToAll ? "allowed" : await bot.access.of(call.place, call.member);
    if (access !== "allowed")
      return { text: access === "denied" ? texts.denied : CHAT[call.locale].refused[access] };
    if (isTooFast) return { text: texts.tooFast };
    if (!command) return { text: texts.unknown };
    const fault = badChoice(command, call);
    return fault ? { text: fault } : { private: command.usuallyPrivate, ...(await command.run(call, bot)) };
  };

  const reply = async (invocation: Invocation, isTooFast: boolean): Promise<CommandReply> => {
    let preferences = defaultPreferences(bot, invocation.locale);
    try {
      preferences = await preferencesOf(bot, invocation.place, invocation.member, invocation.locale);
      const isOperator = bot.access.isOperator(invocation.place, invocation.member);
      const may = isOperator ? { manageMessages: true, manageServer: true } : invocation.may;
      const given = await answer({ ...invocation, ...preferences, may, isOperator }, isTooFast);
      const { messages, ...manner } = toReply(given, bot.platform.limits.messageLength);
      const shown = messages.map((message) => censored(message, bot.censor));
      return { ...manner, messages: shown, locale: preferences.locale };
    } catch (err) {
      bot.log.error({ command: named(invocation.command)?.name, err }, "a command failed");
      return { private: true, messages: [{ text: COMMANDS[preferences.locale].failed }] };
    }
  };

  return {
    commands: published,
    parse: (line, repliedTo) => parseCommandLine(line, [...published, approve], repliedTo),
    suggest: (name, option, typed, locale) => named(name)?.suggest?.(option, typed, locale, bot) ?? [],
    async invoke(invocation: Invocation): Promise<CommandReply> {
      const { member, command } = invocation;
      const atOnce = named(command)?.atOnce;
      // With a rate of its own, `/stop` works for a member who has used up the other.
      const line = atOnce ? `${member.id}/${command}` : member.id;
      if (!rate.allows(line)) return reply(invocation, true);
      // Each starts in a pass of the event loop of its own, so that other members' work gets in between.
      if (!atOnce) return lines.run(line, () => nextTick().then(() => reply(invocation, false)));
      await lines.run(line, nextTick);
      return reply(invocation, false);
    },
  };
}

/** Discord enforces choices itself, but on other platforms members type them. */
function badChoice({ options }: Command, call: Call): string | undefined {
  for (const { name, choices } of options) {
    const given = call.options[name];
    if (!choices || given === undefined || choices.some(({ value }) => value === given)) continue;
    return COMMANDS[call.locale].badChoice(
      code(name, 32),
      choices.map(({ value }) => code(value, 32)).join(", "),
    );
  }
  return undefined;
}

function toReply(
  { text, file, buttons, replaces, private: isPrivate = true }: Answer,
  limit: number,
): CommandReply {
  const parts = splitMarkdown(text, limit, MAX_MESSAGES + 1);
  const tooLong = parts.length > MAX_MESSAGES;
  const shown = tooLong ? parts.slice(0, 1) : parts;
  const extras = { buttons, file: tooLong ? { name: "reply.md", content: text } : file };
  const messages = shown.map((part, index) => ({ text: part, ...(index === shown.length - 1 && extras) }));
  return { messages, private: isPrivate, replaces };
}
