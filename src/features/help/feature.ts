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
  async run({ locale }, { commands }): Promise<Answer> {
    const others = commands.filter((command) => command !== helpCommand);
    const lines = others.map(({ name, description, messageMenu }) => {
      const entry = messageMenu ? `**${messageMenu[locale]}**` : `\`/${name}\``;
      return `- ${entry} · ${description[locale]}`;
    });
    return { text: paragraphs(HELP[locale].intro, lines.join("\n")) };
  },
};

export const help: Feature = { commands: [helpCommand] };
