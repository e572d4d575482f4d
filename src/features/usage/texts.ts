import { catalogue } from "../../base/locale/catalogue.js";

export const USAGE = catalogue({
  en: {
    command: "Show today's spending",
    own: (amount: string): string => `**You, today:** ${amount}`,
    setByServer:
      "This server's managers have set that budget. What you spend elsewhere counts towards it too.",
    relayed: (amount: string): string =>
      `Of that, ${amount} went on translating your messages for a mirror, which may use half of your budget.`,
    server: (amount: string): string => `**This server, today:** ${amount}`,
    total: (amount: string): string => `**Everyone, today:** ${amount}`,
    of: (spent: string, cap: string): string => `${spent} of ${cap}`,
    uncapped: (spent: string): string => `${spent} (no cap)`,
    resets: (time: string): string => `Budgets reset ${time}.`,
  },
  "zh-CN": {
    command: "查看今天的用量",
    own: (amount: string): string => `**你今天的用量：** ${amount}`,
    setByServer: "这个额度由这里的管理员设定，你在别处的用量也计算在内。",
    relayed: (amount: string): string => `其中 ${amount} 用于互译你的消息，这部分最多占你额度的一半。`,
    server: (amount: string): string => `**本服务器或群组今天的用量：** ${amount}`,
    total: (amount: string): string => `**今天的总用量：** ${amount}`,
    of: (spent: string, cap: string): string => `已用 ${spent} / ${cap}`,
    uncapped: (spent: string): string => `已用 ${spent}（不限额）`,
    resets: (time: string): string => `额度将于 ${time} 重置。`,
  },
  "zh-TW": {
    command: "查看今天的用量",
    own: (amount: string): string => `**你今天的用量：** ${amount}`,
    setByServer: "這個額度由這裡的管理員設定，你在別處的用量也計算在內。",
    relayed: (amount: string): string => `其中 ${amount} 用於互譯你的訊息，這部分最多占你額度的一半。`,
    server: (amount: string): string => `**這個伺服器或群組今天的用量：** ${amount}`,
    total: (amount: string): string => `**今天的總用量：** ${amount}`,
    of: (spent: string, cap: string): string => `已用 ${spent} / ${cap}`,
    uncapped: (spent: string): string => `已用 ${spent}（沒有上限）`,
    resets: (time: string): string => `額度將於 ${time} 重設。`,
  },
});
