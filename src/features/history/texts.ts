import { catalogue } from "../../base/locale/catalogue.js";

export const HISTORY = catalogue({
  en: {
    command: "See what I remember of this conversation",
    options: { export: "Get all of it as a file" },
    exportButton: "Export",
    title: "Conversation memory",
    use: (turns: number, tokens: string, capacity: string): string =>
      `Recent turns that I remember: ${turns} · about ${tokens} of ${capacity} tokens`,
    summary: "Summary of earlier turns",
    empty: "I remember nothing here yet.",
    closed: "You may not read this channel's history, so I cannot show you what I remember of it.",
    exported: (turns: number): string => `Turns in this export: ${turns}, the latest that fit.`,
  },
  "zh-CN": {
    command: "查看我对这段对话的记忆",
    options: { export: "导出为文件" },
    exportButton: "导出",
    title: "对话记忆",
    use: (turns: number, tokens: string, capacity: string): string =>
      `记得最近 ${turns} 轮对话 · 约 ${tokens} / ${capacity} token`,
    summary: "较早对话的概要",
    empty: "这里还没有对话记录。",
    closed: "你没有查看这个频道历史消息的权限，所以我不能显示这里的对话记忆。",
    exported: (turns: number): string => `已导出最近的 ${turns} 轮对话。`,
  },
  "zh-TW": {
    command: "查看我對這段對話的記憶",
    options: { export: "匯出成檔案" },
    exportButton: "匯出",
    title: "對話記憶",
    use: (turns: number, tokens: string, capacity: string): string =>
      `記得最近 ${turns} 輪對話 · 約 ${tokens} / ${capacity} token`,
    summary: "較早對話的概要",
    empty: "這裡還沒有對話紀錄。",
    closed: "你沒有查看這個頻道訊息紀錄的權限，所以我不能顯示這裡的對話記憶。",
    exported: (turns: number): string => `已匯出最近的 ${turns} 輪對話。`,
  },
});
