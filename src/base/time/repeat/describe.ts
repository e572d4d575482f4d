import { CronPattern } from "croner";
import type { Locale } from "../../locale/catalogue.js";
import { partsOf } from "../days.js";
import { localDay } from "../wall-clock.js";
import { anchorOf } from "./lunar-rule.js";
import { chosen, minutesOfDay, parseRepeat } from "./rule.js";
import { repeatTexts } from "./texts.js";

/** Every month has this many days. */
const SHORTEST_MONTH = 28;

/** The rule in words, with what it does where its day is missing. */
export function describeRepeat(
  repeat: string,
  locale: Locale,
  start: { startMs: number; timeZone: string },
): string {
  const rule = parseRepeat(repeat);
  const texts = repeatTexts[locale];
  if (rule.kind === "cron") return describeCron(rule.pattern, locale) ?? texts.cron(rule.pattern);
  if (rule.kind !== "interval" && rule.kind !== "lunar") return texts[rule.kind];

  const first = localDay(start.startMs, start.timeZone);
  if (rule.kind === "lunar") {
    const anchor = anchorOf(rule, first);
    const isLast = anchor.day === 30;
    if (rule.unit === "month")
      return texts.noting(texts.lunarMonthly(anchor.day), [texts.leapMonthsToo, isLast && texts.noThirtieth]);
    if (isLast && anchor.month === 12) return texts.newYearsEve;
    return texts.noting(texts.lunarYearly(anchor), [
      anchor.isLeap && texts.noLeapMonth,
      isLast && texts.noThirtieth,
    ]);
  }
  const [, month, day] = partsOf(first);
  if (rule.unit === "month")
    return texts.noting(texts.monthly(rule.count, day), [day > SHORTEST_MONTH && texts.shorterMonths]);
  if (rule.unit === "year")
    return texts.noting(texts.yearly(rule.count, month, day), [
      month === 2 && day === 29 && texts.commonYears,
    ]);
  return texts.every(rule.count, rule.unit);
}

/** Puts the common patterns into words: a few times, on some days of every week or month. */
function describeCron(pattern: string, locale: Locale): string | undefined {
  const texts = repeatTexts[locale];
  const cron = new CronPattern(pattern);
  const [, , dayOfMonth, month, dayOfWeek = ""] = pattern.split(" ");
  const times = minutesOfDay(cron).map((minutes) => new Date(minutes * 60_000).toISOString().slice(11, 16));
  if (times.length > 6 || month !== "*") return undefined;

  const weekdays = chosen(cron.dayOfWeek);
  const week = /^\w+#([1-5])$/.exec(dayOfWeek)?.[1];
  if (week && dayOfMonth === "*")
    return texts.at(texts.weekdayOfMonth(Number(week), weekdays[0] ?? 0), times);
  if (/[#L+]/.test(dayOfWeek)) return undefined;
  if (dayOfMonth === "*") {
    if (weekdays.length === 7) return texts.at(texts.every(1, "day"), times);
    return texts.at(weekdays.join("") === "12345" ? texts.weekdays : texts.daysOfWeek(weekdays), times);
  }
  if (dayOfWeek !== "*") return undefined;
  if (dayOfMonth === "L") return texts.at(texts.lastDayOfMonth, times);
  if (!/^[\d,]+$/.test(dayOfMonth ?? "")) return undefined;
  const days = chosen(cron.day).map((index) => index + 1);
  const isSometimesMissing = days.some((day) => day > SHORTEST_MONTH);
  return texts.noting(texts.at(texts.daysOfMonth(days), times), [
    isSometimesMissing && texts.skipsShorterMonths,
  ]);
}
