import { catalogue } from "../../base/locale/catalogue.js";

export const FEISHU = catalogue({
  en: {
    howToHear: "Ask my operator to give the app the permission im:message.group_msg.",
    notInGroup: "These buttons are for the group's members, and I can't find you among them.",
    notHere: "This button doesn't work here. Please send the command yourself.",
    failed: "That didn't go through. Please press the button again.",
    contactsMasked:
      "(Feishu refused the e-mail addresses or phone numbers in this message, so they are masked.)",
  },
  "zh-CN": {
    howToHear: "请让机器人维护者为应用开通 im:message.group_msg 权限。",
    notInGroup: "这些按钮仅限群成员使用，我在群里没有找到你。",
    notHere: "这个按钮在这里不能用，请自己发送命令。",
    failed: "操作没有成功，请再点一次按钮。",
    contactsMasked: "（飞书不允许发送其中的邮箱地址或电话号码，因此已作遮盖。）",
  },
  "zh-TW": {
    howToHear: "請讓機器人維護者為應用程式開通 im:message.group_msg 權限。",
    notInGroup: "這些按鈕僅限群組成員使用，我在群組裡找不到你。",
    notHere: "這個按鈕在這裡不能用，請自行傳送指令。",
    failed: "操作沒有成功，請再按一次按鈕。",
    contactsMasked: "（飛書不允許傳送其中的電子郵件地址或電話號碼，因此已加以遮蔽。）",
  },
});
