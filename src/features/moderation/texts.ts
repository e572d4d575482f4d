import { catalogue } from "../../base/locale/catalogue.js";

export const MODERATION = catalogue({
  en: {
    blockCommand: "Stop a member from using me in this server (moderators)",
    unblockCommand: "Let a blocked member use me again (moderators)",
    listCommand: "List the members who are blocked in this server (moderators)",
    title: (count: number): string => `🚫 **Blocked in this server: ${count}**`,
    nobody: "Nobody is blocked in this server.",
    noEnd: "until unblocked",
    until: (time: string): string => `until ${time}`,
    by: (name: string): string => `by ${name}`,
    options: {
      member: "The member",
      duration: "How long, such as 30m, 2h or 7d. Without it, until unblocked",
    },
    blocked: (name: string): string =>
      `🚫 **${name}** is blocked in this server until someone uses \`/unblock\`.`,
    blockedUntil: (name: string, time: string): string =>
      `🚫 **${name}** is blocked in this server until ${time}.`,
    unblocked: (name: string): string => `✅ **${name}** can use me here again.`,
    notBlocked: (name: string): string => `**${name}** is not blocked here.`,
    badDuration: (typed: string): string =>
      `Nobody was blocked: I cannot read ${typed} as a duration. Write \`30m\`, \`2h\`, \`7d\` or \`forever\`; the longest is ten years. A reason goes after the duration, or after \`reason:\`.`,
    self: "You cannot block yourself.",
    operator: "My operators cannot be blocked.",
    moderator: "Moderators cannot block each other. Ask my operator.",
    rightsUnknown:
      "Nobody was blocked: I could not check whether that member is a moderator. Try again, or ask my operator.",
    tooMany: (most: number): string =>
      `This server already has ${most} blocks, which is the limit. Lift one first.`,
  },
  "zh-CN": {
    blockCommand: "屏蔽某位成员，使其无法在本服务器或群组使用机器人（仅限版主）",
    unblockCommand: "解除对某位成员的屏蔽（仅限版主）",
    listCommand: "列出本服务器或群组里被屏蔽的成员（仅限版主）",
    title: (count: number): string => `🚫 **已屏蔽 ${count} 人**`,
    nobody: "目前没有人被屏蔽。",
    noEnd: "直到手动解除",
    until: (time: string): string => `到 ${time} 为止`,
    by: (name: string): string => `操作人：${name}`,
    options: { member: "选择成员", duration: "屏蔽时长，如“半小时”“2h”“3天”；不填则一直有效，直到手动解除" },
    blocked: (name: string): string => `🚫 已在这里屏蔽 **${name}**，可用 \`/unblock\` 解除。`,
    blockedUntil: (name: string, time: string): string => `🚫 已在这里屏蔽 **${name}**，到 ${time} 为止。`,
    unblocked: (name: string): string => `✅ 已解除对 **${name}** 的屏蔽。`,
    notBlocked: (name: string): string => `**${name}** 在这里没有被屏蔽。`,
    badDuration: (typed: string): string =>
      `屏蔽未生效：无法把 ${typed} 识别为时长。请写成 \`半小时\`、\`2h\`、\`3天\` 或 \`永久\`，最长十年。原因请写在时长后面并用空格隔开，或写在 \`reason:\` 后面。`,
    self: "你不能屏蔽自己。",
    operator: "不能屏蔽机器人维护者。",
    moderator: "版主之间不能互相屏蔽，请联系机器人维护者。",
    rightsUnknown: "屏蔽未生效：我无法确认对方是不是版主。请重试，或联系机器人维护者。",
    tooMany: (most: number): string => `这里已屏蔽 ${most} 人，达到上限，请先解除一些。`,
  },
  "zh-TW": {
    blockCommand: "封鎖某位成員，讓對方無法在這個伺服器或群組使用機器人（僅限版主）",
    unblockCommand: "解除對某位成員的封鎖（僅限版主）",
    listCommand: "列出這個伺服器或群組裡被封鎖的成員（僅限版主）",
    title: (count: number): string => `🚫 **已封鎖 ${count} 人**`,
    nobody: "目前沒有人被封鎖。",
    noEnd: "直到手動解除",
    until: (time: string): string => `到 ${time} 為止`,
    by: (name: string): string => `操作者：${name}`,
    options: {
      member: "選擇成員",
      duration: "封鎖多久，例如「半小時」、「2h」、「3天」；不填則持續到手動解除",
    },
    blocked: (name: string): string => `🚫 已在這裡封鎖 **${name}**，可用 \`/unblock\` 解除。`,
    blockedUntil: (name: string, time: string): string => `🚫 已在這裡封鎖 **${name}**，到 ${time} 為止。`,
    unblocked: (name: string): string => `✅ 已解除對 **${name}** 的封鎖。`,
    notBlocked: (name: string): string => `**${name}** 在這裡沒有被封鎖。`,
    badDuration: (typed: string): string =>
      `封鎖未生效：無法把 ${typed} 辨識為時間長度。請寫成 \`半小時\`、\`2h\`、\`3天\` 或 \`永久\`，最長十年。原因請寫在時間後面並用空格隔開，或寫在 \`reason:\` 後面。`,
    self: "你不能封鎖自己。",
    operator: "不能封鎖機器人維護者。",
    moderator: "版主之間不能互相封鎖，請聯絡機器人維護者。",
    rightsUnknown: "封鎖未生效：我無法確認對方是不是版主。請再試一次，或聯絡機器人維護者。",
    tooMany: (most: number): string => `這裡已封鎖 ${most} 人，達到上限，請先解除一些。`,
  },
});
