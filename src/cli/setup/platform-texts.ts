import { operatorCatalogue } from "../../base/locale/operator.js";
import { spaced } from "../../config/platform-names.js";

const DISCORD = "https://discord.com/developers/applications";
const FEISHU = "https://open.feishu.cn/app";
const LARK = "https://open.larksuite.com/app";
const SCOPES = `
   im:message, im:message.p2p_msg:readonly, im:message.group_at_msg:readonly,
   im:resource, im:chat:readonly, contact:user.basic_profile:readonly`;

/** What `init` says about each platform. */
export const platformTexts = operatorCatalogue({
  en: {
    where: "Where will the bot run?",
    choices: {
      Discord: "Discord",
      Telegram: "Telegram",
      Feishu: "Feishu or Lark",
      QQ: "QQ",
      several: "Several of these",
    },
    runOn: (platform: string): string => `Run on ${platform}?`,
    yesOrNo: { yes: "Yes", no: "No" },
    atLeastOne: "Choose at least one.",
    staysOn: (platform: string, settings: string): string =>
      `${platform} stays on. To switch it off, remove ${settings} from .env.`,
    create: {
      Discord: `Open ${DISCORD}\nChoose New Application, then Bot, then Reset Token.`,
      Telegram: "Send /newbot to https://t.me/BotFather and copy the token from its answer.",
      Feishu: `Open ${FEISHU} (for Lark, ${LARK})
1. Create a custom app, and add Bot under Add Features.
2. Under Permissions & Scopes, add:${SCOPES}
3. Under Version Management & Release, publish a version.
4. Copy the App ID and the App Secret from Credentials & Basic Info.
Leave the events for later: they can be saved only while the bot runs.`,
      QQ: `Open https://q.qq.com
1. Create a bot.
2. In its development settings, copy the AppID and the AppSecret. The Token is not used.
3. Leave the IP allowlist empty, unless this host or its proxy has a fixed public address.`,
    },
    token: (platform: string): string => `Paste the ${platform} token.`,
    whichSite: "Where did you create the app? It works only there.",
    sites: { feishu: "Feishu · open.feishu.cn", lark: "Lark · open.larksuite.com" },
    appId: "Paste the App ID.",
    appSecret: "Paste the App Secret.",
    badFeishuId: "The App ID is cli_ and 16 hex digits. The secret comes next.",
    invite: {
      Discord: "Invite the bot to your server:",
      Telegram: "Find the bot on Telegram:",
      Feishu: "Find the bot on Feishu:",
      QQ: "Find the bot on QQ:",
    },
    inviteLater: (platform: string): string => `The link for ${platform} is printed once the bot connects.`,
    afterwards: {
      Feishu: `Once the bot is running, finish in Feishu's console. It saves a long connection only while the bot is connected.
1. Under Events & Callbacks, choose the long (persistent) connection, for events and for callbacks.
2. Add the events im.message.receive_v1, im.message.recalled_v1 and im.chat.disbanded_v1, and the callback card.action.trigger.
3. Publish a new version. Then search for the bot by name, or add it to a group.`,
      QQ: "Add the bot to a group in QQ on your phone: 联系人 → 机器人 → 添加到群聊. Until it is verified, you must own the group.\nFor reminders in a group, its owner must switch on 机器人主动在群聊内发言 in the bot's settings there.",
    },
    whereId: {
      Discord:
        "Discord: the application's owner or team are operators already. For anyone else, turn on Developer Mode under Settings, Advanced, right-click their name and choose Copy User ID.",
      Telegram:
        "Telegram: leave it empty, and open the link with a code that the bot shows when it starts. Or ask a bot such as @userinfobot for your id.",
      Feishu: "Feishu: leave it empty, and send the bot /claim with the code that it shows when it starts.",
      QQ: "QQ: it is not your QQ number. Leave it empty, and send the bot /claim with the code that it shows when it starts.",
    },
  },
  "zh-CN": {
    where: "机器人要在哪个平台上运行？",
    choices: {
      Discord: "Discord",
      Telegram: "Telegram",
      Feishu: "飞书或 Lark",
      QQ: "QQ",
      several: "多个平台",
    },
    runOn: (platform: string): string => `要在${spaced(platform)}上运行吗？`,
    yesOrNo: { yes: "要", no: "不要" },
    atLeastOne: "请至少选择一个平台。",
    staysOn: (platform: string, settings: string): string =>
      `机器人仍会在${spaced(platform)}上运行。如需停用，请从 .env 中删除 ${settings}。`,
    create: {
      Discord: `打开 ${DISCORD}\n依次点击 New Application、Bot、Reset Token。`,
      Telegram: "向 https://t.me/BotFather 发送 /newbot，再从回复中复制令牌。",
      Feishu: `打开 ${FEISHU} （Lark 是 ${LARK} ）
1. 创建企业自建应用，在“添加应用能力”里添加“机器人”。
2. 在“权限管理”里开通：${SCOPES}
3. 在“版本管理与发布”里发布一个版本。
4. 在“凭证与基础信息”里复制 App ID 和 App Secret。
事件订阅先不用管：要等机器人运行起来才能保存。`,
      QQ: `打开 https://q.qq.com
1. 创建机器人。
2. 在它的开发设置里复制 AppID 和 AppSecret，不需要 Token。
3. IP 白名单留空即可，除非这台主机或代理有固定的公网 IP。`,
    },
    token: (platform: string): string => `请粘贴 ${platform} 令牌（token）。`,
    whichSite: "应用是在哪里创建的？两边的应用不通用。",
    sites: { feishu: "飞书 · open.feishu.cn", lark: "Lark（国际版） · open.larksuite.com" },
    appId: "请粘贴 App ID。",
    appSecret: "请粘贴 App Secret。",
    badFeishuId: "App ID 是 cli_ 加 16 位十六进制字符。App Secret 在下一步填写。",
    invite: {
      Discord: "用这个链接邀请机器人加入你的服务器：",
      Telegram: "在 Telegram 上打开机器人：",
      Feishu: "在飞书上打开机器人：",
      QQ: "在 QQ 上打开机器人：",
    },
    inviteLater: (platform: string): string => `机器人连上 ${platform} 后会显示邀请链接。`,
    afterwards: {
      Feishu: `机器人启动后，请回到飞书后台完成最后几步。只有机器人在线时，才能保存长连接。
1. 在“事件与回调”里，把事件和回调的订阅方式都设为长连接。
2. 添加事件 im.message.receive_v1、im.message.recalled_v1 和 im.chat.disbanded_v1，以及回调 card.action.trigger。
3. 再发布一个版本，然后在飞书里搜索机器人的名字，或把它加入群聊。`,
      QQ: "请在手机 QQ 里把它加入群：联系人 → 机器人 → 添加到群聊。完成认证之前，只能加入你担任群主的群。\n要在群里收到提醒，需要群主在机器人的设置里打开“机器人主动在群聊内发言”。",
    },
    whereId: {
      Discord:
        "Discord：应用的所有者或团队成员已经是维护者。要添加其他人，请在“设置 → 高级设置”里打开开发者模式，再右键点击对方的名字，选择“复制用户 ID”。",
      Telegram:
        "Telegram：可以留空，启动后打开机器人显示的认领链接即可。也可以向 @userinfobot 等机器人查询自己的 ID。",
      Feishu: "飞书：请留空，启动后向机器人发送 /claim 和它显示的认领码。",
      QQ: "QQ：不是 QQ 号。请留空，启动后向机器人发送 /claim 和它显示的认领码。",
    },
  },
  "zh-TW": {
    where: "機器人要在哪個平台上執行？",
    choices: {
      Discord: "Discord",
      Telegram: "Telegram",
      Feishu: "飛書或 Lark",
      QQ: "QQ",
      several: "多個平台",
    },
    runOn: (platform: string): string => `要在${spaced(platform)}上執行嗎？`,
    yesOrNo: { yes: "要", no: "不要" },
    atLeastOne: "請至少選擇一個平台。",
    staysOn: (platform: string, settings: string): string =>
      `機器人仍會在${spaced(platform)}上執行。如需停用，請從 .env 中刪除 ${settings}。`,
    create: {
      Discord: `開啟 ${DISCORD}\n依序點選 New Application、Bot、Reset Token。`,
      Telegram: "傳送 /newbot 給 https://t.me/BotFather，再從回覆中複製權杖。",
      Feishu: `開啟 ${FEISHU} （Lark 是 ${LARK} ）
1. 建立企業自建應用，在「添加应用能力」（Add Features）裡加入機器人。
2. 在「权限管理」（Permissions & Scopes）裡開通：${SCOPES}
3. 在「版本管理与发布」（Version Management & Release）裡發布一個版本。
4. 在「凭证与基础信息」（Credentials & Basic Info）裡複製 App ID 和 App Secret。
事件訂閱先不用管：要等機器人啟動後才能儲存。`,
      QQ: `開啟 https://q.qq.com
1. 建立機器人。
2. 在它的開發設定裡複製 AppID 和 AppSecret，不需要 Token。
3. IP 白名單留空即可，除非這台主機或代理伺服器有固定的對外 IP。`,
    },
    token: (platform: string): string => `請貼上 ${platform} 權杖（token）。`,
    whichSite: "應用程式是在哪裡建立的？兩邊不通用。",
    sites: { feishu: "飛書 · open.feishu.cn", lark: "Lark（國際版） · open.larksuite.com" },
    appId: "請貼上 App ID。",
    appSecret: "請貼上 App Secret。",
    badFeishuId: "App ID 是 cli_ 加上 16 個十六進位字元。App Secret 在下一步填寫。",
    invite: {
      Discord: "用這個連結邀請機器人加入你的伺服器：",
      Telegram: "在 Telegram 上開啟機器人：",
      Feishu: "在飛書上開啟機器人：",
      QQ: "在 QQ 上開啟機器人：",
    },
    inviteLater: (platform: string): string => `機器人連上 ${platform} 後會顯示邀請連結。`,
    afterwards: {
      Feishu: `機器人啟動後，請回到飛書後台完成最後幾步。只有機器人在線上時，才能儲存長連線。
1. 在「事件与回调」（Events & Callbacks）裡，把事件和回呼的訂閱方式都設為長連線。
2. 加入事件 im.message.receive_v1、im.message.recalled_v1 和 im.chat.disbanded_v1，以及回呼 card.action.trigger。
3. 再發布一個版本，然後在飛書裡搜尋機器人的名字，或把它加入群組。`,
      QQ: "請在手機 QQ 裡把它加入群組：联系人 → 机器人 → 添加到群聊。完成認證之前，只能加入你擔任群主的群組。\n要在群組裡收到提醒，需要群主在機器人的設定裡開啟「机器人主动在群聊内发言」。",
    },
    whereId: {
      Discord:
        "Discord：應用程式的擁有者或團隊成員已經是維護者。要加入其他人，請在「設定 → 進階」裡開啟開發者模式，再對對方的名字按右鍵，選擇「複製使用者 ID」。",
      Telegram:
        "Telegram：可以留白，啟動後開啟機器人顯示的認領連結即可。也可以向 @userinfobot 等機器人查詢自己的 ID。",
      Feishu: "飛書：請留白，啟動後傳送 /claim 和它顯示的認領碼給機器人。",
      QQ: "QQ：不是 QQ 號碼。請留白，啟動後傳送 /claim 和它顯示的認領碼給機器人。",
    },
  },
});
