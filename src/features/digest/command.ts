import { inEveryLocale } from "../../base/locale/catalogue.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { OptionSpec } from "../../platforms/command.js";
import { SETUP } from "./setup-texts.js";

function option(
  name: keyof (typeof SETUP)["en"]["options"],
  simplified: string,
  traditional: string,
): OptionSpec {
  const description = inEveryLocale(SETUP, (texts) => texts.options[name]);
  return { name, typedAs: { "zh-CN": simplified, "zh-TW": traditional }, description };
}

const FLAG = {
  choices: [{ value: "on", label: inEveryLocale(SETUP, (texts) => texts.yes) }],
  isFlag: true,
};

export function digestCommand(onChange: () => void): Command {
  return {
    name: "digest",
    typedAs: { "zh-CN": "摘要", "zh-TW": "摘要" },
    description: inEveryLocale(SETUP, (texts) => texts.command),
    shownTo: "manager",
    options: [
      option("channels", "频道", "頻道"),
      option("repeat", "重复", "重複"),
      option("at", "时间", "時間"),
      option("languages", "语言", "語言"),
      { ...option("now", "立即", "立即"), ...FLAG },
      { ...option("off", "关闭", "關閉"), ...FLAG },
    ],
    usuallyPrivate: true,
    isImpersonal: true,
    async run(call, bot): Promise<Answer> {
      const { place, may, locale } = call;
      if (place.server === undefined) return { text: COMMANDS[locale].serversOnly };
      if (!may.manageServer) return { text: COMMANDS[locale].managersOnly };
      // It needs the library for dates, which is slow to load.
      const { setUp } = await import("./setup.js");
      return { text: await setUp(call, bot).finally(onChange) };
    },
  };
}
