import { catalogue } from "../../base/locale/catalogue.js";

export const TRACE = catalogue({
  en: {
    command: "Show or hide my steps in your answers here, or as a moderator in everyone's",
    options: { mode: "How much to show", who: "Who may use /trace in this server (managers)" },
    who: { moderators: "moderators", everyone: "everyone" },
    own: (mode: string): string => `🔎 Traces of your own answers here: **${mode}**.`,
    seenByAll: "The channel sees them too.",
    channelHas: (mode: string): string => `A moderator has set traces for everyone here to **${mode}**.`,
    keptTo: (who: string): string => `🔎 In this server, \`/trace\` is for **${who}**.`,
    modes: { off: "off", compact: "compact", full: "full" },
    done: (mode: string): string => `🔎 Traces in this channel: **${mode}**.`,
  },
  "zh-CN": {
    command: "显示或隐藏回答你时的执行过程；版主设置的对这里所有人生效",
    options: { mode: "显示的详细程度", who: "本服务器里谁可以使用 /trace（仅限管理员）" },
    who: { moderators: "版主", everyone: "所有人" },
    own: (mode: string): string => `🔎 在这里回答你时显示执行过程：**${mode}**。`,
    seenByAll: "显示的内容其他人也能看到。",
    channelHas: (mode: string): string => `版主已把这里所有人的执行过程显示设为 **${mode}**。`,
    keptTo: (who: string): string => `🔎 这里可以使用 \`/trace\` 的人：**${who}**。`,
    modes: { off: "关闭", compact: "简要", full: "完整" },
    done: (mode: string): string => `🔎 这里的执行过程显示：**${mode}**。`,
  },
  "zh-TW": {
    command: "顯示或隱藏回答你時的執行過程；版主設定的對這裡所有人生效",
    options: { mode: "顯示的詳細程度", who: "這個伺服器裡誰可以使用 /trace（僅限管理員）" },
    who: { moderators: "版主", everyone: "所有人" },
    own: (mode: string): string => `🔎 在這裡回答你時顯示執行過程：**${mode}**。`,
    seenByAll: "顯示的內容其他人也看得到。",
    channelHas: (mode: string): string => `版主已把這裡所有人的執行過程顯示設為 **${mode}**。`,
    keptTo: (who: string): string => `🔎 這裡可以使用 \`/trace\` 的人：**${who}**。`,
    modes: { off: "關閉", compact: "簡要", full: "完整" },
    done: (mode: string): string => `🔎 這裡的執行過程顯示：**${mode}**。`,
  },
});
