import { inEveryLocale } from "../../base/locale/catalogue.js";
import { paragraphs } from "../../base/text/markdown.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import { HELP } from "./texts.js";

const helpCommand: Command = {
  name: "help",
  description: inEveryLocale(HELP, (texts) => texts.command),
  options: [],
  usuallyPrivate: true,
  async run({ locale }, { commands, config }): Promise<Answer> {
    const others = commands.filter((command) => command !== helpCommand);
    const lines = others.map(({ name, description, messageMenu }) => {
      const entry = messageMenu ? `**${messageMenu[locale]}**` : `\`/${name}\``;
      return `- ${entry} · ${description[locale]}`;
    });
    const texts = HELP[locale];
    const { RECENT_MESSAGES: recent, RETENTION_DAYS: days } = config;
    const sees = recent > 0 ? texts.seesRoom(recent) : texts.seesNoRoom;
    const keeps = texts.keeps(Number.isFinite(days) ? days : undefined);
    return { text: paragraphs(texts.intro, lines.join("\n"), `${sees}\n${keeps}`) };
  },
};

export const help: Feature = { commands: [helpCommand] };
