import { operatorCatalogue } from "../../base/locale/operator.js";

export const filterTexts = operatorCatalogue({
  en: {
    title: "Blocked words",
    count: (path: string, words: number): string => `${path} has ${words} word(s).`,
    absent: (path: string): string => `BLOCKED_WORDS_FILE names ${path}, which does not exist.`,
    line: (number: number, path: string): string => `Line ${number} of ${path}`,
    tooLong: (where: string, most: number): string =>
      `${where} is over ${most} characters. Give one word or phrase a line.`,
    several: (where: string): string =>
      `${where} looks like a list of several words. Give one word or phrase a line.`,
    tooMany: (path: string, most: number): string => `${path} has over ${most} words. Shorten it.`,
  },
  "zh-CN": {
    title: "屏蔽词",
    count: (path: string, words: number): string => `${path} 里有 ${words} 个词。`,
    absent: (path: string): string => `BLOCKED_WORDS_FILE 指向的 ${path} 不存在。`,
    line: (number: number, path: string): string => `${path} 第 ${number} 行`,
    tooLong: (where: string, most: number): string => `${where}超过了 ${most} 个字。每行请只写一个词或短语。`,
    several: (where: string): string => `${where}像是写了好几个词。每行请只写一个词或短语。`,
    tooMany: (path: string, most: number): string => `${path} 里超过了 ${most} 个词，请删减。`,
  },
  "zh-TW": {
    title: "封鎖字詞",
    count: (path: string, words: number): string => `${path} 裡有 ${words} 個詞。`,
    absent: (path: string): string => `BLOCKED_WORDS_FILE 指向的 ${path} 不存在。`,
    line: (number: number, path: string): string => `${path} 第 ${number} 行`,
    tooLong: (where: string, most: number): string => `${where}超過了 ${most} 個字。每行請只寫一個詞或片語。`,
    several: (where: string): string => `${where}像是寫了好幾個詞。每行請只寫一個詞或片語。`,
    tooMany: (path: string, most: number): string => `${path} 裡超過了 ${most} 個詞，請刪減。`,
  },
});
