import { catalogue } from "../../base/locale/catalogue.js";

export const MODEL_CHOICE = catalogue({
  en: {
    command: "Show or choose this channel's model",
    options: { name: "The model to use here, or default" },
    inPost: (own: string, ofForum: string): string => `This post uses ${own}, and the forum ${ofForum}.`,
    current: (model: string): string => `This channel uses ${model}.`,
    choices: (models: string): string => `Available: ${models}`,
  },
  "zh-CN": {
    command: "查看或选择这里的模型",
    options: { name: "这里要使用的模型；填 default 恢复默认" },
    inPost: (own: string, ofForum: string): string => `本帖使用 ${own}，论坛使用 ${ofForum}。`,
    current: (model: string): string => `这里使用 ${model}。`,
    choices: (models: string): string => `可选模型：${models}`,
  },
  "zh-TW": {
    command: "查看或選擇這裡的模型",
    options: { name: "這裡要使用的模型；填 default 恢復預設" },
    inPost: (own: string, ofForum: string): string => `這篇貼文使用 ${own}，論壇使用 ${ofForum}。`,
    current: (model: string): string => `這裡使用 ${model}。`,
    choices: (models: string): string => `可選模型：${models}`,
  },
});
