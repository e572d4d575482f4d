import { operatorCatalogue } from "../../base/locale/operator.js";

export const telegramTexts = operatorCatalogue({
  en: {
    webhook: "Telegram sends this bot's messages to a webhook, so they cannot be polled.",
    deleteWebhook:
      "If no other program needs it, open https://api.telegram.org/bot<token>/deleteWebhook with your token in place. Otherwise make a new bot with @BotFather.",
    privacyOn:
      "Privacy mode is on: in a group where the bot is no administrator, Telegram passes on commands and replies to it, but not @mentions.",
    turnPrivacyOff:
      "Make the bot an administrator, or send /setprivacy to @BotFather, choose Disable, and add the bot to the group again.",
    badToken: "Telegram does not accept TELEGRAM_TOKEN.",
    copyToken: "Copy it again from @BotFather (/mybots, API Token). It looks like 123456:ABC-DEF.",
    conflict: "Another program is polling Telegram with the same TELEGRAM_TOKEN (409 Conflict).",
    stopOther:
      "Stop it, or give each its own bot. Copies of liaobot take turns only if they share a PostgreSQL database.",
    unreachable: (reason: string): string => `Telegram cannot be reached (${reason}).`,
    checkNetwork: "Check the network and TELEGRAM_API_URL. Where Telegram is blocked, set HTTPS_PROXY.",
    invite: (url: string): string => `Talk to the bot on Telegram: ${url}`,
    belongsTo: (name: string): string => `The token belongs to @${name}.`,
    noGroups: "The bot cannot be added to groups.",
    allowGroups: "Send /setjoingroups to @BotFather and choose Enable.",
    privacyOff: "Privacy mode is off, so mentions in groups reach the bot.",
    noValidAnswer: "no valid answer",
  },
  "zh-CN": {
    webhook: "Telegram 正把这个机器人的消息发往 webhook，因此无法轮询。",
    deleteWebhook:
      "如果没有别的程序在用它，请打开 https://api.telegram.org/bot<token>/deleteWebhook （把 <token> 换成你的令牌）；否则请找 @BotFather 另建一个机器人。",
    privacyOn: "隐私模式已开启：在机器人不是管理员的群组里，它只收得到命令和对它的回复，收不到 @ 它的消息。",
    turnPrivacyOff:
      "请把机器人设为管理员；或者向 @BotFather 发送 /setprivacy，选择 Disable，再把机器人重新加入群组。",
    badToken: "Telegram 不接受 TELEGRAM_TOKEN。",
    copyToken: "请找 @BotFather 重新复制（/mybots → API Token），格式类似 123456:ABC-DEF。",
    conflict: "另一个程序正在用同一个 TELEGRAM_TOKEN 轮询 Telegram（409 Conflict）。",
    stopOther: "请停掉它，或让两者各用一个机器人。多个 liaobot 只有共用 PostgreSQL 数据库时才会轮流工作。",
    unreachable: (reason: string): string => `无法连接 Telegram（${reason}）。`,
    checkNetwork: "请检查网络和 TELEGRAM_API_URL。在无法直连 Telegram 的地区，请设置 HTTPS_PROXY。",
    invite: (url: string): string => `在 Telegram 上打开机器人：${url}`,
    belongsTo: (name: string): string => `令牌属于 @${name}。`,
    noGroups: "机器人无法加入群组。",
    allowGroups: "请向 @BotFather 发送 /setjoingroups，选择 Enable。",
    privacyOff: "隐私模式已关闭，机器人收得到群组里 @ 它的消息。",
    noValidAnswer: "没有收到有效的响应",
  },
  "zh-TW": {
    webhook: "Telegram 正把這個機器人的訊息送往 webhook，因此無法輪詢。",
    deleteWebhook:
      "如果沒有別的程式在用它，請開啟 https://api.telegram.org/bot<token>/deleteWebhook （把 <token> 換成你的權杖）；否則請找 @BotFather 另建一個機器人。",
    privacyOn: "隱私模式已開啟：在機器人不是管理員的群組裡，它只收得到指令和對它的回覆，收不到 @ 它的訊息。",
    turnPrivacyOff:
      "請把機器人設為管理員；或者向 @BotFather 傳送 /setprivacy，選擇 Disable，再把機器人重新加入群組。",
    badToken: "Telegram 不接受 TELEGRAM_TOKEN。",
    copyToken: "請找 @BotFather 重新複製（/mybots → API Token），格式類似 123456:ABC-DEF。",
    conflict: "另一個程式正在用同一個 TELEGRAM_TOKEN 輪詢 Telegram（409 Conflict）。",
    stopOther: "請停掉它，或讓兩者各用一個機器人。多個 liaobot 只有共用 PostgreSQL 資料庫時才會輪流工作。",
    unreachable: (reason: string): string => `無法連線到 Telegram（${reason}）。`,
    checkNetwork: "請檢查網路和 TELEGRAM_API_URL。在無法直連 Telegram 的地區，請設定 HTTPS_PROXY。",
    invite: (url: string): string => `在 Telegram 上開啟機器人：${url}`,
    belongsTo: (name: string): string => `權杖屬於 @${name}。`,
    noGroups: "機器人無法加入群組。",
    allowGroups: "請向 @BotFather 傳送 /setjoingroups，選擇 Enable。",
    privacyOff: "隱私模式已關閉，機器人收得到群組裡 @ 它的訊息。",
    noValidAnswer: "沒有收到有效的回應",
  },
});
