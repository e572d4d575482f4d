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
  },
});
