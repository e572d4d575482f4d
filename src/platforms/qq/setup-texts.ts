import { operatorCatalogue } from "../../base/locale/operator.js";
import type { Diagnosis } from "../diagnosis.js";

export const qqTexts = operatorCatalogue({
  en: {
    causes: {
      badCredentials: {
        detail: "QQ does not accept QQ_APP_ID and QQ_APP_SECRET.",
        fix: "Copy the AppID and the AppSecret (not the Token) again from the bot's page at https://q.qq.com.",
      },
      addressNotListed: {
        detail: "This machine's address is not on the bot's IP allowlist (11298).",
        fix: "Add its public address, or the proxy's, under IP 白名单 at https://q.qq.com. If the address changes, as a home connection's does, empty the list, which admits any.",
      },
      noIntent: {
        detail: "QQ does not let this bot receive messages from groups and direct chats.",
        fix: "Enable both for the bot at https://q.qq.com.",
      },
      offline: {
        detail: "QQ has taken this bot offline, and allows it only in the sandbox.",
        fix: "Publish it at https://q.qq.com, or set QQ_API_URL to the sandbox's address.",
      },
      banned: { detail: "QQ has banned this bot.", fix: "See its page at https://q.qq.com." },
    },
    unreachable: (reason: string): string => `QQ cannot be reached (${reason}).`,
    unexpected: (answer: string): string => `QQ gave an unexpected answer (${answer}).`,
    rateLimited: (answer: string): Diagnosis => ({
      detail: `QQ has had too many requests from this bot (${answer}).`,
      fix: "That passes within a minute. A bot that is running or starting waits by itself.",
    }),
    checkNetwork: "Check the network, QQ_API_URL and QQ_TOKEN_URL, and HTTPS_PROXY if it is set.",
    accepted: (name: string): string => `QQ accepts the credentials of ${name}.`,
    switches:
      "In each QQ group, the owner turns on 机器人主动在群聊内发言 for reminders to come on time, and 获取群内全部消息 for the bot to hear more than mentions.",
  },
  "zh-CN": {
    causes: {
      badCredentials: {
        detail: "QQ 不接受 QQ_APP_ID 和 QQ_APP_SECRET。",
        fix: "请到 https://q.qq.com 的机器人页面重新复制 AppID 和 AppSecret（不是 Token）。",
      },
      addressNotListed: {
        detail: "本机的地址不在机器人的 IP 白名单里（11298）。",
        fix: "请到 https://q.qq.com，把本机或代理的公网地址加入 IP 白名单。如果地址会变（例如家庭宽带），请清空白名单，留空即不限制。",
      },
      noIntent: {
        detail: "QQ 不允许这个机器人接收群聊和单聊消息。",
        fix: "请到 https://q.qq.com 为机器人开通这两个场景。",
      },
      offline: {
        detail: "这个机器人已被 QQ 下架，只能连接沙箱环境。",
        fix: "请到 https://q.qq.com 发布上线，或把 QQ_API_URL 设为沙箱的地址。",
      },
      banned: { detail: "这个机器人已被 QQ 封禁。", fix: "请到 https://q.qq.com 的机器人页面查看。" },
    },
    unreachable: (reason: string): string => `无法连接 QQ（${reason}）。`,
    unexpected: (answer: string): string => `QQ 返回了意外的响应（${answer}）。`,
    rateLimited: (answer: string): Diagnosis => ({
      detail: `这个机器人向 QQ 发出的请求过于频繁（${answer}）。`,
      fix: "一分钟内即可恢复。正在运行或启动的机器人会自动等待。",
    }),
    checkNetwork: "请检查网络、QQ_API_URL 和 QQ_TOKEN_URL；如果设置了 HTTPS_PROXY，也请一并检查。",
    accepted: (name: string): string => `QQ 已接受 ${name} 的凭据。`,
    switches:
      "在每个 QQ 群里，群主开启“机器人主动在群聊内发言”后，提醒才能准时送达；开启“获取群内全部消息”后，机器人才收得到没有 @ 它的消息。",
  },
  "zh-TW": {
    causes: {
      badCredentials: {
        detail: "QQ 不接受 QQ_APP_ID 和 QQ_APP_SECRET。",
        fix: "請到 https://q.qq.com 的機器人頁面重新複製 AppID 和 AppSecret（不是 Token）。",
      },
      addressNotListed: {
        detail: "本機的位址不在機器人的 IP 白名單裡（11298）。",
        fix: "請到 https://q.qq.com，把本機或代理伺服器的對外位址加入 IP 白名單。如果位址會變（例如家用網路），請清空白名單，留空即不限制。",
      },
      noIntent: {
        detail: "QQ 不允許這個機器人接收群組和私訊的訊息。",
        fix: "請到 https://q.qq.com 為機器人開通這兩個場景。",
      },
      offline: {
        detail: "這個機器人已被 QQ 下架，只能連線到沙箱環境。",
        fix: "請到 https://q.qq.com 發布上線，或把 QQ_API_URL 設為沙箱的位址。",
      },
      banned: { detail: "這個機器人已被 QQ 停權。", fix: "請到 https://q.qq.com 的機器人頁面查看。" },
    },
    unreachable: (reason: string): string => `無法連線到 QQ（${reason}）。`,
    unexpected: (answer: string): string => `QQ 傳回了非預期的回應（${answer}）。`,
    rateLimited: (answer: string): Diagnosis => ({
      detail: `這個機器人向 QQ 送出的請求過於頻繁（${answer}）。`,
      fix: "一分鐘內就會恢復。正在執行或啟動的機器人會自動等待。",
    }),
    checkNetwork: "請檢查網路、QQ_API_URL 和 QQ_TOKEN_URL；如果設定了 HTTPS_PROXY，也請一併檢查。",
    accepted: (name: string): string => `QQ 已接受 ${name} 的憑證。`,
    switches:
      "在每個 QQ 群組裡，群主開啟「机器人主动在群聊内发言」後，提醒才能準時送達；開啟「获取群内全部消息」後，機器人才收得到沒有 @ 它的訊息。",
  },
});
