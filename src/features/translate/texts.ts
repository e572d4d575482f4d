import { catalogue } from "../../base/locale/catalogue.js";

export const TRANSLATE = catalogue({
  en: {
    command: "Translate a message, for your eyes only",
    menu: "Translate / 翻译",
    needsMessage: "There is no text to translate. Use this on a message that has some.",
    tooLong: (max: number): string => `I translate at most ${max} characters at a time.`,
  },
  "zh-CN": {
    command: "翻译一条消息，仅你可见",
    menu: "Translate / 翻译",
    needsMessage: "没有可翻译的文字。请对含有文字的消息使用。",
    tooLong: (max: number): string => `一次最多翻译 ${max} 个字符。`,
  },
  "zh-TW": {
    command: "翻譯一則訊息，只有你看得到",
    menu: "Translate / 翻譯",
    needsMessage: "沒有可翻譯的文字。請對含有文字的訊息使用。",
    tooLong: (max: number): string => `一次最多翻譯 ${max} 個字元。`,
  },
});
