import { operatorCatalogue } from "../../base/locale/operator.js";

const EXAMPLES = "discord:123456789012345678, telegram:12345678, feishu:ou_…, qq:…";

export const memberTexts = operatorCatalogue({
  en: {
    badId: `Give the member as platform:id, such as ${EXAMPLES}. The dashboard shows each member's id.`,
    forgotten: (member: string, turns: number): string =>
      `Erased ${member}: their exchanges (${turns}), the summaries made from them, and their facts, settings, reminders and jobs. A running bot follows within five seconds.\nThis remains: what others wrote about them and what the bot answered; messages in the chat itself; ids, times and amounts spent; moderators' records; and any copy in a backup or at the model's provider.`,
    unfinished: (reason: string): string => `The erasure did not finish: ${reason}. Run the command again.`,
    noExchanges: (member: string): string =>
      `No exchange of ${member} was found. If you expected some, check the id, and DATA_DIR or DATABASE_URL.`,
  },
  "zh-CN": {
    badId: `请把成员写成 platform:id，例如 ${EXAMPLES}。成员的 ID 可以在仪表盘上查到。`,
    forgotten: (member: string, turns: number): string =>
      `已删除 ${member} 的 ${turns} 轮对话、由此生成的概要，以及记忆、设置、提醒和定时任务。正在运行的机器人会在五秒内跟进。\n以下内容仍会保留：别人提到这位成员的话和机器人的回答；聊天里的消息本身；ID、时间和用量；管理记录；备份和模型服务商那里的副本。`,
    unfinished: (reason: string): string => `删除没有完成：${reason}。请重新运行这条命令。`,
    noExchanges: (member: string): string =>
      `没有找到 ${member} 的对话。如果本应有，请检查 ID，以及 DATA_DIR 或 DATABASE_URL。`,
  },
  "zh-TW": {
    badId: `請把成員寫成 platform:id，例如 ${EXAMPLES}。成員的 ID 可以在儀表板上查到。`,
    forgotten: (member: string, turns: number): string =>
      `已刪除 ${member} 的 ${turns} 輪對話、由此產生的概要，以及記憶、設定、提醒和排程任務。執行中的機器人會在五秒內跟進。\n以下內容仍會保留：別人提到這位成員的話和機器人的回答；聊天室裡的訊息本身；ID、時間和用量；管理紀錄；備份和模型供應商那裡的副本。`,
    unfinished: (reason: string): string => `刪除沒有完成：${reason}。請重新執行這個指令。`,
    noExchanges: (member: string): string =>
      `沒有找到 ${member} 的對話。如果應該要有，請檢查 ID，以及 DATA_DIR 或 DATABASE_URL。`,
  },
});
