import { operatorCatalogue } from "../../base/locale/operator.js";
import type { Diagnosis } from "../diagnosis.js";

export const feishuTexts = operatorCatalogue({
  en: {
    badId: {
      detail: "FEISHU_APP_ID is not an App ID, which is cli_ and 16 hexadecimal digits.",
      fix: "Copy it from Credentials & Basic Info in the developer console.",
    },
    badLogin: {
      detail: "Feishu does not accept FEISHU_APP_ID and FEISHU_APP_SECRET.",
      fix: "Copy both again from Credentials & Basic Info in the developer console. For an app on Lark, set FEISHU_API_URL=https://open.larksuite.com.",
    },
    noBot: {
      detail: "The Feishu app has no bot.",
      fix: "In the developer console, add Bot under Add Features, and publish a version.",
    },
    unpublished: {
      detail:
        "The Feishu app is not published, or an administrator has disabled it, so nobody can write to it.",
      fix: "While liaobot runs, subscribe to its events by long connection. Then publish a version and have it approved.",
    },
    allowanceSpent: {
      detail:
        "Your organisation's monthly allowance of Feishu API calls is spent (99991403), so the bot cannot reply there.",
      fix: "It is renewed on the first of the month, or by a paid plan. All custom apps share it, and the admin console shows what each has used.",
    },
    refused: (code: number): Diagnosis => ({
      detail: `Feishu refused the request (${code}).`,
      fix: "Look the code up in Feishu's documentation, and check the app's status and IP allowlist in the developer console.",
    }),
    unreachable: (reason: string): Diagnosis => ({
      detail: `Feishu cannot be reached (${reason}).`,
      fix: "Check the network, FEISHU_API_URL and HTTPS_PROXY.",
    }),
    noValidAnswer: "no valid answer",
    invite: (url: string): string => `Talk to the bot on Feishu: ${url}`,
    belongsTo: (name: string): string => `The credentials belong to ${name}.`,
    lacks: (scope: string, loss: string): Diagnosis => ({
      detail: `Without the permission ${scope}, ${loss}.`,
      fix: "Add it under Permissions & Scopes in the developer console, and publish a version.",
    }),
    losses: {
      messages: "the bot cannot reply",
      reading: "the bot cannot read quotes or attachments",
      directChats: "the bot gets no direct messages",
      mentions: "the bot gets no mentions in groups",
      uploads: "the bot cannot send files",
      groups: "the bot cannot tell a group's administrators",
      members: "the bot cannot tell a group's members",
      names: "the bot does not know members' names",
    },
    hearsEverything: "The bot gets every message in its groups.",
    hearsMentions:
      "In groups, the bot gets only the messages that mention it, and cannot read what they quote. Both would take the permission im:message.group_msg.",
  },
  "zh-CN": {
    badId: {
      detail: "FEISHU_APP_ID 的格式不对，应为 cli_ 加 16 位十六进制数字。",
      fix: "请到开发者后台的“凭证与基础信息”中复制。",
    },
    badLogin: {
      detail: "飞书不接受 FEISHU_APP_ID 和 FEISHU_APP_SECRET。",
      fix: "请到开发者后台的“凭证与基础信息”中重新复制这两项。如果应用建在 Lark 上，请设置 FEISHU_API_URL=https://open.larksuite.com。",
    },
    noBot: {
      detail: "这个飞书应用还没有机器人。",
      fix: "请在开发者后台的“添加应用能力”中添加“机器人”，然后发布版本。",
    },
    unpublished: {
      detail: "这个飞书应用尚未发布，或已被管理员停用，因此没有人能给它发消息。",
      fix: "请在 liaobot 运行期间用长连接订阅事件，然后发布版本并通过审核。",
    },
    allowanceSpent: {
      detail: "企业本月的飞书 API 调用额度已用完（99991403），机器人无法在飞书上回复。",
      fix: "额度每月 1 日恢复，也可以升级到付费版本。所有自建应用共用这份额度，各自的用量可在管理后台查看。",
    },
    refused: (code: number): Diagnosis => ({
      detail: `飞书拒绝了请求（${code}）。`,
      fix: "请在飞书文档中查询这个错误码，并在开发者后台检查应用状态和 IP 白名单。",
    }),
    unreachable: (reason: string): Diagnosis => ({
      detail: `无法连接飞书（${reason}）。`,
      fix: "请检查网络、FEISHU_API_URL 和 HTTPS_PROXY。",
    }),
    noValidAnswer: "没有收到有效的响应",
    invite: (url: string): string => `在飞书上打开机器人：${url}`,
    belongsTo: (name: string): string => `凭证属于 ${name}。`,
    lacks: (scope: string, loss: string): Diagnosis => ({
      detail: `缺少 ${scope} 权限，${loss}。`,
      fix: "请在开发者后台的“权限管理”中开通，然后发布版本。",
    }),
    losses: {
      messages: "机器人无法回复",
      reading: "机器人读不到引用和附件",
      directChats: "机器人收不到单聊消息",
      mentions: "机器人收不到群里 @ 它的消息",
      uploads: "机器人无法发送文件",
      groups: "机器人无法识别群管理员",
      members: "机器人无法识别群成员",
      names: "机器人不知道成员的名字",
    },
    hearsEverything: "机器人收得到群里的所有消息。",
    hearsMentions:
      "在群里，机器人只收得到 @ 它的消息，也读不到被引用的消息。开通 im:message.group_msg 权限后，这两项限制都会解除。",
  },
  "zh-TW": {
    badId: {
      detail: "FEISHU_APP_ID 的格式不對，應為 cli_ 加 16 位十六進位數字。",
      fix: "請到開發者後台的 Credentials & Basic Info 複製。",
    },
    badLogin: {
      detail: "飛書不接受 FEISHU_APP_ID 和 FEISHU_APP_SECRET。",
      fix: "請到開發者後台的 Credentials & Basic Info 重新複製這兩項。如果應用程式建在 Lark 上，請設定 FEISHU_API_URL=https://open.larksuite.com。",
    },
    noBot: {
      detail: "這個飛書應用程式還沒有機器人。",
      fix: "請在開發者後台的 Add Features 加入 Bot，然後發布版本。",
    },
    unpublished: {
      detail: "這個飛書應用程式尚未發布，或已被管理員停用，因此沒有人能傳訊息給它。",
      fix: "請在 liaobot 執行期間以長連線訂閱事件，然後發布版本並通過審核。",
    },
    allowanceSpent: {
      detail: "企業本月的飛書 API 呼叫額度已用完（99991403），機器人無法在飛書上回覆。",
      fix: "額度每月 1 日恢復，也可以升級到付費版本。所有自建應用程式共用這份額度，各自的用量可在管理後台查看。",
    },
    refused: (code: number): Diagnosis => ({
      detail: `飛書拒絕了請求（${code}）。`,
      fix: "請在飛書的說明文件中查詢這個錯誤碼，並在開發者後台檢查應用程式的狀態和 IP 白名單。",
    }),
    unreachable: (reason: string): Diagnosis => ({
      detail: `無法連線到飛書（${reason}）。`,
      fix: "請檢查網路、FEISHU_API_URL 和 HTTPS_PROXY。",
    }),
    noValidAnswer: "沒有收到有效的回應",
    invite: (url: string): string => `在飛書上開啟機器人：${url}`,
    belongsTo: (name: string): string => `憑證屬於 ${name}。`,
    lacks: (scope: string, loss: string): Diagnosis => ({
      detail: `缺少 ${scope} 權限，${loss}。`,
      fix: "請在開發者後台的 Permissions & Scopes 開通，然後發布版本。",
    }),
    losses: {
      messages: "機器人無法回覆",
      reading: "機器人讀不到引用和附件",
      directChats: "機器人收不到私訊",
      mentions: "機器人收不到群組裡 @ 它的訊息",
      uploads: "機器人無法傳送檔案",
      groups: "機器人無法辨識群組的管理員",
      members: "機器人無法辨識群組的成員",
      names: "機器人不知道成員的名字",
    },
    hearsEverything: "機器人收得到群組裡的所有訊息。",
    hearsMentions:
      "在群組裡，機器人只收得到 @ 它的訊息，也讀不到被引用的訊息。開通 im:message.group_msg 權限後，這兩項限制都會解除。",
  },
});
