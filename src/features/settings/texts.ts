import { catalogue } from "../../base/locale/catalogue.js";

export const SETTINGS = catalogue({
  en: {
    zoneSet: (zone: string): string => `🌐 Your time zone is now ${zone}.`,
    command: "Your time zone and language, and this channel's settings",
    options: {
      timezone: "Your time zone, such as Beijing or New York, or default",
      language: "The language of my notices to you",
      persona: "For managers: who I am in this channel, or default",
      answer_all: "For managers: answer every message in this channel",
      answer_posts: "For managers, in a forum post: answer each new post of this forum once",
      names: "For managers: names that I answer to in this server, with commas between, or none",
    },
    auto: "automatic",
    on: "on",
    off: "off",
    none: "none",
    saved: "✓ Saved.",
    timeZone: (zone: string): string => `**Time zone:** ${zone}`,
    language: (language: string): string => `**Language:** ${language}`,
    persona: (persona: string): string => `**Persona in this channel:** ${persona}`,
    answerAll: (state: string): string => `**Answer every message here:** ${state}`,
    answerPosts: (state: string): string => `**Answer each new post in this forum:** ${state}`,
    noForum: "Use `answer_posts` inside a post of a Discord forum. It then holds for that whole forum.",
    oneAtATime:
      "`answer_posts` is for the forum and `answer_all` for this post. Please set them one at a time.",
    badZone: (typed: string): string =>
      `I do not know the time zone ${typed}. Try a large city, or a name such as Asia/Shanghai.`,
    names: (names: string): string => `**Names that I answer to:** ${names}`,
    badNames: (count: number, min: number, max: number): string =>
      `Give up to ${count} names of ${min} to ${max} characters, with commas between them.`,
    longPersona: (max: number): string => `A persona has at most ${max} characters.`,
    cannotHear:
      "I cannot see messages here that do not address me. The operator must allow that first: on Discord with the Message Content intent and a restart, on Telegram by turning off privacy mode.",
  },
  "zh-CN": {
    zoneSet: (zone: string): string => `🌐 你的时区已设为 ${zone}。`,
    command: "设置你的时区和语言，以及本频道的选项",
    options: {
      timezone: "你的时区，如北京、纽约；填 default 恢复默认",
      language: "提示和命令回复使用的语言",
      persona: "仅限管理员：我在本频道的人设；填 default 恢复默认",
      answer_all: "仅限管理员：回复本频道的每一条消息",
      answer_posts: "仅限管理员，在论坛帖子里使用：本论坛的每个新帖都回复一次",
      names: "仅限管理员：在本服务器叫这些名字我也会回应，用逗号分隔；填 none 清除",
    },
    auto: "自动",
    on: "开启",
    off: "关闭",
    none: "无",
    saved: "✓ 已保存。",
    timeZone: (zone: string): string => `**时区：** ${zone}`,
    language: (language: string): string => `**语言：** ${language}`,
    persona: (persona: string): string => `**本频道的人设：** ${persona}`,
    answerAll: (state: string): string => `**回复本频道的每条消息：** ${state}`,
    answerPosts: (state: string): string => `**回复本论坛的每个新帖：** ${state}`,
    noForum: "请在 Discord 论坛的任意帖子里设置 `answer_posts`，它对整个论坛生效。",
    oneAtATime: "`answer_posts` 针对整个论坛，`answer_all` 只针对本帖，请分两次设置。",
    badZone: (typed: string): string =>
      `无法识别时区 ${typed}。请试试大城市的名字，或 Asia/Shanghai 这样的写法。`,
    names: (names: string): string => `**我会回应的名字：** ${names}`,
    badNames: (count: number, min: number, max: number): string =>
      `最多 ${count} 个名字，每个 ${min} 到 ${max} 个字符，用逗号分隔。`,
    longPersona: (max: number): string => `人设最多 ${max} 个字符。`,
    cannotHear:
      "在这里，没有 @ 我的消息我都看不到。需要机器人维护者先开启权限：Discord 上请启用 Message Content 并重启，Telegram 上请关闭隐私模式。",
  },
  "zh-TW": {
    zoneSet: (zone: string): string => `🌐 你的時區已設為 ${zone}。`,
    command: "設定你的時區和語言，以及這個頻道的選項",
    options: {
      timezone: "你的時區，如台北、紐約；填 default 恢復預設",
      language: "提示和指令回覆使用的語言",
      persona: "僅限管理員：我在這個頻道的人設；填 default 恢復預設",
      answer_all: "僅限管理員：回覆這個頻道的每一則訊息",
      answer_posts: "僅限管理員，在論壇貼文裡使用：這個論壇的每篇新貼文都回覆一次",
      names: "僅限管理員：在這個伺服器叫這些名字我也會回應，用逗號分隔；填 none 清除",
    },
    auto: "自動",
    on: "開啟",
    off: "關閉",
    none: "無",
    saved: "✓ 已儲存。",
    timeZone: (zone: string): string => `**時區：** ${zone}`,
    language: (language: string): string => `**語言：** ${language}`,
    persona: (persona: string): string => `**這個頻道的人設：** ${persona}`,
    answerAll: (state: string): string => `**回覆這個頻道的每則訊息：** ${state}`,
    answerPosts: (state: string): string => `**回覆這個論壇的每篇新貼文：** ${state}`,
    noForum: "請在 Discord 論壇的任一貼文裡設定 `answer_posts`，它對整個論壇生效。",
    oneAtATime: "`answer_posts` 針對整個論壇，`answer_all` 只針對這篇貼文，請分兩次設定。",
    badZone: (typed: string): string =>
      `無法辨識時區 ${typed}。請試試大城市的名稱，或 Asia/Taipei 這樣的寫法。`,
    names: (names: string): string => `**我會回應的名字：** ${names}`,
    badNames: (count: number, min: number, max: number): string =>
      `最多 ${count} 個名字，每個 ${min} 到 ${max} 個字元，用逗號分隔。`,
    longPersona: (max: number): string => `人設最多 ${max} 個字元。`,
    cannotHear:
      "在這裡，沒有 @ 我的訊息我都看不到。需要機器人維護者先開啟權限：Discord 上請啟用 Message Content 並重新啟動，Telegram 上請關閉隱私模式。",
  },
});
