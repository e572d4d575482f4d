import { catalogue } from "../../base/locale/catalogue.js";

export const TELEGRAM = catalogue({
  en: {
    howToHear:
      "Make me an administrator of the group, or ask my operator to turn off privacy mode, which hides even mentions from me.",
    asReply: (action: string): string => `${action}: send this as a reply to a message`,
    actsOnGroup: "These buttons act on that group's conversation.",
    notInGroup: "These buttons are for the group's members, and I can't find you among them.",
    buttonExpired: "This button has expired. Please send the command again.",
  },
  "zh-CN": {
    howToHear: "请把我设为群管理员，或者请机器人维护者关闭隐私模式，否则连 @ 我的消息我也收不到。",
    asReply: (action: string): string => `${action}：用这条命令回复一条消息`,
    actsOnGroup: "这些按钮操作的是该群组里的对话。",
    notInGroup: "这些按钮仅限群成员使用，我在群里没有找到你。",
    buttonExpired: "按钮已失效，请重新发送命令。",
  },
  "zh-TW": {
    howToHear: "請把我設為群組管理員，或請機器人維護者關閉隱私模式，否則連 @ 我的訊息我也收不到。",
    asReply: (action: string): string => `${action}：用這個指令回覆一則訊息`,
    actsOnGroup: "這些按鈕操作的是該群組裡的對話。",
    notInGroup: "這些按鈕僅限群組成員使用，我在群組裡找不到你。",
    buttonExpired: "按鈕已失效，請重新傳送指令。",
  },
});
