import { addDays, type Day } from "../days.js";
import { dayOfLunar, type LunarDate, lunarDateOf } from "../lunar.js";

export interface LunarRule {
  kind: "lunar";
  unit: "month" | "year";
  /** The day of the month, where the first date cannot show it: 三十, from a month that has none. */
  day: number | undefined;
}

/** The lunar date that a rule keeps to, given its first day. */
export function anchorOf({ unit, day }: LunarRule, first: Day): LunarDate {
  const date = lunarDateOf(first);
  // 除夕 is 腊月廿九 in one year and 三十 in another.
  const isEve = unit === "year" && lunarDateOf(addDays(first, 1)).year !== date.year;
  return { ...date, day: day ?? (isEve ? 30 : date.day) };
}

/** The rule's days in order, beginning no later than the first that is on or after `from`. */
export function* lunarDays(rule: LunarRule, first: Day, from: Day): Generator<Day, never> {
  const anchor = anchorOf(rule, first);
  let month = lunarDateOf(from);
  if (rule.unit === "year") for (let { year } = month; ; year++) yield dayOfLunar({ ...anchor, year });
  for (;;) {
    yield dayOfLunar({ ...month, day: anchor.day });
    month = lunarDateOf(addDays(dayOfLunar({ ...month, day: 30 }), 1));
  }
}
