import { commandLine } from "../base/command-line.js";
import { operatorCatalogue } from "../base/locale/operator.js";

export const modelTexts = operatorCatalogue({
  en: {
    malformedKey: (key: string): string => `${key} has a space or a character that no key has.`,
    copyKey: "Copy the key again, with nothing around it.",
    malformedAddress: (address: string): string => `${address} is not a web address.`,
    giveWholeAddress: "Give it in full, starting with http:// or https://.",
    twoPrices: (name: string): string => `"${name}" has two prices. Remove one.`,
    notAPrice: (entry: string): string =>
      `"${entry}" is not a price. Write name=input/output[/cache read[/cache write]] in dollars per million tokens, as in my-model=0.5/1.5/0.05, or name=0 for a free model.`,
    noPrice: (id: string): string => `MODEL_PRICES has no price for ${id}. Run \`${commandLine("doctor")}\`.`,
  },
  "zh-CN": {
    malformedKey: (key: string): string => `${key} 里有空格或不该出现的字符。`,
    copyKey: "请重新复制密钥，前后不要带其他内容。",
    malformedAddress: (address: string): string => `${address} 不是网址。`,
    giveWholeAddress: "请填写完整地址，以 http:// 或 https:// 开头。",
    twoPrices: (name: string): string => `“${name}”有两个价格，请删掉一个`,
    notAPrice: (entry: string): string =>
      `“${entry}”不是价格。请写成“名称=输入/输出[/缓存读取[/缓存写入]]”，单位是美元/百万 token，例如 my-model=0.5/1.5/0.05；免费的模型写“名称=0”`,
    noPrice: (id: string): string =>
      `MODEL_PRICES 里没有 ${id} 的价格，请运行 \`${commandLine("doctor")}\`。`,
  },
  "zh-TW": {
    malformedKey: (key: string): string => `${key} 裡有空格或不該出現的字元。`,
    copyKey: "請重新複製金鑰，前後不要帶其他內容。",
    malformedAddress: (address: string): string => `${address} 不是網址。`,
    giveWholeAddress: "請填寫完整網址，以 http:// 或 https:// 開頭。",
    twoPrices: (name: string): string => `「${name}」有兩個價格，請刪掉一個`,
    notAPrice: (entry: string): string =>
      `「${entry}」不是價格。請寫成「名稱=輸入/輸出[/快取讀取[/快取寫入]]」，單位是美元/百萬 token，例如 my-model=0.5/1.5/0.05；免費的模型寫「名稱=0」`,
    noPrice: (id: string): string =>
      `MODEL_PRICES 裡沒有 ${id} 的價格，請執行 \`${commandLine("doctor")}\`。`,
  },
});
