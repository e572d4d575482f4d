import { inEveryLocale } from "../../base/locale/catalogue.js";
import { lines, paragraphs } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import { settingsIn } from "../../conversation/channel-settings.js";
import { type Answer, type Call, type Command, idsOf } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import { offeredToolNames } from "../../conversation/run/turn-agent.js";
import { type CommandSpec, isMenuOnly, worksInDirectChats } from "../../platforms/command.js";
import { HELP } from "./texts.js";

const helpCommand: Command = {
  name: "help",
  typedAs: { "zh-CN": "帮助", "zh-TW": "幫助" },
  description: inEveryLocale(HELP, (texts) => texts.command),
  options: [],
  isImpersonal: true,
  async run(call, bot): Promise<Answer> {
    const { hooks, config, platform } = bot;
    const { place, locale, repliesInChat } = call;
    const texts = HELP[locale];
    const entries = await hooks.help(call);
    const unusable = entries.flatMap((entry) => entry.unusable ?? []);
    const commands = hooks.commands.filter(
      (command) => command !== helpCommand && !unusable.includes(command.name) && mayRun(command, call),
    );
    const intro = entries.some(({ replacesChat }) => replacesChat) ? undefined : await introOf(call, bot);
    const { RECENT_MESSAGES: recent, RETENTION_DAYS: days } = config;
    const sees = recent > 0 ? texts.seesRecent(recent) : texts.seesNoRecent;
    const keeps = texts.keeps(Number.isFinite(days) ? days : undefined);
    const isInServer = place.server !== undefined;
    // Discord's menu goes by its own permissions, and knows of neither the server's role nor the operators.
    const mayLackSome = isInServer && platform.hasMessageMenus && (call.isDelegate || call.isOperator);
    return {
      text: paragraphs(
        lines([intro, ...entries.map(({ about }) => about)]),
        lines(commands.map((command) => describe(command, call, bot))),
        mayLackSome && texts.notInMenu,
        lines([sees, keeps]),
        repliesInChat && isInServer && texts.mentionFirst,
        idsOf(call),
      ),
    };
  },
};

/** Names only what is switched on for this member here. */
async function introOf({ place, member, locale }: Call, bot: Bot): Promise<string> {
  const texts = HELP[locale];
  const offered = offeredToolNames(bot, place, member);
  const uses = Object.entries(texts.tools).flatMap(([name, use]) => (offered.includes(name) ? use : []));
  const { model } = await settingsIn(bot.store, place);
  if (bot.models.maySendImages(model)) uses.unshift(texts.readsImages);
  const list = new Intl.ListFormat(locale).format([texts.readsFiles, ...uses]);
  return `${place.server === undefined ? texts.inDirectChat : texts.inServer}${texts.can(list)}`;
}

function mayRun(command: CommandSpec, { place, may, isOperator }: Call): boolean {
  if (place.server === undefined && !worksInDirectChats(command)) return false;
  switch (command.shownTo) {
    case "operator":
      return isOperator;
    case "manager":
      return may.manageServer;
    case "moderator":
      return may.manageMessages;
    // Only a feature knows who its staff are, and it says so in its entry.
    default:
      return true;
  }
}

function describe(command: CommandSpec, { locale, repliesInChat }: Call, { platform }: Bot): string {
  const { name, typedAs, description, messageMenu } = command;
  const typed = [name, ...(repliesInChat && typedAs && locale !== "en" ? [typedAs[locale]] : [])];
  const inMenu = messageMenu && platform.hasMessageMenus ? [`**${messageMenu[locale]}**`] : [];
  const slashes = inMenu.length > 0 && isMenuOnly(command) ? [] : typed.map((word) => `\`/${word}\``);
  return `- ${[...slashes, ...inMenu].join(" ")} · ${description[locale]}`;
}

export const help: Feature = {
  name: "help",
  commands: [helpCommand],
};
