import { conversationKey } from "../../base/place.js";
import { code } from "../../base/text/markdown.js";
import { isOperator } from "../../conversation/access.js";
import { type Answer, type Command, commandText } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";

export const model: Command = {
  name: "model",
  description: commandText((texts) => texts.model.command),
  options: [{ name: "name", description: commandText((texts) => texts.model.option), suggests: true }],
  usuallyPrivate: true,
  suggest: (_option, typed, _locale, { models }) =>
    models
      .choices()
      .filter((id) => id.toLowerCase().includes(typed.toLowerCase()))
      .slice(0, 25)
      .map((id) => ({ label: id, value: id })),

  async run({ place, member, may, options, locale }, { store, models, config }): Promise<Answer> {
    const texts = COMMANDS[locale];
    const choices = models.choices();
    const listed = choices.map((id) => code(id, 100)).join(", ");
    const key = conversationKey(place);
    const { name } = options;
    if (name !== undefined) {
      if (!may.manageServer && !isOperator(config, member)) return { text: texts.managersOnly };
      const chosen = choices.find((id) => id === name || id.endsWith(`/${name}`));
      if (!chosen) return { text: texts.badChoice(code("name", 32), listed) };
      await store.transaction(({ channels }) => channels.update(key, { model: chosen }));
    }
    const { model: stored } = await store.channels.get(key);
    const current = choices.find((id) => id === stored) ?? choices[0] ?? "";
    return { text: `${texts.model.current(code(current, 100))}\n${texts.model.choices(listed)}` };
  },
};
