import { catalogue } from "../../base/locale/catalogue.js";

export const HELP = catalogue({
  en: {
    command: "What I can do, and my commands",
    intro:
      "Mention me, reply to me or message me directly, in Chinese or English. I remember each channel's conversation, read images and files, calculate, look up the weather and set reminders.",
  },
  "zh-CN": {
    command: "查看我的功能和命令",
    intro:
      "@ 我、回复我或私信我都可以，中英文皆可。我会记住每个频道的对话，还能看图、读文件、做计算、查天气、设提醒。",
  },
  "zh-TW": {
    command: "查看我的功能和指令",
    intro:
      "@ 我、回覆我或私訊我都可以，中英文皆可。我會記住每個頻道的對話，還能看圖、讀檔案、做計算、查天氣、設提醒。",
  },
});
