import { paragraphs } from "../../base/text/markdown.js";
import { type Answer, type Command, commandText } from "./command.js";
import { COMMANDS } from "./texts.js";

export function helpFor(commands: readonly Command[]): Command {
  return {
    name: "help",
    description: commandText((texts) => texts.help.command),
    options: [],
    usuallyPrivate: true,
    async run({ locale }): Promise<Answer> {
      const lines = commands.map(({ name, description, messageMenu }) => {
        const entry = messageMenu ? `**${messageMenu[locale]}**` : `\`/${name}\``;
        return `- ${entry} · ${description[locale]}`;
      });
      return { text: paragraphs(COMMANDS[locale].help.intro, lines.join("\n")) };
    },
  };
}
