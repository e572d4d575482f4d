import { catalogue } from "../../base/locale/catalogue.js";

export const HELP = catalogue({
  en: {
    command: "What I can do, and my commands",
    inServer: "Mention me to ask, in Chinese or English.",
    inDirectChat: "Write to me in Chinese or English.",
    can: (things: string): string => ` I can ${things}.`,
    readsFiles: "read files",
    readsImages: "look at images",
    tools: {
      calculate: "calculate",
      get_weather: "look up the weather",
      search_web: "search the web",
      read_url: "read links",
      set_reminder: "set reminders",
    },
    notInMenu:
      "If one of these is missing from your `/` menu, an administrator can allow it for you or your role in Server Settings → Integrations.",
    mentionFirst: "In a group, mention me before a command.",
    seesRecent: (count: number): string =>
      `**What I see:** what you send me, and the message that you reply to. Where I can read a group, also its last ${count} messages, whoever wrote them, and earlier ones if a question needs them. All of this goes to the model provider.`,
    seesNoRecent:
      "**What I see:** what you send me, and the message that you reply to. Both go to the model provider. Other messages do not, unless a question needs me to look them up, or a manager has turned on a feature that needs them.",
    keeps: (days: number | undefined): string =>
      `**What I keep:** each channel's questions and answers, with the messages that I saw for them, ${days === undefined ? "until they are deleted" : `for ${days} days`}. My operator can read them. I also keep your settings and language, your reminders, and the facts in \`/memory\`. \`/forget\` deletes your part.`,
  },
  "zh-CN": {
    command: "查看我的功能和命令",
    inServer: "@ 我就能提问，中英文都行。",
    inDirectChat: "直接给我发消息就行，中英文都可以。",
    can: (things: string): string => `我能${things}。`,
    readsFiles: "读文件",
    readsImages: "看图",
    tools: {
      calculate: "做计算",
      get_weather: "查天气",
      search_web: "搜索网页",
      read_url: "读链接",
      set_reminder: "设提醒",
    },
    notInMenu:
      "如果 `/` 菜单里找不到其中某条命令，请服务器管理员在“服务器设置 → 整合”里为你或你的身份组开放。",
    mentionFirst: "在群里发命令，请先 @ 我。",
    seesRecent: (count: number): string =>
      `**我能看到什么：** 你发给我的内容，以及你回复的那条消息。在我能读取消息的群组或频道里，还有大家最近的 ${count} 条消息，必要时也会往前翻。这些内容都会发给模型服务商。`,
    seesNoRecent:
      "**我能看到什么：** 你发给我的内容，以及你回复的那条消息，它们会发给模型服务商。其他消息不会，除非有人让我去翻聊天记录，或管理员开启了需要用到它们的功能。",
    keeps: (days: number | undefined): string =>
      `**我会保存什么：** 每个对话里的提问、回答和回答时参考的消息，${days === undefined ? "不删除就一直保留" : `保留 ${days} 天`}，机器人维护者可以查看。另外还有你的设置、常用语言、提醒，以及 \`/memory\` 里记下的事。用 \`/forget\` 可以删除你的数据。`,
  },
  "zh-TW": {
    command: "查看我的功能和指令",
    inServer: "@ 我就能提問，中英文都通。",
    inDirectChat: "直接傳訊息給我就好，中英文都通。",
    can: (things: string): string => `我能${things}。`,
    readsFiles: "讀檔案",
    readsImages: "看圖",
    tools: {
      calculate: "做計算",
      get_weather: "查天氣",
      search_web: "搜尋網頁",
      read_url: "讀連結",
      set_reminder: "設提醒",
    },
    notInMenu:
      "如果 `/` 選單裡找不到其中某個指令，請伺服器管理員在「伺服器設定 → 整合」裡為你或你的身分組開放。",
    mentionFirst: "在群組裡下指令，請先 @ 我。",
    seesRecent: (count: number): string =>
      `**我看得到什麼：** 你傳給我的內容，以及你回覆的那則訊息。在我能讀取訊息的群組或頻道裡，還有大家最近的 ${count} 則訊息，必要時也會往前翻。這些內容都會傳給模型供應商。`,
    seesNoRecent:
      "**我看得到什麼：** 你傳給我的內容，以及你回覆的那則訊息，兩者都會傳給模型供應商。其他訊息不會，除非有人請我翻閱聊天紀錄，或管理員開啟了需要用到它們的功能。",
    keeps: (days: number | undefined): string =>
      `**我會儲存什麼：** 每個對話裡的提問、回答和回答時參考的訊息，${days === undefined ? "不刪除就會一直保留" : `保留 ${days} 天`}，機器人維護者可以查看。另外還有你的設定、慣用語言、提醒，以及 \`/memory\` 裡記下的事。用 \`/forget\` 可以刪除你的資料。`,
  },
});
