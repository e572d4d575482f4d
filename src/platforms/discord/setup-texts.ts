import { operatorCatalogue } from "../../base/locale/operator.js";

export const discordTexts = operatorCatalogue({
  en: {
    badToken: "Discord does not accept DISCORD_TOKEN.",
    resetToken: (portal: string): string =>
      `Open your application at ${portal}, choose Bot, then Reset Token, and copy the new token into DISCORD_TOKEN.`,
    intentRefused: "Discord refused the Message Content intent.",
    turnIntentOn: (portal: string): string =>
      `Turn it on under Bot at ${portal}, or start the bot again to run without it.`,
    shardsRefused: "Discord refused the shard settings.",
    correctShards: "Correct SHARD_IDS and SHARD_COUNT, or unset both.",
    tooFewShards: "The bot is in too many servers for its number of shards.",
    addShards: "Raise SHARD_COUNT, or unset it and start the bot again.",
    closed: (code: number): string => `Discord closed the connection with code ${code}.`,
    update: "Update liaobot.",
    unreachable: (reason: string): string => `Discord cannot be reached (${reason}).`,
    checkNetwork:
      "Check the network and DISCORD_API_URL. Where Discord is blocked, set HTTPS_PROXY to a working HTTP proxy.",
    rateLimited: "Discord is rate limiting this address.",
    wait: "Wait a few minutes and try again.",
    gatewayCloses: "the gateway keeps closing",
    gatewayFault: (fault: string): string => `gateway: ${fault}`,
    noSuchShard: (last: number): string =>
      `SHARD_IDS must be between 0 and ${last}. Correct it, or raise SHARD_COUNT.`,
    noLoginsLeft: (minutes: number): string =>
      `Discord allows this bot no more logins for ${minutes} minutes. Find out what keeps restarting it, and start it after that.`,
    invite: (url: string): string => `Invite the bot to a server: ${url}`,
    belongsTo: (name: string): string => `The token belongs to ${name}.`,
    intentOn: "The Message Content intent is on.",
    intentOff:
      "The Message Content intent is off, so the bot reads only mentions, replies that ping it and DMs. Mirrors, answering without a mention, and reading a channel's recent or quoted messages will not work.",
    allowContent: (portal: string): string => `Turn it on under Bot at ${portal}.`,
    hasEndpoint: "Discord sends this application's commands to a web address, not to the bot.",
    clearEndpoint: (portal: string): string =>
      `Clear Interactions Endpoint URL under General Information at ${portal}.`,
    needsGrant: "The invite link will not work, as the application requires a code grant.",
    turnGrantOff: (portal: string): string => `Turn off Requires OAuth2 Code Grant under Bot at ${portal}.`,
    noServer: "The bot is in no server yet.",
    inviteIt: (url: string): string => `Invite it: ${url}`,
    lacks: (server: string, permissions: string): string => `In "${server}" the bot lacks: ${permissions}.`,
    allow: (url: string): string =>
      `Allow that for the bot's role under Server Settings, Roles, or invite it again: ${url}`,
    theFirst: (count: number): string => `the first ${count}`,
    permitted: (fine: number, scope: string): string =>
      `The bot has its permissions in ${fine} of ${scope} servers.`,
  },
  "zh-CN": {
    badToken: "Discord 不接受 DISCORD_TOKEN。",
    resetToken: (portal: string): string =>
      `请到 ${portal} 打开你的应用，依次点击 Bot、Reset Token，再把新令牌填入 DISCORD_TOKEN。`,
    intentRefused: "Discord 拒绝了 Message Content Intent。",
    turnIntentOn: (portal: string): string =>
      `请到 ${portal} 的 Bot 页面开启；或者直接重启机器人，不使用这项权限。`,
    shardsRefused: "Discord 拒绝了分片设置。",
    correctShards: "请改正 SHARD_IDS 和 SHARD_COUNT，或把两项都删掉。",
    tooFewShards: "机器人加入的服务器太多，分片数不够。",
    addShards: "请调高 SHARD_COUNT，或删掉这一项后重启机器人。",
    closed: (code: number): string => `Discord 关闭了连接（${code}）。`,
    update: "请升级 liaobot。",
    unreachable: (reason: string): string => `无法连接 Discord（${reason}）。`,
    checkNetwork:
      "请检查网络和 DISCORD_API_URL。在无法直连 Discord 的地区，请把 HTTPS_PROXY 设为可用的 HTTP 代理。",
    rateLimited: "Discord 正在限制这个 IP 的请求频率。",
    wait: "请过几分钟再试。",
    gatewayCloses: "网关反复断开",
    gatewayFault: (fault: string): string => `网关：${fault}`,
    noSuchShard: (last: number): string => `SHARD_IDS 必须在 0 到 ${last} 之间。请改正，或调高 SHARD_COUNT。`,
    noLoginsLeft: (minutes: number): string =>
      `登录次数已用完，Discord 在 ${minutes} 分钟内不再允许这个机器人登录。请先查明它为什么反复重启，到时再启动。`,
    invite: (url: string): string => `邀请机器人加入服务器：${url}`,
    belongsTo: (name: string): string => `令牌属于 ${name}。`,
    intentOn: "Message Content Intent 已开启。",
    intentOff:
      "Message Content Intent 未开启，机器人只能看到 @ 它的消息（包括带 @ 的回复）和私信。频道镜像、免 @ 回答、读取频道里最近的或被引用的消息都无法使用。",
    allowContent: (portal: string): string => `请到 ${portal} 的 Bot 页面开启。`,
    hasEndpoint: "Discord 会把这个应用的命令发到一个网址，而不是发给机器人。",
    clearEndpoint: (portal: string): string =>
      `请到 ${portal} 的 General Information 页面清空 Interactions Endpoint URL。`,
    needsGrant: "这个应用要求授权码（code grant），邀请链接无法使用。",
    turnGrantOff: (portal: string): string => `请到 ${portal} 的 Bot 页面关闭 Requires OAuth2 Code Grant。`,
    noServer: "机器人还没有加入任何服务器。",
    inviteIt: (url: string): string => `用这个链接邀请它：${url}`,
    lacks: (server: string, permissions: string): string =>
      `机器人在“${server}”缺少这些权限：${permissions}。`,
    allow: (url: string): string => `请在“服务器设置 → 身份组”里为机器人开启，或重新邀请它：${url}`,
    theFirst: (count: number): string => `前 ${count}`,
    permitted: (fine: number, scope: string): string =>
      `已检查的服务器：${scope} 个，其中 ${fine} 个权限齐全。`,
  },
  "zh-TW": {
    badToken: "Discord 不接受 DISCORD_TOKEN。",
    resetToken: (portal: string): string =>
      `請到 ${portal} 開啟你的應用程式，依次點選 Bot、Reset Token，再把新權杖填入 DISCORD_TOKEN。`,
    intentRefused: "Discord 拒絕了 Message Content Intent。",
    turnIntentOn: (portal: string): string =>
      `請到 ${portal} 的 Bot 頁面開啟；或者直接重新啟動機器人，不使用這項權限。`,
    shardsRefused: "Discord 拒絕了分片設定。",
    correctShards: "請修正 SHARD_IDS 和 SHARD_COUNT，或把兩項都刪掉。",
    tooFewShards: "機器人加入的伺服器太多，分片數不夠。",
    addShards: "請調高 SHARD_COUNT，或刪掉這一項後重新啟動機器人。",
    closed: (code: number): string => `Discord 關閉了連線（${code}）。`,
    update: "請升級 liaobot。",
    unreachable: (reason: string): string => `無法連線到 Discord（${reason}）。`,
    checkNetwork:
      "請檢查網路和 DISCORD_API_URL。在無法直連 Discord 的地區，請把 HTTPS_PROXY 設為可用的 HTTP 代理伺服器。",
    rateLimited: "Discord 正在限制這個 IP 的請求頻率。",
    wait: "請過幾分鐘再試。",
    gatewayCloses: "閘道器反覆斷線",
    gatewayFault: (fault: string): string => `閘道器：${fault}`,
    noSuchShard: (last: number): string => `SHARD_IDS 必須在 0 到 ${last} 之間。請修正，或調高 SHARD_COUNT。`,
    noLoginsLeft: (minutes: number): string =>
      `登入次數已用完，Discord 在 ${minutes} 分鐘內不再允許這個機器人登入。請先查明它為什麼反覆重新啟動，到時再啟動。`,
    invite: (url: string): string => `邀請機器人加入伺服器：${url}`,
    belongsTo: (name: string): string => `權杖屬於 ${name}。`,
    intentOn: "Message Content Intent 已開啟。",
    intentOff:
      "Message Content Intent 未開啟，機器人只能看到 @ 它的訊息（包括帶 @ 的回覆）和私訊。頻道鏡像、免 @ 回答、讀取頻道裡最近的或被引用的訊息都無法使用。",
    allowContent: (portal: string): string => `請到 ${portal} 的 Bot 頁面開啟。`,
    hasEndpoint: "Discord 會把這個應用程式的指令送到一個網址，而不是送給機器人。",
    clearEndpoint: (portal: string): string =>
      `請到 ${portal} 的 General Information 頁面清空 Interactions Endpoint URL。`,
    needsGrant: "這個應用程式要求授權碼（code grant），邀請連結無法使用。",
    turnGrantOff: (portal: string): string => `請到 ${portal} 的 Bot 頁面關閉 Requires OAuth2 Code Grant。`,
    noServer: "機器人還沒有加入任何伺服器。",
    inviteIt: (url: string): string => `用這個連結邀請它：${url}`,
    lacks: (server: string, permissions: string): string =>
      `機器人在「${server}」缺少這些權限：${permissions}。`,
    allow: (url: string): string => `請在「伺服器設定 → 身分組」裡為機器人開啟，或重新邀請它：${url}`,
    theFirst: (count: number): string => `前 ${count}`,
    permitted: (fine: number, scope: string): string =>
      `已檢查的伺服器：${scope} 個，其中 ${fine} 個權限齊全。`,
  },
});
