import { catalogue, type Localized } from "../../base/locale/catalogue.js";

export const HOW_TO_HEAR: Localized = catalogue({
  en: "My operator has to turn on the Message Content intent, and restart me.",
  "zh-CN": "需要机器人维护者开启 Message Content Intent，然后重启机器人。",
  "zh-TW": "需要機器人維護者開啟 Message Content Intent，然後重新啟動機器人。",
});
