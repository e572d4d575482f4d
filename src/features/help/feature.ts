import { inEveryLocale } from "../../base/locale/catalogue.js";
import { paragraphs } from "../../base/text/markdown.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import { idsOf } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import { isMenuOnly } from "../../platforms/command.js";
import { HELP } from "./texts.js";

const helpCommand: Command = {
  name: "help",
  typedAs: { "zh-CN": "帮助", "zh-TW": "幫助" },
  description: inEveryLocale(HELP, (texts) => texts.command),
  options: [],
  usuallyPrivate: true,
  isImpersonal: true,
  async run(call, { hooks, config, platform }): Promise<Answer> {
    const { place, locale, repliesInChat } = call;
    const others = hooks.commands.filter((command) => command !== helpCommand);
    const lines = others.map((command) => {
      const { name, typedAs, description, messageMenu } = command;
      const typed = [name, ...(repliesInChat && typedAs && locale !== "en" ? [typedAs[locale]] : [])];
      const inMenu = messageMenu && platform.hasMessageMenus ? [`**${messageMenu[locale]}**`] : [];
      const slashes = inMenu.length > 0 && isMenuOnly(command) ? [] : typed.map((word) => `\`/${word}\``);
      const entry = [...slashes, ...inMenu].join(" ");
      return `- ${entry} · ${description[locale]}`;
    });
    const texts = HELP[locale];
    const { RECENT_MESSAGES: recent, RETENTION_DAYS: days } = config;
    const sees = recent > 0 ? texts.seesRecent(recent) : texts.seesNoRecent;
    const keeps = texts.keeps(Number.isFinite(days) ? days : undefined);
    const here = [repliesInChat && place.server !== undefined && texts.mentionFirst, idsOf(call)];
    return { text: paragraphs(texts.intro, lines.join("\n"), `${sees}\n${keeps}`, ...here) };
  },
};

export const help: Feature = {
  name: "help",
  commands: [helpCommand],
};
