import { createRequire } from "node:module";
import type * as Tyme from "tyme4ts";
import { ToolError } from "../errors.js";
import { type Day, partsOf } from "./days.js";

export interface LunarDate {
  /** The Western year in which the lunar year begins. */
  year: number;
  month: number;
  isLeap: boolean;
  day: number;
}

const FIRST_YEAR = 1900;
const LAST_YEAR = 2199;
const MONTH_NAMES = "正 二 三 四 五 六 七 八 九 十 十一 腊".split(" ");
const require = createRequire(import.meta.url);

/** The calendar library, loaded at the first call: most bots never need its megabyte. */
export function tyme(): typeof Tyme {
  return require("tyme4ts");
}

export function requireCalendarYear(year: number): void {
  if (year < FIRST_YEAR || year > LAST_YEAR)
    throw new ToolError(`The Chinese calendar covers the years ${FIRST_YEAR} to ${LAST_YEAR}.`);
}

export function solarDay(day: Day): Tyme.SolarDay {
  return tyme().SolarDay.fromYmd(...partsOf(day));
}

export function dayOfSolar(day: Tyme.SolarDay): Day {
  return new Date(Date.UTC(day.getYear(), day.getMonth() - 1, day.getDay())).toISOString().slice(0, 10);
}

export function lunarDateOf(day: Day): LunarDate {
  const lunar = solarDay(day).getLunarDay();
  const month = lunar.getLunarMonth();
  return { year: month.getYear(), month: month.getMonth(), isLeap: month.isLeap(), day: lunar.getDay() };
}

/** The month that a lunar year has twice, or 0. */
function leapMonthOf(year: number): number {
  return tyme().LunarYear.fromYear(year).getLeapMonth();
}

/** A leap month that the year lacks means the ordinary one, and a 三十 that the month lacks its last day. */
export function dayOfLunar({ year, month, isLeap, day }: LunarDate): Day {
  const { LunarMonth, LunarDay } = tyme();
  const signed = isLeap && leapMonthOf(year) === month ? -month : month;
  const length = LunarMonth.fromYm(year, signed).getDayCount();
  return dayOfSolar(LunarDay.fromYmd(year, signed, Math.min(day, length)).getSolarDay());
}

/** Such as 闰八月, in Simplified Chinese. */
export function lunarMonthName({ month, isLeap }: Pick<LunarDate, "month" | "isLeap">): string {
  return `${isLeap ? "闰" : ""}${MONTH_NAMES[month - 1]}月`;
}

/** Such as 初一 or 廿九. */
export function lunarDayName(day: number): string {
  return tyme().LunarDay.NAMES[day - 1] ?? String(day);
}

/** The day of a solar term, by its Simplified name, in a Western year. */
export function dayOfTerm(year: number, name: string): Day {
  // The library begins a year's terms with the winter solstice of the December before.
  const term = tyme().SolarTerm.fromName(name === "冬至" ? year + 1 : year, name);
  return dayOfSolar(term.getSolarDay());
}
