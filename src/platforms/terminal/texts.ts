import { catalogue } from "../../base/locale/catalogue.js";

export const TERMINAL = catalogue({
  en: {
    welcome: "liaobot. /help lists the commands, Ctrl-C stops an answer, /q leaves.",
    press: "To choose, type:",
    noButton: "There is no such choice.",
  },
  "zh-CN": {
    welcome: "liaobot。输入 /help 查看命令，按 Ctrl-C 停止回答，输入 /q 退出。",
    press: "输入编号来选择：",
    noButton: "没有这个选项。",
  },
  "zh-TW": {
    welcome: "liaobot。輸入 /help 查看指令，按 Ctrl-C 停止回答，輸入 /q 離開。",
    press: "輸入編號來選擇：",
    noButton: "沒有這個選項。",
  },
});
