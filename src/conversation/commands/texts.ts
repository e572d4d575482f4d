import { catalogue } from "../../base/locale/catalogue.js";

export const COMMANDS = catalogue({
  en: {
    tooFast: "⏳ Too many commands. Please wait a minute.",
    unknown: "I do not know that command. Try `/help`.",
    failed: "⚠️ The command failed on my side. Please try again, and tell the operator if it goes on.",
    notStored: "⚠️ My storage is failing, so I cannot run commands for now. Please tell the operator.",
    ids: (member: string, group: string | undefined): string =>
      `Your id: ${member}${group ? ` · This group's: ${group}` : ""}`,
    badChoice: (option: string, choices: string): string => `${option} must be one of: ${choices}.`,
    moderatorsOnly: "Only members who may manage messages can do this.",
    operatorsOnly: "Only the bot's operator can do this.",
    serversOnly: "This works only in a server or group.",
    whichMember:
      "Which member? Send the command as a reply to one of their messages, or give their id. I cannot look up a name.",
    options: { page: "Which page to show", reason: "Why, for the record of moderators' acts" },
    managersOnly: "Only members who may manage this server or group can change this.",
    longPersona: (max: number): string => `A persona has at most ${max} characters.`,
    page: (page: number, pages: number): string => `Page ${page} of ${pages}`,
  },
  "zh-CN": {
    tooFast: "⏳ 命令太频繁了，请等一分钟。",
    unknown: "没有这个命令，试试 `/help`。",
    failed: "⚠️ 命令执行失败。请重试；如果一直失败，请联系机器人维护者。",
    notStored: "⚠️ 存储出现故障，暂时无法执行命令。请联系机器人维护者。",
    ids: (member: string, group: string | undefined): string =>
      `你的 ID：${member}${group ? ` · 本群 ID：${group}` : ""}`,
    badChoice: (option: string, choices: string): string => `${option} 只能是：${choices}。`,
    moderatorsOnly: "只有版主才能执行这个操作。",
    operatorsOnly: "只有机器人维护者才能执行这个操作。",
    serversOnly: "这个功能只能在服务器或群组里使用。",
    whichMember: "请指定成员：用这条命令回复对方的消息，或者填写对方的 ID。不支持按名字查找。",
    options: { page: "要查看的页码", reason: "原因，会写入管理记录" },
    managersOnly: "只有本服务器或群组的管理员才能修改这项设置。",
    longPersona: (max: number): string => `人设最多 ${max} 个字符。`,
    page: (page: number, pages: number): string => `第 ${page} 页，共 ${pages} 页`,
  },
  "zh-TW": {
    tooFast: "⏳ 指令太頻繁了，請等一分鐘。",
    unknown: "沒有這個指令，試試 `/help`。",
    failed: "⚠️ 指令執行失敗。請再試一次；如果一直失敗，請聯絡機器人維護者。",
    notStored: "⚠️ 儲存空間發生故障，暫時無法執行指令。請聯絡機器人維護者。",
    ids: (member: string, group: string | undefined): string =>
      `你的 ID：${member}${group ? ` · 本群組 ID：${group}` : ""}`,
    badChoice: (option: string, choices: string): string => `${option} 只能是：${choices}。`,
    moderatorsOnly: "只有版主才能執行這項操作。",
    operatorsOnly: "只有機器人維護者才能執行這項操作。",
    serversOnly: "這個功能只能在伺服器或群組裡使用。",
    whichMember: "請指定成員：用這個指令回覆對方的訊息，或輸入對方的 ID。無法用名字查詢。",
    options: { page: "要查看的頁碼", reason: "原因，會寫入管理紀錄" },
    managersOnly: "只有本伺服器或群組的管理員才能變更這項設定。",
    longPersona: (max: number): string => `人設最多 ${max} 個字元。`,
    page: (page: number, pages: number): string => `第 ${page} 頁，共 ${pages} 頁`,
  },
});
