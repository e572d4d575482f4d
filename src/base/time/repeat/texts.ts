import { catalogue } from "../../locale/catalogue.js";
import { WEEKDAYS } from "../days.js";
import { type LunarDate, lunarDayName, lunarMonthName } from "../lunar.js";

export type RepeatUnit = "minute" | "hour" | "day" | "week" | "month" | "year";

/** Sunday is day 0, as in cron. */
const CHINESE_DAYS = "日一二三四五六";
const SIMPLIFIED_UNITS = { minute: "分钟", hour: "小时", day: "天", week: "周", month: "个月", year: "年" };
const TRADITIONAL_UNITS = { minute: "分鐘", hour: "小時", day: "天", week: "週", month: "個月", year: "年" };

function list(items: readonly unknown[]): string {
  return new Intl.ListFormat("en").format(items.map(String));
}

function every(count: number, unit: RepeatUnit): string {
  return count === 1 ? `every ${unit}` : `every ${count} ${unit}s`;
}

type Notes = (string | false)[];

function notingInChinese(rule: string, notes: Notes): string {
  return notes.some(Boolean) ? `${rule}（${notes.filter(Boolean).join("；")}）` : rule;
}

export const repeatTexts = catalogue({
  en: {
    every,
    weekdays: "every weekday",
    weekends: "every Saturday and Sunday",
    daysOfWeek: (days: number[]): string => `every ${list(days.map((day) => WEEKDAYS[day]))}`,
    daysOfMonth: (days: number[]): string => `on day ${list(days)} of every month`,
    lastDayOfMonth: "on the last day of every month",
    at: (days: string, times: string[]): string => `${days} at ${list(times)}`,
    cron: (pattern: string): string => `on the cron schedule \`${pattern}\``,
    chinaWorkdays: "every working day in mainland China (skipping holidays, and including make-up days)",
    monthly: (count: number, day: number): string => `on day ${day} of ${every(count, "month")}`,
    yearly: (count: number, month: number, day: number): string => {
      const name = new Date(Date.UTC(2000, month - 1)).toLocaleString("en", {
        month: "long",
        timeZone: "UTC",
      });
      return `${every(count, "year")} on ${name} ${day}`;
    },
    weekdayOfMonth: (week: number, day: number): string =>
      `on the ${["first", "second", "third", "fourth", "fifth"][week - 1]} ${WEEKDAYS[day]} of every month`,
    lunarMonthly: (day: number): string => `on day ${day} of every lunar month`,
    lunarYearly: ({ month, day, isLeap }: LunarDate): string =>
      `every year on day ${day} of ${isLeap ? "leap " : ""}lunar month ${month}`,
    newYearsEve: "every Chinese New Year's Eve (the last day of lunar month 12)",
    shorterMonths: "the last day in shorter months",
    skipsShorterMonths: "skipped where a month lacks the day",
    commonYears: "February 28 in other years",
    leapMonthsToo: "leap months too",
    noLeapMonth: "the ordinary month in years without that leap month",
    noThirtieth: "day 29 in a short month",
    noting: (rule: string, notes: Notes): string =>
      notes.some(Boolean) ? `${rule} (${notes.filter(Boolean).join("; ")})` : rule,
  },
  "zh-CN": {
    every: (count: number, unit: RepeatUnit): string =>
      `每${count === 1 ? "" : ` ${count} `}${SIMPLIFIED_UNITS[unit]}`,
    weekdays: "每周一至周五",
    weekends: "每周六、日",
    daysOfWeek: (days: number[]): string => `每周${days.map((day) => CHINESE_DAYS[day]).join("、")}`,
    daysOfMonth: (days: number[]): string => `每月 ${days.join("、")} 日`,
    lastDayOfMonth: "每月最后一天",
    at: (days: string, times: string[]): string => `${days} ${times.join("、")}`,
    cron: (pattern: string): string => `按 cron 规则 \`${pattern}\` 重复`,
    chinaWorkdays: "每个法定工作日（节假日跳过，调休上班日照常）",
    monthly: (count: number, day: number): string => `每${count === 1 ? "月" : ` ${count} 个月的`} ${day} 日`,
    yearly: (count: number, month: number, day: number): string =>
      `每${count === 1 ? "年" : ` ${count} 年的`} ${month} 月 ${day} 日`,
    weekdayOfMonth: (week: number, day: number): string =>
      `每月第${CHINESE_DAYS[week]}个周${CHINESE_DAYS[day]}`,
    lunarMonthly: (day: number): string => `农历每月${lunarDayName(day)}`,
    lunarYearly: (date: LunarDate): string => `每年农历${lunarMonthName(date)}${lunarDayName(date.day)}`,
    newYearsEve: "每年除夕（腊月最后一天）",
    shorterMonths: "当月没有这一天则改在月末",
    skipsShorterMonths: "当月没有这一天则跳过",
    commonYears: "平年改在 2 月 28 日",
    leapMonthsToo: "含闰月",
    noLeapMonth: "当年没有这个闰月则改在同名的平月",
    noThirtieth: "小月改在廿九",
    noting: notingInChinese,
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
    chinaWorkdays: "每個中國大陸工作日（假日跳過，補班日照常）",
    monthly: (count: number, day: number): string => `每${count === 1 ? "月" : ` ${count} 個月的`} ${day} 日`,
    yearly: (count: number, month: number, day: number): string =>
      `每${count === 1 ? "年" : ` ${count} 年的`} ${month} 月 ${day} 日`,
    weekdayOfMonth: (week: number, day: number): string =>
      `每月第${CHINESE_DAYS[week]}個週${CHINESE_DAYS[day]}`,
    lunarMonthly: (day: number): string => `農曆每月${lunarDayName(day)}`,
    lunarYearly: (date: LunarDate): string =>
      `每年農曆${lunarMonthName(date).replace("闰", "閏").replace("腊", "臘")}${lunarDayName(date.day)}`,
    newYearsEve: "每年除夕（臘月最後一天）",
    shorterMonths: "當月沒有這一天則改在月底",
    skipsShorterMonths: "當月沒有這一天則跳過",
    commonYears: "平年改在 2 月 28 日",
    leapMonthsToo: "含閏月",
    noLeapMonth: "當年沒有這個閏月則改在同名的平月",
    noThirtieth: "小月改在廿九",
    noting: notingInChinese,
  },
});
