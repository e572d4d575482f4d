import { catalogue } from "../../base/locale/catalogue.js";

export const TRANSLATE = catalogue({
  en: {
    command: "Translate a message",
    menu: "Translate / 翻译",
    needsMessage: "There is no text to translate. Use this on a message that has some.",
    tooLong: (max: number): string => `I translate at most ${max} characters at a time.`,
    share: {
      button: "Share with the channel",
      by: (name: string): string => `🌐 Translation, shared by **${name}**:`,
      done: "✓ Shared with the channel.",
      already: "You have already shared this translation.",
      notYours: "Only the member who asked for this translation can share it.",
      notAllowed: "This cannot be shared: you may not post here, or the message's author is blocked.",
      expired: (minutes: number): string =>
        `I no longer have this translation. I hold one for ${minutes} minutes at most, and not across a restart. Translate the message again to share it.`,
      tryAgain: "I could not post it just now. Please press the button again.",
      refused: "The channel refused the message: I may lack a permission there, or its filter blocked it.",
    },
  },
  "zh-CN": {
    command: "翻译一条消息",
    menu: "Translate / 翻译",
    needsMessage: "没有可翻译的文字。请对含有文字的消息使用。",
    tooLong: (max: number): string => `一次最多翻译 ${max} 个字符。`,
    share: {
      button: "分享到频道",
      by: (name: string): string => `🌐 **${name}** 分享的译文：`,
      done: "✓ 已分享到频道。",
      already: "这条译文已经分享过了。",
      notYours: "只有发起翻译的人才能分享这条译文。",
      notAllowed: "无法分享：你在这里没有发言权限，或原消息的作者已被屏蔽。",
      expired: (minutes: number): string =>
        `这条译文已失效：译文最多保留 ${minutes} 分钟，机器人重启后也会清除。请重新翻译后再分享。`,
      tryAgain: "暂时没能发出去，请再点一次按钮。",
      refused: "没能发到频道：可能是我缺少权限，或被频道的过滤规则拦截了。",
    },
  },
  "zh-TW": {
    command: "翻譯一則訊息",
    menu: "Translate / 翻譯",
    needsMessage: "沒有可翻譯的文字。請對含有文字的訊息使用。",
    tooLong: (max: number): string => `一次最多翻譯 ${max} 個字元。`,
    share: {
      button: "分享到頻道",
      by: (name: string): string => `🌐 **${name}** 分享的譯文：`,
      done: "✓ 已分享到頻道。",
      already: "這則譯文已經分享過了。",
      notYours: "只有要求翻譯的人才能分享這則譯文。",
      notAllowed: "無法分享：你在這裡沒有發言權限，或原訊息的作者已被封鎖。",
      expired: (minutes: number): string =>
        `這則譯文已失效：譯文最多保留 ${minutes} 分鐘，機器人重新啟動後也會清除。請重新翻譯後再分享。`,
      tryAgain: "暫時沒能送出，請再按一次按鈕。",
      refused: "沒能傳到頻道：可能是我缺少權限，或被頻道的過濾規則擋下了。",
    },
  },
});
