import { catalogue } from "../../base/locale/catalogue.js";

/** The switches are named as QQ shows them. */
export const QQ = catalogue({
  en: {
    linksLeftOut: "(QQ refused the links, so only the sites' names are shown.)",
    dotsReplaced: "(QQ took names in the code for links, so their dots are shown as ·.)",
    groupRemedy:
      "The group's owner can let me write first by turning on 机器人主动在群聊内发言 in my settings for this group.",
    directRemedy: "You can let me write first by turning on 允许主动发送 on my profile in QQ.",
    howToHear:
      "The group's owner can turn on 获取群内全部消息 in my settings for this group. I notice it once someone writes without mentioning me.",
  },
  "zh-CN": {
    linksLeftOut: "（QQ 不允许发送这些链接，因此只显示网站名称。）",
    dotsReplaced: "（QQ 把代码里的名称当成了链接，因此其中的点显示为 ·。）",
    groupRemedy: "群主在本群的机器人设置里开启“机器人主动在群聊内发言”后，我就能主动发消息。",
    directRemedy: "在我的 QQ 资料页开启“允许主动发送”后，我就能主动给你发消息。",
    howToHear: "请群主在本群的机器人设置里开启“获取群内全部消息”，再随便发一条不 @ 我的消息。",
  },
  "zh-TW": {
    linksLeftOut: "（QQ 不允許傳送這些連結，因此只顯示網站名稱。）",
    dotsReplaced: "（QQ 把程式碼裡的名稱當成了連結，因此其中的點顯示為 ·。）",
    groupRemedy: "群主在本群組的機器人設定裡開啟「机器人主动在群聊内发言」後，我就能主動傳送訊息。",
    directRemedy: "在我的 QQ 資料頁開啟「允许主动发送」後，我就能主動傳訊息給你。",
    howToHear: "請群主在本群組的機器人設定裡開啟「获取群内全部消息」，再隨意傳送一則不 @ 我的訊息。",
  },
});
