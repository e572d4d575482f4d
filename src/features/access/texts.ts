import { catalogue } from "../../base/locale/catalogue.js";

export const ACCESS_COMMAND = catalogue({
  en: {
    command: "List the servers and groups that I serve, or let one in (operators)",
    options: {
      allow: "The id of a server or group to serve",
      deny: "The id of a server or group to keep out",
    },
    standings: { waiting: "Waiting", served: "Served", denied: "Denied" },
    none: "I am in no server or group yet. The first that adds me is served.",
    listsDecide: "`ALLOWED_GUILDS` and `ALLOWED_CHANNELS` decide which servers I serve, so none waits.",
    howTo: "`/access allow:ID` lets one in, and `/access deny:ID` keeps it out.",
    allowed: (server: string): string => `✅ I now serve ${server}.`,
    allowedAhead: (server: string): string => `✅ I have not met ${server} yet, and will serve it when I do.`,
    keptOutByLists: (server: string): string =>
      `${server} is not denied, but the access lists decide whether I serve it. Change \`ALLOWED_GUILDS\`, \`ALLOWED_CHANNELS\` or \`BLOCKED_GUILDS\` and restart the bot.`,
    denied: (server: string): string => `🚫 I no longer answer in ${server}.`,
    badId: (typed: string): string =>
      `${typed} is not the id of a server or group. \`/access\` lists the ids.`,
  },
  "zh-CN": {
    command: "查看或开通我所服务的服务器和群组（仅限维护者）",
    options: { allow: "要开通的服务器或群组的 ID", deny: "要拒绝的服务器或群组的 ID" },
    standings: { waiting: "等待开通", served: "已开通", denied: "已拒绝" },
    none: "我还没有加入任何服务器或群组。第一个添加我的会自动开通。",
    listsDecide: "服务哪些服务器由 `ALLOWED_GUILDS` 和 `ALLOWED_CHANNELS` 决定，所以没有等待开通的。",
    howTo: "用 `/access allow:ID` 开通，用 `/access deny:ID` 拒绝。",
    allowed: (server: string): string => `✅ 已开通 ${server}。`,
    allowedAhead: (server: string): string => `✅ 我还没见过 ${server}，加入后会直接开通。`,
    keptOutByLists: (server: string): string =>
      `${server} 没有被拒绝，但是否服务它由访问名单决定。请修改 \`ALLOWED_GUILDS\`、\`ALLOWED_CHANNELS\` 或 \`BLOCKED_GUILDS\` 并重启机器人。`,
    denied: (server: string): string => `🚫 我不会再在 ${server} 回答。`,
    badId: (typed: string): string => `${typed} 不是服务器或群组的 ID。用 \`/access\` 可以查看 ID。`,
  },
  "zh-TW": {
    command: "查看或開通我所服務的伺服器和群組（僅限維護者）",
    options: { allow: "要開通的伺服器或群組的 ID", deny: "要拒絕的伺服器或群組的 ID" },
    standings: { waiting: "等待開通", served: "已開通", denied: "已拒絕" },
    none: "我還沒有加入任何伺服器或群組。第一個把我加入的會自動開通。",
    listsDecide: "服務哪些伺服器由 `ALLOWED_GUILDS` 和 `ALLOWED_CHANNELS` 決定，所以沒有等待開通的。",
    howTo: "用 `/access allow:ID` 開通，用 `/access deny:ID` 拒絕。",
    allowed: (server: string): string => `✅ 已開通 ${server}。`,
    allowedAhead: (server: string): string => `✅ 我還沒見過 ${server}，加入後會直接開通。`,
    keptOutByLists: (server: string): string =>
      `${server} 沒有被拒絕，但是否服務它由存取名單決定。請修改 \`ALLOWED_GUILDS\`、\`ALLOWED_CHANNELS\` 或 \`BLOCKED_GUILDS\` 並重新啟動機器人。`,
    denied: (server: string): string => `🚫 我不會再在 ${server} 回答。`,
    badId: (typed: string): string => `${typed} 不是伺服器或群組的 ID。用 \`/access\` 可以查看 ID。`,
  },
});

export const CLAIM = catalogue({
  en: {
    command: "Become my operator, with the code from my console",
    options: { code: "The code that the console shows" },
    done: "✅ You are now my operator. I will send you alerts here, and `/access` shows which groups I serve.",
    already: "You are my operator already.",
    taken: "I have an operator already.",
    anonymous: "Send this under your own name, in a direct chat with me.",
    needsCode: "Send `/claim` followed by the code that my console shows.",
    badCode: "That is not the code. Use the latest that my console shows: there is a new one at each start.",
    tooManyTries: "Too many codes have been tried. Wait ten minutes.",
  },
  "zh-CN": {
    command: "用控制台显示的认领码成为机器人维护者",
    options: { code: "控制台显示的认领码" },
    done: "✅ 你现在是机器人维护者了。有告警时我会私信你；用 `/access` 可以查看我服务的群组。",
    already: "你已经是机器人维护者了。",
    taken: "这个机器人已经有维护者了。",
    anonymous: "请用你自己的账号私信我这条命令。",
    needsCode: "请发送 `/claim`，后面加上控制台显示的认领码。",
    badCode: "认领码不对。每次启动都会生成新的，请用控制台最新显示的那个。",
    tooManyTries: "尝试次数太多，请十分钟后再试。",
  },
  "zh-TW": {
    command: "用主控台顯示的認領碼成為機器人維護者",
    options: { code: "主控台顯示的認領碼" },
    done: "✅ 你現在是機器人維護者了。有警示時我會私訊你；用 `/access` 可以查看我服務的群組。",
    already: "你已經是機器人維護者了。",
    taken: "這個機器人已經有維護者了。",
    anonymous: "請用你自己的帳號私訊我這個指令。",
    needsCode: "請傳送 `/claim`，後面加上主控台顯示的認領碼。",
    badCode: "認領碼不對。每次啟動都會產生新的，請用主控台最新顯示的那一個。",
    tooManyTries: "嘗試次數太多，請十分鐘後再試。",
  },
});
