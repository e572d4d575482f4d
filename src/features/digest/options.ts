// Reads what a manager typed. Each reader gives undefined for what it does not understand.
import { type Locale, localeFromTag } from "../../base/locale/catalogue.js";
import { DAY, HOUR } from "../../base/time/clock.js";
import type { Holidays } from "../../base/time/holidays.js";
import { zoned } from "../../base/time/moment.js";
import { firstGaps, nextOccurrence } from "../../base/time/repeat/occurrences.js";
import { CHINA_WORKDAYS, followsWallClock, parseRepeat, repeatSchema } from "../../base/time/repeat/rule.js";
import type { Digest } from "./digest.js";

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const CHINESE_WEEKDAYS = "一二三四五六日";
const CHINESE_UNITS: Record<string, string> = {
  分钟: "minute",
  分鐘: "minute",
  小时: "hour",
  小時: "hour",
  天: "day",
  日: "day",
  周: "week",
  週: "week",
  星期: "week",
  月: "month",
  年: "year",
};

function tidy(typed: string): string {
  return typed.normalize("NFKC").trim().toLowerCase();
}

/** A reminder's repeat is worded by the model. Here a person types it, so it may be Chinese, or name a weekday. */
export function readRepeat(typed: string): { repeat: string; weekday?: number } | undefined {
  const text = tidy(typed);
  const english =
    /^(?:every |weekly on )?(mon|tue|wed|thu|fri|sat|sun)(?:s?days?|nesdays?|rsdays?|urdays?)?$/.exec(
      text,
    )?.[1];
  const chinese = /^每?[个個]?(?:[周週]|星期|礼拜|禮拜)([一二三四五六日天])$/
    .exec(text)?.[1]
    ?.replace("天", "日");
  if (english) return { repeat: "weekly", weekday: WEEKDAYS.indexOf(english) + 1 };
  if (chinese) return { repeat: "weekly", weekday: CHINESE_WEEKDAYS.indexOf(chinese) + 1 };
  if (/^每?[个個]?工作日$/.test(text)) return { repeat: CHINA_WORKDAYS };
  if (/^每?[个個]?平日$/.test(text)) return { repeat: "weekdays" };
  if (/^每?[个個]?[周週]末$/.test(text)) return { repeat: "weekends" };
  const [, count = "1", unit = ""] = /^每 ?(\d+|[两兩])? ?[个個]?(\p{sc=Han}+)$/u.exec(text) ?? [];
  const worded = CHINESE_UNITS[unit]
    ? `every ${Number(count.replace(/[两兩]/, "2"))} ${CHINESE_UNITS[unit]}s`
    : text;
  const repeat = repeatSchema.safeParse(worded).data;
  return repeat ? { repeat } : undefined;
}

/** Gives the form "09:00". */
export function readTime(typed: string): string | undefined {
  const [, hour, minute = "00"] = /^([01]?\d|2[0-3])(?::([0-5]\d)|[点點])?$/.exec(tidy(typed)) ?? [];
  return hour && `${hour.padStart(2, "0")}:${minute}`;
}

/** @param own the manager's language, which comes first in "both", and says which Chinese is meant */
export function readLanguages(typed: string, own: Locale): Digest["languages"] | undefined {
  const chinese = own === "en" ? "zh-CN" : own;
  const read = (word: string): (Locale | undefined)[] => {
    if (/^(both|双语|雙語|中英文?)$/.test(word)) return own === "en" ? [own, chinese] : [own, "en"];
    if (/^(en|english|英[文语語]?)$/.test(word)) return ["en"];
    if (/^(zh|chinese|中文?)$/.test(word)) return [chinese];
    if (/^[简簡][体體](中文)?$/.test(word)) return ["zh-CN"];
    if (/^繁[体體](中文)?$/.test(word)) return ["zh-TW"];
    return [/^zh[-_](cn|tw|hk|hans|hant)$/.test(word) ? localeFromTag(word) : undefined];
  };
  const all = tidy(typed)
    .split(/[\s,、+/和]+/)
    .filter((word) => word !== "" && word !== "and")
    .flatMap(read);
  const [first, ...others] = new Set(all.filter((one) => one !== undefined));
  return first && !all.includes(undefined) ? [first, ...others] : undefined;
}

export interface Plan extends Pick<Digest, "schedule" | "nextAt"> {
  /** How far back the first digest reaches: from one run to the next, and at most a month. */
  periodMs: number;
}

/**
 * Undefined if it would run more than hourly, or never.
 * @param startMs its day is the first, unless a weekday is given. Without it, that is the next with that time of day.
 */
export function plan(
  {
    weekday,
    startMs,
    ...asked
  }: Omit<Digest["schedule"], "startMs"> & { weekday?: number | undefined; startMs?: number | undefined },
  now: number,
  holidays: Holidays,
): Plan | undefined {
  const { repeat, timeZone, wallTime } = asked;
  const today = zoned(startMs ?? now, timeZone);
  let start = today.add({ days: weekday ? (weekday - today.dayOfWeek + 7) % 7 : 0 }).withPlainTime(wallTime);
  if (startMs === undefined && !weekday) {
    // Cron and hours have times of their own, of which the next may come before today's time of day.
    const hasOwnTimes = !followsWallClock(repeat) || parseRepeat(repeat).kind === "cron";
    start = start
      .add({ days: hasOwnTimes ? -1 : Number(start.epochMilliseconds <= now) })
      .withPlainTime(wallTime);
  }
  const schedule = { ...asked, startMs: start.epochMilliseconds };
  const nextAt = nextOccurrence(schedule, now, holidays);
  if (nextAt === undefined) return undefined;
  const gaps = firstGaps(schedule, nextAt, holidays);
  if (gaps[0] === undefined || gaps.some((gap) => gap < HOUR)) return undefined;
  return { schedule, nextAt, periodMs: Math.min(gaps[0], 31 * DAY) };
}
