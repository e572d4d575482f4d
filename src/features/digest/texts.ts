import { catalogue } from "../../base/locale/catalogue.js";

export const DIGEST = catalogue({
  en: {
    title: "Digest",
    about: {
      isRead: "📰 Messages here go to the model to be summed up in a regular digest.",
      isPosted: "📰 I post a regular digest of other channels here.",
    },
    headings: ["Topics", "Decisions", "Open questions"],
    count: (count: string): string => (count === "1" ? "1 message" : `${count} messages`),
    nothingNew: "There are no new messages to sum up.",
    why: {
      limit: "one digest can read only so much",
      budget: "today's budget does not allow more",
      model: "the model failed",
    },
    unread: (count: string, why: string): string =>
      `I left out the oldest messages, ${count} in all: ${why}.`,
    notMade: (why: string): string =>
      `I could not make this digest: ${why}. The next one will cover these messages.`,
    refused: (count: string): string =>
      `I left out the messages that the model's provider refused to read, ${count} in all.`,
    unjoined: (why: string): string => `This digest is in parts that I could not join: ${why}.`,
    untranslated: (why: string): string => `I could not write this digest in English: ${why}.`,
    overShare: (count: string): string =>
      `I left out ${count} older messages by the most active members: nobody may fill over half of a digest.`,
    moreMessages: (most: string, before: string): string =>
      `I left out the messages before ${before}: a digest reads at most ${most}.`,
    moreThreads: (most: number): string =>
      `I left out some threads and posts: a digest reads at most ${most}.`,
    closed: (count: number): string =>
      `I left out ${count === 1 ? "1 channel that is" : `${count} channels that are`} deleted, or closed to me or to someone who can read here.`,
    cannotHear: "I cannot read this chat's messages unless they address me, so I cannot sum them up.",
    blocked: "⚠️ This chat's filter blocked a part of the digest.",
    keepsOn: "I keep this chat's messages until the next digest. `/forget` deletes yours.",
  },
  "zh-CN": {
    title: "摘要",
    about: {
      isRead: "📰 这里的消息会交给模型，定期总结成摘要。",
      isPosted: "📰 我会定期在这里发布其他频道的摘要。",
    },
    headings: ["话题", "决定", "待解决的问题"],
    count: (count: string): string => `${count} 条消息`,
    nothingNew: "没有新消息可以总结。",
    why: { limit: "已达到单份摘要的上限", budget: "今天的预算不够了", model: "模型出错了" },
    unread: (count: string, why: string): string => `最早的 ${count} 条消息没有包含在内：${why}。`,
    notMade: (why: string): string => `这次没能生成摘要：${why}。这些消息会放进下一份摘要。`,
    refused: (count: string): string => `有 ${count} 条消息被模型服务商拒绝处理，没有包含在内。`,
    unjoined: (why: string): string => `这份摘要的各部分没能合并：${why}。`,
    untranslated: (why: string): string => `没能生成简体中文版：${why}。`,
    overShare: (count: string): string =>
      `发言最多的成员有 ${count} 条较早的消息没有包含在内：一个人最多占摘要的一半。`,
    moreMessages: (most: string, before: string): string =>
      `${before} 之前的消息没有包含在内：一份摘要最多读 ${most} 条。`,
    moreThreads: (most: number): string => `部分子区和帖子没有包含在内：一份摘要最多读 ${most} 个。`,
    closed: (count: number): string =>
      `有 ${count} 个频道没有包含在内：已被删除，或者我或这里的部分成员无权查看。`,
    cannotHear: "我读不到这里没有 @ 我的消息，所以无法总结。",
    blocked: "⚠️ 摘要的一部分被这里的过滤规则拦截了。",
    keepsOn: "这里的消息我会保存到下一份摘要生成为止。用 `/forget` 可以删除你的消息。",
  },
  "zh-TW": {
    title: "摘要",
    about: {
      isRead: "📰 這裡的訊息會交給模型，定期整理成摘要。",
      isPosted: "📰 我會定期在這裡發布其他頻道的摘要。",
    },
    headings: ["話題", "決定", "待解決的問題"],
    count: (count: string): string => `${count} 則訊息`,
    nothingNew: "沒有新訊息可以整理。",
    why: { limit: "已達到單份摘要的上限", budget: "今天的預算不夠了", model: "模型出錯了" },
    unread: (count: string, why: string): string => `最早的 ${count} 則訊息沒有包含在內：${why}。`,
    notMade: (why: string): string => `這次沒能產生摘要：${why}。這些訊息會放進下一份摘要。`,
    refused: (count: string): string => `有 ${count} 則訊息被模型供應商拒絕處理，沒有包含在內。`,
    unjoined: (why: string): string => `這份摘要的各部分沒能合併：${why}。`,
    untranslated: (why: string): string => `沒能產生繁體中文版：${why}。`,
    overShare: (count: string): string =>
      `發言最多的成員有 ${count} 則較早的訊息沒有包含在內：一個人最多佔摘要的一半。`,
    moreMessages: (most: string, before: string): string =>
      `${before} 之前的訊息沒有包含在內：一份摘要最多讀 ${most} 則。`,
    moreThreads: (most: number): string => `部分討論串和貼文沒有包含在內：一份摘要最多讀 ${most} 個。`,
    closed: (count: number): string =>
      `有 ${count} 個頻道沒有包含在內：已被刪除，或是我或這裡的部分成員沒有權限查看。`,
    cannotHear: "我讀不到這裡沒有 @ 我的訊息，所以無法整理。",
    blocked: "⚠️ 摘要的一部分被這裡的過濾規則擋下了。",
    keepsOn: "這裡的訊息我會保存到下一份摘要產生為止。用 `/forget` 可以刪除你的訊息。",
  },
});
