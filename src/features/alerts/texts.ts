import { commandLine } from "../../base/command-line.js";
import { catalogue } from "../../base/locale/catalogue.js";

/** Each trouble with what to do about it, and the words for when it is over. */
export const ALERTS = catalogue({
  en: {
    budgetLow: (spent: string, cap: string): string =>
      `${spent} of today's ${cap} is spent. When it runs out, nobody is answered until midnight. To allow more, raise \`TOTAL_DAILY_USD\` and restart the bot.`,
    budgetSpent: (cap: string): string =>
      `Today's budget of ${cap} is used up, and members are being turned away. It resets at midnight. To go on now, raise \`TOTAL_DAILY_USD\` and restart the bot.`,
    serverBudgetSpent: (server: string): string =>
      `The server ${server} has used up today's budget. It resets at midnight. To allow more, raise \`GUILD_DAILY_USD\` and restart the bot.`,
    shareSpent: (server: string | undefined): string =>
      `${server ? `The server ${server} has` : "Direct chats have"} used three quarters of today's budget, and the rest is kept for the others. It resets at midnight. To allow more, raise \`TOTAL_DAILY_USD\` and restart the bot.`,
    backgroundPaused:
      "Three quarters of today's budget are spent, and the rest is kept for questions. Until midnight, jobs are skipped and mirrors do not translate. To allow more, raise `TOTAL_DAILY_USD` and restart the bot.",
    budgetIsBack: "There is budget again.",
    serverBudgetIsBack: (server: string): string => `The server ${server} has budget again.`,
    bad_key: (model: string): string =>
      `The provider of ${model} refuses the key. Put a valid key in \`.env\` and restart the bot; \`${commandLine("doctor")}\` checks it.`,
    no_workspace: (model: string): string =>
      `The key for ${model} needs a workspace. Set \`ANTHROPIC_WORKSPACE_ID\` and restart the bot.`,
    no_credit: (model: string): string =>
      `The account behind ${model} is empty or at its spending limit. Top it up in the provider's console; no restart is needed.`,
    unknown_model: (model: string, setting: string, others: string): string =>
      `The provider does not offer ${model}, which may have been retired. Change \`${setting}\` in \`.env\` and restart the bot. ${others ? `The key can use ${others}.` : "The provider's console lists its models."}`,
    region_blocked: (model: string): string =>
      `The provider of ${model} does not serve the region that the bot's requests come from. Check \`HTTPS_PROXY\`, host the bot in a region that it serves, or choose another provider.`,
    account_disabled: (model: string): string =>
      `The provider has disabled the account behind ${model}. Look in its console or its e-mails for the reason and how to appeal, or choose another provider.`,
    unavailable: (model: string): string =>
      `${model} does not answer, and members are being turned away. Look at the provider's status page and at \`HTTPS_PROXY\`. \`FALLBACK_MODEL\` would bridge such outages.`,
    fallback: (wanted: string, used: string): string =>
      `${wanted} is failing, so the fallback ${used} answers. The bot switches back by itself. If this lasts, look at the provider's status page and your balance.`,
    modelIsBack: (model: string): string => `${model} answers again.`,
    platformDown: (platform: string): string =>
      `The bot has lost its connection to ${platform}, and keeps trying. Check the network, \`HTTPS_PROXY\` and the service's status page.`,
    platformIsBack: (platform: string): string => `${platform} is connected again.`,
    databaseDown: `The database is failing, so no new message can be accepted. Check that it runs and that the disk has room; \`${commandLine("doctor")}\` says more.`,
    databaseIsBack: "The database works again.",
    lacking: (permission: string, channel: string): string =>
      `The bot lacks the permission “${permission}” in the channel ${channel}. A manager there can allow it in the channel's or group's permissions.`,
    permissionIsBack: (channel: string): string => `The bot can post in the channel ${channel} again.`,
    serverWaits: (server: string, command: string): string =>
      `The bot was added to ${server}. It answers nobody there, and keeps nothing. To let it in, send ${command}`,
    serversWait: (count: number, lines: string): string =>
      `Several servers or groups have added the bot. Waiting to be let in (${count}):\n${lines}\n\`/access\` lists them all. There will be no further alert about a crowd of them today.`,
    serverLetIn: (server: string, isFirst: boolean, command: string): string =>
      `The bot now serves ${server}, ${isFirst ? "the first to add it" : "where an operator is a manager"}. If that is not your community, send ${command}`,
  },
  "zh-CN": {
    budgetLow: (spent: string, cap: string): string =>
      `今天的额度已用 ${spent} / ${cap}。用完后，午夜之前将无法回答任何人。如需增加，请调高 \`TOTAL_DAILY_USD\` 并重启机器人。`,
    budgetSpent: (cap: string): string =>
      `今天的 ${cap} 额度已经用完，暂时无法回答成员的提问，午夜会自动重置。想马上恢复，请调高 \`TOTAL_DAILY_USD\` 并重启机器人。`,
    serverBudgetSpent: (server: string): string =>
      `服务器 ${server} 今天的额度已经用完，午夜会自动重置。如需增加，请调高 \`GUILD_DAILY_USD\` 并重启机器人。`,
    shareSpent: (server: string | undefined): string =>
      `${server ? `服务器 ${server} ` : "私信"}已用掉今天总额度的四分之三，剩下的要留给其他地方，午夜会自动重置。如需增加，请调高 \`TOTAL_DAILY_USD\` 并重启机器人。`,
    backgroundPaused:
      "今天的额度已用掉四分之三，剩下的要留给提问。午夜之前，定时任务会跳过，互译只转发原文。如需增加，请调高 `TOTAL_DAILY_USD` 并重启机器人。",
    budgetIsBack: "额度已恢复。",
    serverBudgetIsBack: (server: string): string => `服务器 ${server} 的额度已恢复。`,
    bad_key: (model: string): string =>
      `${model} 的密钥未通过服务商的验证。请在 \`.env\` 里换上有效的密钥并重启机器人，可以用 \`${commandLine("doctor")}\` 检查。`,
    no_workspace: (model: string): string =>
      `${model} 的密钥需要指定工作区。请设置 \`ANTHROPIC_WORKSPACE_ID\` 并重启机器人。`,
    no_credit: (model: string): string =>
      `${model} 所用的账户余额不足或已达消费上限。请到服务商的控制台充值，不用重启。`,
    unknown_model: (model: string, setting: string, others: string): string =>
      `服务商找不到模型 ${model}，它可能已经下线。请在 \`.env\` 里修改 \`${setting}\` 后重启机器人。${others ? `这个密钥可用的模型有 ${others}。` : "可用的模型请到服务商的控制台查看。"}`,
    region_blocked: (model: string): string =>
      `${model} 的服务商不向机器人所在的地区提供服务。请检查 \`HTTPS_PROXY\`，把机器人部署到受支持的地区，或换一家服务商。`,
    account_disabled: (model: string): string =>
      `${model} 所用的账户已被服务商停用。请到服务商的控制台或邮件里查看原因和申诉方法，或换一家服务商。`,
    unavailable: (model: string): string =>
      `${model} 没有响应，成员得不到回答。请查看服务商的状态页，并检查 \`HTTPS_PROXY\`。设置 \`FALLBACK_MODEL\` 后，遇到这种故障会自动改用备用模型。`,
    fallback: (wanted: string, used: string): string =>
      `${wanted} 出现故障，目前由备用模型 ${used} 回答，恢复后会自动切回。如果一直如此，请查看服务商的状态页和账户余额。`,
    modelIsBack: (model: string): string => `${model} 已恢复正常。`,
    platformDown: (platform: string): string =>
      `机器人与 ${platform} 的连接已断开，正在不断重试。请检查网络、\`HTTPS_PROXY\` 和该平台的状态页。`,
    platformIsBack: (platform: string): string => `已重新连上 ${platform}。`,
    databaseDown: `数据库出现故障，无法接收新消息。请确认数据库正在运行、磁盘还有空间；\`${commandLine("doctor")}\` 会给出详情。`,
    databaseIsBack: "数据库已恢复正常。",
    lacking: (permission: string, channel: string): string =>
      `机器人在频道 ${channel} 缺少“${permission}”权限。请那里的管理员在频道或群组的权限设置中开启。`,
    permissionIsBack: (channel: string): string => `机器人又可以在频道 ${channel} 发言了。`,
    serverWaits: (server: string, command: string): string =>
      `机器人被添加到了 ${server}。开通之前，它不会在那里回答，也不保存任何消息。要开通，请发送 ${command}`,
    serversWait: (count: number, lines: string): string =>
      `又有 ${count} 个服务器或群组添加了机器人，正在等待开通：\n${lines}\n用 \`/access\` 可以查看全部。今天再有成批添加的，不会另行通知。`,
    serverLetIn: (server: string, isFirst: boolean, command: string): string =>
      `${server} ${isFirst ? "是第一个添加机器人的" : "的管理员里有机器人维护者"}，已自动开通。如果这不是你的社区，请发送 ${command}`,
  },
  "zh-TW": {
    budgetLow: (spent: string, cap: string): string =>
      `今天的額度已用 ${spent} / ${cap}。用完後，午夜之前將無法回答任何人。如需增加，請調高 \`TOTAL_DAILY_USD\` 並重新啟動機器人。`,
    budgetSpent: (cap: string): string =>
      `今天的 ${cap} 額度已經用完，暫時無法回答成員的提問，午夜會自動重設。想馬上恢復，請調高 \`TOTAL_DAILY_USD\` 並重新啟動機器人。`,
    serverBudgetSpent: (server: string): string =>
      `伺服器 ${server} 今天的額度已經用完，午夜會自動重設。如需增加，請調高 \`GUILD_DAILY_USD\` 並重新啟動機器人。`,
    shareSpent: (server: string | undefined): string =>
      `${server ? `伺服器 ${server} ` : "私訊"}已用掉今天總額度的四分之三，剩下的要留給其他地方，午夜會自動重設。如需增加，請調高 \`TOTAL_DAILY_USD\` 並重新啟動機器人。`,
    backgroundPaused:
      "今天的額度已用掉四分之三，剩下的要留給提問。午夜之前，排程任務會略過，互譯只轉傳原文。如需增加，請調高 `TOTAL_DAILY_USD` 並重新啟動機器人。",
    budgetIsBack: "額度已恢復。",
    serverBudgetIsBack: (server: string): string => `伺服器 ${server} 的額度已恢復。`,
    bad_key: (model: string): string =>
      `${model} 的金鑰未通過供應商的驗證。請在 \`.env\` 裡換上有效的金鑰並重新啟動機器人，可以用 \`${commandLine("doctor")}\` 檢查。`,
    no_workspace: (model: string): string =>
      `${model} 的金鑰需要指定工作區。請設定 \`ANTHROPIC_WORKSPACE_ID\` 並重新啟動機器人。`,
    no_credit: (model: string): string =>
      `${model} 所用的帳戶餘額不足或已達消費上限。請到供應商的主控台儲值，不必重新啟動。`,
    unknown_model: (model: string, setting: string, others: string): string =>
      `供應商找不到模型 ${model}，它可能已經停止服務。請在 \`.env\` 裡修改 \`${setting}\` 後重新啟動機器人。${others ? `這個金鑰可用的模型有 ${others}。` : "可用的模型請到供應商的主控台查看。"}`,
    region_blocked: (model: string): string =>
      `${model} 的供應商不向機器人所在的地區提供服務。請檢查 \`HTTPS_PROXY\`，把機器人部署到受支援的地區，或換一家供應商。`,
    account_disabled: (model: string): string =>
      `${model} 所用的帳戶已被供應商停用。請到供應商的主控台或電子郵件裡查看原因和申訴方法，或換一家供應商。`,
    unavailable: (model: string): string =>
      `${model} 沒有回應，成員得不到回答。請查看供應商的狀態頁，並檢查 \`HTTPS_PROXY\`。設定 \`FALLBACK_MODEL\` 後，遇到這種故障會自動改用備用模型。`,
    fallback: (wanted: string, used: string): string =>
      `${wanted} 發生故障，目前由備用模型 ${used} 回答，恢復後會自動切回。如果一直如此，請查看供應商的狀態頁和帳戶餘額。`,
    modelIsBack: (model: string): string => `${model} 已恢復正常。`,
    platformDown: (platform: string): string =>
      `機器人與 ${platform} 的連線已中斷，正在持續重試。請檢查網路、\`HTTPS_PROXY\` 和該平台的狀態頁。`,
    platformIsBack: (platform: string): string => `已重新連上 ${platform}。`,
    databaseDown: `資料庫發生故障，無法接收新訊息。請確認資料庫正在執行、磁碟還有空間；\`${commandLine("doctor")}\` 會提供詳情。`,
    databaseIsBack: "資料庫已恢復正常。",
    lacking: (permission: string, channel: string): string =>
      `機器人在頻道 ${channel} 缺少「${permission}」權限。請那裡的管理員在頻道或群組的權限設定中開啟。`,
    permissionIsBack: (channel: string): string => `機器人又可以在頻道 ${channel} 發言了。`,
    serverWaits: (server: string, command: string): string =>
      `機器人被加入了 ${server}。開通之前，它不會在那裡回答，也不保存任何訊息。要開通，請傳送 ${command}`,
    serversWait: (count: number, lines: string): string =>
      `又有 ${count} 個伺服器或群組加入了機器人，正在等待開通：\n${lines}\n用 \`/access\` 可以查看全部。今天再有成批加入的，不會另行通知。`,
    serverLetIn: (server: string, isFirst: boolean, command: string): string =>
      `${server} ${isFirst ? "是第一個加入機器人的" : "的管理員裡有機器人維護者"}，已自動開通。如果這不是你的社群，請傳送 ${command}`,
  },
});
