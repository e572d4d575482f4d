import { catalogue } from "../../base/locale/catalogue.js";

export const ACCOUNT = catalogue({
  en: {
    forget: {
      command: "Delete all that I keep of you: messages, facts, settings and reminders",
      done: (turns: number): string =>
        `🧹 I have deleted your exchanges with me (${turns}), the summaries made from them, the facts I remembered about you, your settings, your reminders and your jobs. Only the amounts spent remain, without any text.`,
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
  },
  "zh-CN": {
    forget: {
      command: "清除你在我这里的全部数据：对话、记忆、设置和提醒",
      done: (turns: number): string =>
        `🧹 已删除你和我的 ${turns} 轮对话、由此生成的摘要、我记住的关于你的事，以及你的设置、提醒和定时任务。只保留不含文字的用量记录。`,
    },
    usage: {
      command: "查看今天的用量",
      own: (amount: string): string => `**你今天的用量：** ${amount}`,
      server: (amount: string): string => `**本服务器或群组今天的用量：** ${amount}`,
      total: (amount: string): string => `**今天的总用量：** ${amount}`,
      of: (spent: string, cap: string): string => `已用 ${spent} / ${cap}`,
      uncapped: (spent: string): string => `已用 ${spent}（不限额）`,
      resets: (time: string): string => `额度将于 ${time} 重置。`,
    },
  },
  "zh-TW": {
    forget: {
      command: "清除你在我這裡的所有資料：對話、記憶、設定和提醒",
      done: (turns: number): string =>
        `🧹 已刪除你和我的 ${turns} 輪對話、由此產生的摘要、我記住的關於你的事，以及你的設定、提醒和排程任務。只保留不含文字的用量紀錄。`,
    },
    usage: {
      command: "查看今天的用量",
      own: (amount: string): string => `**你今天的用量：** ${amount}`,
      server: (amount: string): string => `**這個伺服器或群組今天的用量：** ${amount}`,
      total: (amount: string): string => `**今天的總用量：** ${amount}`,
      of: (spent: string, cap: string): string => `已用 ${spent} / ${cap}`,
      uncapped: (spent: string): string => `已用 ${spent}（沒有上限）`,
      resets: (time: string): string => `額度將於 ${time} 重設。`,
    },
  },
});
