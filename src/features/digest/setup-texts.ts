import { catalogue } from "../../base/locale/catalogue.js";

export const SETUP = catalogue({
  en: {
    command: "Post a regular summary of channels here",
    options: {
      channels: "Mentions of the channels or forums to sum up (default: this one)",
      repeat: "Such as daily, weekly or every Monday (default: weekly)",
      at: "The time of day (default: 09:00)",
      languages: "en, zh-CN, zh-TW or both (default: yours)",
      now: "Also make one at once",
      off: "End this channel's digest",
    },
    yes: "Yes",
    isSet: (channels: string): string => `📰 I post a digest of ${channels || "this chat"} here.`,
    when: (repeat: string, next: string): string => `It comes ${repeat}. The next is on ${next}.`,
    languages: (languages: string): string => `It is written in ${languages}.`,
    isRunning: "I am making one now.",
    overQuota: (time: string): string =>
      `⚠️ This chat's digests have used up today's messages, so the one that is due waits until ${time}.`,
    next: "`/digest now` makes one at once, and `/digest off` ends it.",
    wasRefused: "⚠️ I could not post the last one. Please let me write here, or the digest will end.",
    keeps:
      "📰 This chat now has a digest. From now on I keep the messages written here until each digest is made, and send them to the model to be summed up. `/forget` deletes yours.",
    notTold:
      "I could not tell the group that its messages would be kept, so no digest is set up. Please try again.",
    ended: "This chat's digest has ended.",
    keptAreDeleted: "The messages that I kept for it are deleted.",
    isNone: "This chat has no digest.",
    bad: {
      repeat: (typed: string): string =>
        `I do not understand the repeat ${typed}. Try \`daily\`, \`weekdays\`, \`weekly\`, \`every Monday\`, \`every 3 days\`, \`monthly\` or cron such as \`0 9 * * 1,4\`.`,
      at: (typed: string): string => `${typed} is not a time of day. Write it like \`09:00\` or \`18:30\`.`,
      languages: (typed: string): string =>
        `I do not know the languages ${typed}. Use \`en\`, \`zh-CN\`, \`zh-TW\`, several with commas, or \`both\`.`,
      channel: (typed: string): string =>
        `I cannot sum up ${typed}. Mention channels of this server where I am allowed, and whose history everyone here can read.`,
    },
    onlyThisChat:
      "Here a digest covers only its own chat, so leave `channels` out. For example: `/digest repeat:daily at:09:00`",
    tooOften: "A digest must repeat, and at most once an hour.",
    tooManyChannels: (most: number): string => `A digest can cover at most ${most} channels.`,
    tooMany: (most: number): string =>
      `This server already has ${most} digests, the limit. End one with \`/digest off\` in its channel.`,
    askedTooOften: (most: number): string =>
      `This server has asked for ${most} digests today, the limit, so nothing was changed. Scheduled ones still come.`,
  },
  "zh-CN": {
    command: "定期在这里发布频道摘要",
    options: {
      channels: "要总结的频道或论坛，用 # 提及（默认：当前频道）",
      repeat: "如每天、每周、每周一（默认：每周）",
      at: "几点发布（默认：09:00）",
      languages: "简体、繁体、英文或双语（默认：你的语言）",
      now: "同时立即生成一份",
      off: "关闭这个频道的摘要",
    },
    yes: "是",
    isSet: (channels: string): string => `📰 我会在这里发布${channels ? ` ${channels} ` : "本聊天"}的摘要。`,
    when: (repeat: string, next: string): string => `频率：${repeat}。下一份：${next}`,
    languages: (languages: string): string => `语言：${languages}`,
    isRunning: "正在生成一份摘要。",
    overQuota: (time: string): string => `⚠️ 本聊天的摘要今天已用完消息额度，这一份要等到 ${time} 才会发布。`,
    next: "用 `/digest now` 立即生成一份，用 `/digest off` 关闭。",
    wasRefused: "⚠️ 上一份摘要没能发出。请允许我在这里发言，否则摘要会自动关闭。",
    keeps:
      "📰 本聊天已开启摘要。从现在起，这里的消息我会保存到每份摘要生成为止，并交给模型总结。用 `/forget` 可以删除你的消息。",
    notTold: "没能告知群成员消息将被保存，所以没有开启摘要。请再试一次。",
    ended: "本聊天的摘要已关闭。",
    keptAreDeleted: "为摘要保存的消息已删除。",
    isNone: "本聊天没有开启摘要。",
    bad: {
      repeat: (typed: string): string =>
        `看不懂频率 ${typed}。可以写 \`每天\`、\`工作日\`、\`每周\`、\`每周一\`、\`每3天\`、\`每月\`，或 \`0 9 * * 1,4\` 这样的 cron 规则。`,
      at: (typed: string): string => `${typed} 不是有效的时间。请写成 \`09:00\` 或 \`18:30\`。`,
      languages: (typed: string): string =>
        `不认识语言 ${typed}。可以写 \`简体\`、\`繁体\`、\`英文\`（多个用逗号分隔），或 \`双语\`。`,
      channel: (typed: string): string =>
        `无法总结 ${typed}。请用 # 提及本服务器的频道：我要能在那里使用，而且这里的每个人都要能查看它的历史消息。`,
    },
    onlyThisChat: "在这里，摘要只能总结当前聊天，不用填写频道。例如：`/摘要 重复:每天 时间:09:00`",
    tooOften: "摘要必须重复，且最多每小时一次。",
    tooManyChannels: (most: number): string => `一份摘要最多包含 ${most} 个频道。`,
    tooMany: (most: number): string =>
      `这个服务器已有 ${most} 份摘要，达到上限。请先到其中一份所在的频道用 \`/digest off\` 关闭。`,
    askedTooOften: (most: number): string =>
      `这个服务器今天已手动生成 ${most} 份摘要，达到上限，所以没有做任何更改。定时摘要不受影响。`,
  },
  "zh-TW": {
    command: "定期在這裡發布頻道摘要",
    options: {
      channels: "要整理的頻道或論壇，用 # 提及（預設：目前的頻道）",
      repeat: "例如每天、每週、每週一（預設：每週）",
      at: "幾點發布（預設：09:00）",
      languages: "繁體、簡體、英文或雙語（預設：你的語言）",
      now: "同時立即產生一份",
      off: "關閉這個頻道的摘要",
    },
    yes: "是",
    isSet: (channels: string): string =>
      `📰 我會在這裡發布${channels ? ` ${channels} ` : "這個聊天"}的摘要。`,
    when: (repeat: string, next: string): string => `頻率：${repeat}。下一份：${next}`,
    languages: (languages: string): string => `語言：${languages}`,
    isRunning: "正在產生一份摘要。",
    overQuota: (time: string): string => `⚠️ 本聊天的摘要今天已用完訊息額度，這一份要等到 ${time} 才會發布。`,
    next: "用 `/digest now` 立即產生一份，用 `/digest off` 關閉。",
    wasRefused: "⚠️ 上一份摘要沒能送出。請允許我在這裡發言，否則摘要會自動關閉。",
    keeps:
      "📰 這個聊天已開啟摘要。從現在起，這裡的訊息我會保存到每份摘要產生為止，並交給模型整理。用 `/forget` 可以刪除你的訊息。",
    notTold: "沒能告知群組成員訊息將被保存，所以沒有開啟摘要。請再試一次。",
    ended: "這個聊天的摘要已關閉。",
    keptAreDeleted: "為摘要保存的訊息已刪除。",
    isNone: "這個聊天沒有開啟摘要。",
    bad: {
      repeat: (typed: string): string =>
        `看不懂頻率 ${typed}。可以寫 \`每天\`、\`平日\`、\`每週\`、\`每週一\`、\`每3天\`、\`每月\`，或 \`0 9 * * 1,4\` 這樣的 cron 規則。`,
      at: (typed: string): string => `${typed} 不是有效的時間。請寫成 \`09:00\` 或 \`18:30\`。`,
      languages: (typed: string): string =>
        `不認得語言 ${typed}。可以寫 \`繁體\`、\`簡體\`、\`英文\`（多個用逗號分隔），或 \`雙語\`。`,
      channel: (typed: string): string =>
        `無法整理 ${typed}。請用 # 提及這個伺服器的頻道：我要能在那裡使用，而且這裡的每個人都要能查看它的歷史訊息。`,
    },
    onlyThisChat: "在這裡，摘要只能整理目前的聊天，不用填寫頻道。例如：`/摘要 重複:每天 時間:09:00`",
    tooOften: "摘要必須重複，且最多每小時一次。",
    tooManyChannels: (most: number): string => `一份摘要最多包含 ${most} 個頻道。`,
    tooMany: (most: number): string =>
      `這個伺服器已有 ${most} 份摘要，達到上限。請先到其中一份所在的頻道用 \`/digest off\` 關閉。`,
    askedTooOften: (most: number): string =>
      `這個伺服器今天已手動產生 ${most} 份摘要，達到上限，所以沒有做任何變更。定期摘要不受影響。`,
  },
});
