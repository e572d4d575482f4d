import { inEveryLocale } from "../../base/locale/catalogue.js";
import { conversationKey, type Place } from "../../base/place.js";
import { code, lines } from "../../base/text/markdown.js";
import { settingsIn } from "../../conversation/channel-settings.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import { meansUnset } from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import { SCOPE_OPTION, scopeOf } from "../../conversation/commands/scope.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { Feature } from "../../conversation/feature.js";
import { MODEL_CHOICE } from "./texts.js";

const command: Command = {
  name: "model",
  typedAs: { "zh-CN": "模型", "zh-TW": "模型" },
  description: inEveryLocale(MODEL_CHOICE, (texts) => texts.command),
  options: [option(MODEL_CHOICE, "name", ["名称", "名稱"], { suggests: true }), SCOPE_OPTION],
  isImpersonal: true,
  suggest: (_option, typed, _locale, { models }) =>
    models
      .choices()
      .filter((id) => id.toLowerCase().includes(typed.toLowerCase()))
      .slice(0, 25)
      .map((id) => ({ label: id, value: id })),

  async run(call, bot): Promise<Answer> {
    const { may, options, locale } = call;
    const texts = MODEL_CHOICE[locale];
    const choices = bot.models.choices();
    const listed = choices.map((id) => code(id, 100)).join(", ");
    const scope = scopeOf(call, bot);
    if (typeof scope === "string") return { text: scope };
    const { name } = options;
    if (name !== undefined) {
      if (!may.manageServer) return { text: COMMANDS[locale].managersOnly };
      const model = choices.find((id) => id === name || id.endsWith(`/${name}`));
      if (!model && !meansUnset(name)) return { text: COMMANDS[locale].badChoice(code("name", 32), listed) };
      await bot.store.transaction(({ channels }) => channels.update(conversationKey(scope.place), { model }));
    }
    const modelIn = async (place: Place): Promise<string> => {
      const { model: stored } = await settingsIn(bot.store, place);
      return code(choices.find((id) => id === stored) ?? choices[0] ?? "", 100);
    };
    const forum = bot.platform.forumOf?.(call.place);
    const here = await modelIn(call.place);
    const current = forum ? texts.inPost(here, await modelIn(forum)) : texts.current(here);
    return { text: lines([current, name !== undefined && scope.note, texts.choices(listed)]) };
  },
};

export const modelChoice: Feature = {
  name: "model-choice",
  commands: [command],
};
