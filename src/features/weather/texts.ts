import { catalogue } from "../../base/locale/catalogue.js";

// The data's licence requires a link beside it.
const SOURCE = "[Open-Meteo.com](https://open-meteo.com/)";

export const weatherTexts = catalogue({
  en: {
    credit: (place: string[]): string => `📍 ${place.join(", ")} · Weather data by ${SOURCE} (CC BY 4.0)`,
  },
  "zh-CN": {
    credit: (place: string[]): string => `📍 ${place.join("，")} · 天气数据来自 ${SOURCE}（CC BY 4.0）`,
  },
  "zh-TW": {
    credit: (place: string[]): string => `📍 ${place.join("，")} · 天氣資料來源：${SOURCE}（CC BY 4.0）`,
  },
});
