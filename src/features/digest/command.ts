import { inEveryLocale } from "../../base/locale/catalogue.js";
import { type Answer, type Command, requireManager } from "../../conversation/commands/command.js";
import { choicesOf, option } from "../../conversation/commands/options.js";
import { SETUP } from "./setup-texts.js";

const FLAG = { choices: choicesOf(SETUP, (texts) => ({ on: texts.yes })), isFlag: true };

export function digestCommand(onChange: () => void): Command {
  return {
    name: "digest",
    typedAs: { "zh-CN": "摘要", "zh-TW": "摘要" },
    description: inEveryLocale(SETUP, (texts) => texts.command),
    shownTo: "manager",
    options: [
      option(SETUP, "channels", ["频道", "頻道"]),
      option(SETUP, "repeat", ["重复", "重複"]),
      option(SETUP, "at", ["时间", "時間"]),
      option(SETUP, "languages", ["语言", "語言"]),
      option(SETUP, "now", ["立即", "立即"], FLAG),
      option(SETUP, "off", ["关闭", "關閉"], FLAG),
    ],
    isImpersonal: true,
    async run(call, bot): Promise<Answer> {
      requireManager(call);
      // It needs the library for dates, which is slow to load.
      const { change, end } = await import("./setup.js");
      const act = call.options.off === undefined ? change : end;
      return { text: await act(call, bot).finally(onChange) };
    },
  };
}
