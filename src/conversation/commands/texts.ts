import { catalogue } from "../../base/locale/catalogue.js";

export const COMMANDS = catalogue({
  en: {
    denied: "You cannot use me here.",
    tooFast: "⏳ Too many commands. Please wait a minute.",
    unknown: "I do not know that command. Try `/help`.",
    failed: "⚠️ The command failed on my side. Please try again, and tell the operator if it goes on.",
    badChoice: (option: string, choices: string): string => `${option} must be one of: ${choices}.`,
    managersOnly: "Only members who may manage the server can change this.",
    page: (page: number, pages: number): string => `Page ${page} of ${pages}`,
    pageOption: "Which page to show",
    help: {
      command: "What I can do, and my commands",
      intro:
        "Mention me, reply to me or message me directly, in Chinese or English. I remember each channel's conversation, read images and files, calculate, look up the weather and set reminders.",
    },
    reset: {
      command: "Delete what I remember of this conversation",
      done: "🧹 I have deleted this conversation. Reminders are kept.",
      denied:
        "Others have talked to me here too, so only members who may manage messages can reset it. `/forget` deletes your own part.",
    },
    stop: {
      command: "Stop my current answer or task",
      done: "⏹️ Stopped.",
      idle: "Nothing of yours is running here.",
    },
    trace: {
      command: "Show or hide my steps in this channel",
      option: "How much to show",
      modes: { off: "off", compact: "compact", full: "full" },
      done: (mode: string): string => `🔎 Traces in this channel: **${mode}**.`,
    },
    forget: {
      command: "Delete your messages, settings and reminders, everywhere",
      done: (turns: number): string =>
        `🧹 I have deleted your exchanges with me (${turns}), the summaries made from them, your settings and your reminders. Only the amounts spent remain, without any text.`,
    },
    usage: {
      command: "Show today's spending",
      own: (amount: string): string => `**You, today:** ${amount}`,
      server: (amount: string): string => `**This server, today:** ${amount}`,
      total: (amount: string): string => `**Everyone, today:** ${amount}`,
      of: (spent: string, cap: string): string => `${spent} of ${cap}`,
      uncapped: (spent: string): string => `${spent} (no cap)`,
      resets: (time: string): string => `Budgets reset ${time}.`,
    },
    model: {
      command: "Show or choose this channel's model",
      option: "The model to use here",
      current: (model: string): string => `This channel uses ${model}.`,
      choices: (models: string): string => `Available: ${models}`,
    },
    history: {
      command: "See what I remember of this conversation",
      exportOption: "Get all of it as a file",
      exportButton: "Export",
      title: "Conversation memory",
      use: (turns: number, tokens: string, capacity: string): string =>
        `Turns in the window: ${turns} · about ${tokens} of ${capacity} tokens`,
      summary: "Summary of earlier turns",
      empty: "I remember nothing here yet.",
      exported: (turns: number): string => `Turns in this export: ${turns}, the latest that fit.`,
    },
    translate: {
      command: "Translate a message, for your eyes only",
      menu: "Translate / 翻译",
      needsMessage: "There is no text to translate. Use this on a message that has some.",
      tooLong: (max: number): string => `I translate at most ${max} characters at a time.`,
    },
  },
  "zh-CN": {
    denied: "你不能在这里使用我。",
    tooFast: "⏳ 命令太频繁了，请等一分钟。",
    unknown: "没有这个命令，试试 `/help`。",
    failed: "⚠️ 命令执行失败。请重试；如果一直失败，请告知运营者。",
    badChoice: (option: string, choices: string): string => `${option} 只能是：${choices}。`,
    managersOnly: "只有拥有“管理服务器”权限的成员才能修改这项设置。",
    page: (page: number, pages: number): string => `第 ${page} 页，共 ${pages} 页`,
    pageOption: "要查看的页码",
    help: {
      command: "查看我的功能和命令",
      intro:
        "@ 我、回复我或私信我都可以，中英文皆可。我会记住每个频道的对话，还能看图、读文件、做计算、查天气、设提醒。",
    },
    reset: {
      command: "删除我对这段对话的记忆",
      done: "🧹 这段对话已删除，提醒不受影响。",
      denied:
        "这里还有别人和我聊过，只有拥有“管理消息”权限的成员才能重置。你可以用 `/forget` 删除自己的部分。",
    },
    stop: { command: "停止当前的回答或任务", done: "⏹️ 已停止。", idle: "你在这里没有进行中的请求。" },
    trace: {
      command: "在本频道显示或隐藏执行过程",
      option: "显示的详细程度",
      modes: { off: "关闭", compact: "简要", full: "完整" },
      done: (mode: string): string => `🔎 本频道的执行过程显示：**${mode}**。`,
    },
    forget: {
      command: "删除你在所有地方的消息、设置和提醒",
      done: (turns: number): string =>
        `🧹 已删除你和我的 ${turns} 轮对话、由此生成的摘要，以及你的设置和提醒。只保留不含文字的用量记录。`,
    },
    usage: {
      command: "查看今天的用量",
      own: (amount: string): string => `**你今天的用量：** ${amount}`,
      server: (amount: string): string => `**本服务器今天的用量：** ${amount}`,
      total: (amount: string): string => `**今天的总用量：** ${amount}`,
      of: (spent: string, cap: string): string => `${spent}，额度 ${cap}`,
      uncapped: (spent: string): string => `${spent}（不限额）`,
      resets: (time: string): string => `额度将于 ${time} 重置。`,
    },
    model: {
      command: "查看或选择本频道的模型",
      option: "本频道要使用的模型",
      current: (model: string): string => `本频道使用 ${model}。`,
      choices: (models: string): string => `可选模型：${models}`,
    },
    history: {
      command: "查看我对这段对话的记忆",
      exportOption: "导出为文件",
      exportButton: "导出",
      title: "对话记忆",
      use: (turns: number, tokens: string, capacity: string): string =>
        `窗口内有 ${turns} 轮对话 · 约 ${tokens} / ${capacity} token`,
      summary: "较早对话的摘要",
      empty: "这里还没有对话记录。",
      exported: (turns: number): string => `已导出最近的 ${turns} 轮对话。`,
    },
    translate: {
      command: "翻译一条消息，仅你可见",
      menu: "Translate / 翻译",
      needsMessage: "没有可翻译的文字。请对含有文字的消息使用。",
      tooLong: (max: number): string => `一次最多翻译 ${max} 个字符。`,
    },
  },
  "zh-TW": {
    denied: "你無法在這裡使用我。",
    tooFast: "⏳ 指令太頻繁了，請等一分鐘。",
    unknown: "沒有這個指令，試試 `/help`。",
    failed: "⚠️ 指令執行失敗。請再試一次；如果一直失敗，請告知營運者。",
    badChoice: (option: string, choices: string): string => `${option} 只能是：${choices}。`,
    managersOnly: "只有具備「管理伺服器」權限的成員才能變更這項設定。",
    page: (page: number, pages: number): string => `第 ${page} 頁，共 ${pages} 頁`,
    pageOption: "要查看的頁碼",
    help: {
      command: "查看我的功能和指令",
      intro:
        "@ 我、回覆我或私訊我都可以，中英文皆可。我會記住每個頻道的對話，還能看圖、讀檔案、做計算、查天氣、設提醒。",
    },
    reset: {
      command: "刪除我對這段對話的記憶",
      done: "🧹 這段對話已刪除，提醒不受影響。",
      denied:
        "這裡還有別人和我聊過，只有具備「管理訊息」權限的成員才能重設。你可以用 `/forget` 刪除自己的部分。",
    },
    stop: { command: "停止目前的回答或任務", done: "⏹️ 已停止。", idle: "你在這裡沒有進行中的請求。" },
    trace: {
      command: "在這個頻道顯示或隱藏執行過程",
      option: "顯示的詳細程度",
      modes: { off: "關閉", compact: "簡要", full: "完整" },
      done: (mode: string): string => `🔎 這個頻道的執行過程顯示：**${mode}**。`,
    },
    forget: {
      command: "刪除你在所有地方的訊息、設定和提醒",
      done: (turns: number): string =>
        `🧹 已刪除你和我的 ${turns} 輪對話、由此產生的摘要，以及你的設定和提醒。只保留不含文字的用量紀錄。`,
    },
    usage: {
      command: "查看今天的用量",
      own: (amount: string): string => `**你今天的用量：** ${amount}`,
      server: (amount: string): string => `**這個伺服器今天的用量：** ${amount}`,
      total: (amount: string): string => `**今天的總用量：** ${amount}`,
      of: (spent: string, cap: string): string => `${spent}，額度 ${cap}`,
      uncapped: (spent: string): string => `${spent}（不限額）`,
      resets: (time: string): string => `額度將於 ${time} 重設。`,
    },
    model: {
      command: "查看或選擇這個頻道的模型",
      option: "這個頻道要使用的模型",
      current: (model: string): string => `這個頻道使用 ${model}。`,
      choices: (models: string): string => `可選模型：${models}`,
    },
    history: {
      command: "查看我對這段對話的記憶",
      exportOption: "匯出成檔案",
      exportButton: "匯出",
      title: "對話記憶",
      use: (turns: number, tokens: string, capacity: string): string =>
        `視窗內有 ${turns} 輪對話 · 約 ${tokens} / ${capacity} token`,
      summary: "較早對話的摘要",
      empty: "這裡還沒有對話紀錄。",
      exported: (turns: number): string => `已匯出最近的 ${turns} 輪對話。`,
    },
    translate: {
      command: "翻譯一則訊息，只有你看得到",
      menu: "Translate / 翻譯",
      needsMessage: "沒有可翻譯的文字。請對含有文字的訊息使用。",
      tooLong: (max: number): string => `一次最多翻譯 ${max} 個字元。`,
    },
  },
});
