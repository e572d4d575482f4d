import { catalogue } from "../../base/locale/catalogue.js";

export const JOBS = catalogue({
  en: {
    set: (goal: string, when: string): string => `🤖 Job scheduled: ${goal} · ${when}`,
    cancelled: (line: string): string => `🗑️ Job cancelled: ${line}`,
    signature: (goal: string, id: string): string => `🤖 Scheduled job: ${goal} · \`${id}\``,
    late: "This run is late: I could not start it on time.",
    paused: (goal: string, why: string, id: string): string =>
      `⏸️ Job paused: ${goal}\n${why} Resume it with \`/reminders resume:${id}\`, or end it with \`/reminders cancel:${id}\`.`,
    hasFailed: (times: number): string => `It failed ${times} times in a row.`,
    hasBlockedWord: "It contains a word that is now blocked.",
    cannotSee: "Its channel is deleted, or you can no longer see it.",
    isPaused: "paused",
    options: { resume: "The id of a paused job to resume" },
    resumeButton: (id: string): string => `Resume ${id}`,
    resumed: (id: string): string => `▶️ Job ${id} has resumed.`,
    notPaused: (id: string): string => `You have no paused job ${id}.`,
    moderatorsOnly: "Only a moderator can resume a job in a shared channel.",
    onlyThisChat:
      "No job was scheduled: a job can read only this chat. For a summary of other channels, a manager can use `/digest`.",
  },
  "zh-CN": {
    set: (goal: string, when: string): string => `🤖 已设置定时任务：${goal} · ${when}`,
    cancelled: (line: string): string => `🗑️ 已取消定时任务：${line}`,
    signature: (goal: string, id: string): string => `🤖 定时任务：${goal} · \`${id}\``,
    late: "这次没能按时执行，现在补上。",
    paused: (goal: string, why: string, id: string): string =>
      `⏸️ 定时任务已暂停：${goal}\n${why}用 \`/reminders resume:${id}\` 恢复，或用 \`/reminders cancel:${id}\` 取消。`,
    hasFailed: (times: number): string => `它已连续失败 ${times} 次。`,
    hasBlockedWord: "它含有新增的屏蔽词。",
    cannotSee: "它所在的频道已被删除，或者你已无权查看。",
    isPaused: "已暂停",
    options: { resume: "要恢复的定时任务编号" },
    resumeButton: (id: string): string => `恢复 ${id}`,
    resumed: (id: string): string => `▶️ 定时任务 ${id} 已恢复。`,
    notPaused: (id: string): string => `你没有编号为 ${id} 且已暂停的定时任务。`,
    moderatorsOnly: "多人频道里的定时任务，只有版主才能恢复。",
    onlyThisChat: "没有设置定时任务：定时任务只能读取当前聊天。要汇总其他频道，请管理员使用 `/digest`。",
  },
  "zh-TW": {
    set: (goal: string, when: string): string => `🤖 已設定排程任務：${goal} · ${when}`,
    cancelled: (line: string): string => `🗑️ 已取消排程任務：${line}`,
    signature: (goal: string, id: string): string => `🤖 排程任務：${goal} · \`${id}\``,
    late: "這次沒能準時執行，現在補上。",
    paused: (goal: string, why: string, id: string): string =>
      `⏸️ 排程任務已暫停：${goal}\n${why}用 \`/reminders resume:${id}\` 恢復，或用 \`/reminders cancel:${id}\` 取消。`,
    hasFailed: (times: number): string => `它已連續失敗 ${times} 次。`,
    hasBlockedWord: "它含有新增的封鎖字詞。",
    cannotSee: "它所在的頻道已被刪除，或是你已沒有權限查看。",
    isPaused: "已暫停",
    options: { resume: "要恢復的排程任務編號" },
    resumeButton: (id: string): string => `恢復 ${id}`,
    resumed: (id: string): string => `▶️ 排程任務 ${id} 已恢復。`,
    notPaused: (id: string): string => `你沒有編號為 ${id} 且已暫停的排程任務。`,
    moderatorsOnly: "多人頻道裡的排程任務，只有版主才能恢復。",
    onlyThisChat: "沒有設定排程任務：排程任務只能讀取目前的聊天。要彙整其他頻道，請管理員使用 `/digest`。",
  },
});
