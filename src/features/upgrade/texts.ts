import { operatorCatalogue } from "../../base/locale/operator.js";

export const upgradeTexts = operatorCatalogue({
  en: {
    heading: "liaobot was upgraded, and these defaults have changed:",
    recentMessages:
      "A group's last 20 messages go to the model with each question, bystanders' too. RECENT_MESSAGES=off ends that.",
    newServers:
      "A new server or group waits until you let it in. Send the bot /access to see which ones it serves.",
    directMessages:
      "Direct messages are answered only for members of a served server or group. ALLOW_DMS=on answers anyone.",
    owners: "The owner or team of the Discord application are now operators.",
    hiddenCommands: "Discord shows moderators' and managers' commands only to those who have the permission.",
    budgetShares:
      "Members pay for the translation of their mirrored messages. Mirrors and jobs stop at three quarters of TOTAL_DAILY_USD.",
    mirroredAnswers: "In a mirror, the bot's answer can now cross with its question.",
    kimi: "Kimi's default model is kimi-k3, which costs over three times as much. MODEL chooses another.",
    more: "CHANGELOG.md has the rest, and what to do about each.",
  },
  "zh-CN": {
    heading: "liaobot 已升级，以下默认行为有变化：",
    recentMessages:
      "每次提问，群里最近的 20 条消息都会发给模型，包括旁人的发言。设置 RECENT_MESSAGES=off 可以关闭。",
    newServers: "新的服务器或群要等你开通后才能使用。给机器人发送 /access 可以查看已开通的有哪些。",
    directMessages: "只回复已开通的服务器或群里成员的私信。设置 ALLOW_DMS=on 可以回复任何人。",
    owners: "Discord 应用的所有者或团队成员现在自动成为维护者。",
    hiddenCommands: "在 Discord 上，版主和管理员的命令只对有相应权限的人显示。",
    budgetShares:
      "互译的翻译费用计入发言者本人的额度。花费达到 TOTAL_DAILY_USD 的四分之三后，互译不再翻译，定时任务也会跳过。",
    mirroredAnswers: "在互译的频道里，机器人的回答现在可以随问题一起转发。",
    kimi: "Kimi 的默认模型改为 kimi-k3，价格是原来的三倍多。可以用 MODEL 另选一个。",
    more: "其余变化和应对方法见 CHANGELOG.md。",
  },
  "zh-TW": {
    heading: "liaobot 已升級，以下預設行為有變更：",
    recentMessages:
      "每次提問，群組裡最近的 20 則訊息都會傳給模型，包括旁人的發言。設定 RECENT_MESSAGES=off 可以關閉。",
    newServers: "新的伺服器或群組要等你開通後才能使用。傳送 /access 給機器人可以查看已開通的有哪些。",
    directMessages: "只回覆已開通的伺服器或群組裡成員的私訊。設定 ALLOW_DMS=on 可以回覆任何人。",
    owners: "Discord 應用程式的擁有者或團隊成員現在自動成為維護者。",
    hiddenCommands: "在 Discord 上，版主和管理員的指令只對有相應權限的人顯示。",
    budgetShares:
      "互譯的翻譯費用計入發言者本人的額度。花費達到 TOTAL_DAILY_USD 的四分之三後，互譯不再翻譯，排程任務也會略過。",
    mirroredAnswers: "在互譯的頻道裡，機器人的回答現在可以隨問題一起轉發。",
    kimi: "Kimi 的預設模型改為 kimi-k3，價格是原來的三倍多。可以用 MODEL 另選一個。",
    more: "其餘變更和因應方式見 CHANGELOG.md。",
  },
});
