import { inEveryLocale } from "../../base/locale/catalogue.js";
import { conversationKey } from "../../base/place.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import { traceModeSchema } from "../../turn/turn.js";
import { CONTROLS } from "./texts.js";

export const trace: Command = {
  name: "trace",
  description: inEveryLocale(CONTROLS, (texts) => texts.trace.command),
  options: [
    {
      name: "mode",
      description: inEveryLocale(CONTROLS, (texts) => texts.trace.option),
      choices: traceModeSchema.options.map((value) => ({
        value,
        label: inEveryLocale(CONTROLS, (texts) => texts.trace.modes[value]),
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
    const texts = CONTROLS[locale].trace;
    return { text: texts.done(texts.modes[mode]) };
  },
};
