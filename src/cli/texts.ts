import { operatorCatalogue } from "../base/locale/operator.js";

export const cliTexts = operatorCatalogue({
  en: {
    running: (platform: string): string =>
      `The bot is running on ${platform}. Mention it in a message there to talk to it. Ctrl-C stops it.`,
  },
  "zh-CN": {
    running: (platform: string): string =>
      `机器人已在 ${platform} 上线，在消息里 @ 它就能对话。按 Ctrl-C 停止。`,
  },
  "zh-TW": {
    running: (platform: string): string =>
      `機器人已在 ${platform} 上線，在訊息裡 @ 它就能對話。按 Ctrl-C 停止。`,
  },
});
