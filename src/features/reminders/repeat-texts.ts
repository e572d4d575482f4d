import { catalogue } from "../../base/locale/catalogue.js";

export type RepeatUnit = "minute" | "hour" | "day" | "week" | "month" | "year";

/** Sunday is day 0, as in cron. */
const ENGLISH_DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const CHINESE_DAYS = "日一二三四五六";
const SIMPLIFIED_UNITS = { minute: "分钟", hour: "小时", day: "天", week: "周", month: "个月", year: "年" };
const TRADITIONAL_UNITS = { minute: "分鐘", hour: "小時", day: "天", week: "週", month: "個月", year: "年" };

function list(items: readonly unknown[]): string {
  return new Intl.ListFormat("en").format(items.map(String));
}

export const repeatTexts = catalogue({
  en: {
    every: (count: number, unit: RepeatUnit): string =>
      count === 1 ? `every ${unit}` : `every ${count} ${unit}s`,
    weekdays: "every weekday",
    weekends: "every Saturday and Sunday",
    daysOfWeek: (days: number[]): string => `every ${list(days.map((day) => ENGLISH_DAYS[day]))}`,
    daysOfMonth: (days: number[]): string => `on day ${list(days)} of every month`,
    lastDayOfMonth: "on the last day of every month",
    at: (days: string, times: string[]): string => `${days} at ${list(times)}`,
    cron: (pattern: string): string => `on the cron schedule \`${pattern}\``,
  },
  "zh-CN": {
    every: (count: number, unit: RepeatUnit): string =>
      `每${count === 1 ? "" : ` ${count} `}${SIMPLIFIED_UNITS[unit]}`,
    weekdays: "每个工作日（周一至周五）",
    weekends: "每周六、日",
    daysOfWeek: (days: number[]): string => `每周${days.map((day) => CHINESE_DAYS[day]).join("、")}`,
    daysOfMonth: (days: number[]): string => `每月 ${days.join("、")} 日`,
    lastDayOfMonth: "每月最后一天",
    at: (days: string, times: string[]): string => `${days} ${times.join("、")}`,
    cron: (pattern: string): string => `按 cron 规则 \`${pattern}\` 重复`,
  },
  "zh-TW": {
    every: (count: number, unit: RepeatUnit): string =>
      `每${count === 1 ? "" : ` ${count} `}${TRADITIONAL_UNITS[unit]}`,
    weekdays: "每個平日（週一至週五）",
    weekends: "每週六、日",
    daysOfWeek: (days: number[]): string => `每週${days.map((day) => CHINESE_DAYS[day]).join("、")}`,
    daysOfMonth: (days: number[]): string => `每月 ${days.join("、")} 日`,
    lastDayOfMonth: "每月最後一天",
    at: (days: string, times: string[]): string => `${days} ${times.join("、")}`,
    cron: (pattern: string): string => `依 cron 規則 \`${pattern}\` 重複`,
  },
});
