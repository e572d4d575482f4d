import { catalogue, type Localized } from "../../base/locale/catalogue.js";

export const QQ = catalogue({
  en: { linksLeftOut: "(QQ refused the links, so only the sites' names are shown.)" },
  "zh-CN": { linksLeftOut: "（QQ 不允许发送这些链接，因此只显示网站名称。）" },
  "zh-TW": { linksLeftOut: "（QQ 不允許傳送這些連結，因此只顯示網站名稱。）" },
});

/** The switches are named as QQ shows them. */
export const REMEDIES: Record<"group" | "direct", Localized> = {
  group: {
    en: "The group's owner can let me write first by turning on 机器人主动在群聊内发言 in my settings for this group.",
    "zh-CN": "群主在本群的机器人设置里开启“机器人主动在群聊内发言”后，我就能主动发消息。",
    "zh-TW": "群主在本群組的機器人設定裡開啟「机器人主动在群聊内发言」後，我就能主動傳送訊息。",
  },
  direct: {
    en: "You can let me write first by turning on 允许主动发送 on my profile in QQ.",
    "zh-CN": "在我的 QQ 资料页开启“允许主动发送”后，我就能主动给你发消息。",
    "zh-TW": "在我的 QQ 資料頁開啟「允许主动发送」後，我就能主動傳訊息給你。",
  },
};
