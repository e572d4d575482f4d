import { catalogue } from "../../base/locale/catalogue.js";

export const FORGET = catalogue({
  en: {
    command: "Delete all that I keep of you: messages, facts, settings and reminders",
    done: (turns: number): string =>
      `🧹 I have deleted your exchanges with me (${turns}), the summaries made from them, the facts I remembered about you, your settings, your reminders and your jobs.\n\nThis remains: what others wrote about you and what I said to them, which can repeat your words; messages in the chat itself; ids, times and amounts spent; moderators' records; and any copy in a backup or at the model's provider. A moderator's \`/reset\` deletes what I remember of a whole conversation.`,
  },
  "zh-CN": {
    command: "清除你在我这里的全部数据：对话、记忆、设置和提醒",
    done: (turns: number): string =>
      `🧹 已删除你和我的 ${turns} 轮对话、由此生成的概要、我记住的关于你的事，以及你的设置、提醒和定时任务。\n\n以下内容仍会保留：别人提到你的话和我对他们的回答（其中可能重复了你说过的话）；聊天里的消息本身；ID、时间和用量；管理记录；备份和模型服务商那里的副本。版主可以用 \`/reset\` 删除我对整段对话的记忆。`,
  },
  "zh-TW": {
    command: "清除你在我這裡的所有資料：對話、記憶、設定和提醒",
    done: (turns: number): string =>
      `🧹 已刪除你和我的 ${turns} 輪對話、由此產生的概要、我記住的關於你的事，以及你的設定、提醒和排程任務。\n\n以下內容仍會保留：別人提到你的話和我給他們的回答（其中可能重複了你說過的話）；聊天室裡的訊息本身；ID、時間和用量；管理紀錄；備份和模型供應商那裡的副本。版主可以用 \`/reset\` 刪除我對整段對話的記憶。`,
  },
});
