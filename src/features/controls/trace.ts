import { conversationKey } from "../../base/place.js";
import { type Answer, type Command, commandText } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import { traceModeSchema } from "../../turn/turn.js";

export const trace: Command = {
  name: "trace",
  description: commandText((texts) => texts.trace.command),
  options: [
    {
      name: "mode",
      description: commandText((texts) => texts.trace.option),
      choices: traceModeSchema.options.map((value) => ({
        value,
        label: commandText((texts) => texts.trace.modes[value]),
      })),
    },
  ],
  usuallyPrivate: false,
  async run({ place, options, locale }, { store }): Promise<Answer> {
    const { trace: mode } = await store.transaction(async ({ channels }) => {
      const toggled = (await channels.get(conversationKey(place))).trace === "off" ? "compact" : "off";
      return channels.update(conversationKey(place), {
        trace: traceModeSchema.parse(options.mode ?? toggled),
      });
    });
    const texts = COMMANDS[locale].trace;
    return { text: texts.done(texts.modes[mode]) };
  },
};
