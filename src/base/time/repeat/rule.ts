import { Cron, CronPattern } from "croner";
import { z } from "zod";
import { messageOf, ToolError } from "../../errors.js";
import type { LunarRule } from "./lunar-rule.js";
import type { RepeatUnit } from "./texts.js";

type Rule =
  | { kind: "interval"; count: number; unit: RepeatUnit }
  | { kind: "weekdays" | "weekends" | "chinaWorkdays" }
  | LunarRule
  | { kind: "cron"; pattern: string };

export const CHINA_WORKDAYS = "china workdays";

const MIN_MINUTES = 5;
const MAX_COUNT = 9999;
const TOO_OFTEN = `A reminder cannot repeat more often than every ${MIN_MINUTES} minutes.`;
const FORMS =
  '"hourly", "daily", "weekdays" (Monday to Friday), "weekends", "weekly", "monthly", "yearly", ' +
  '"china workdays" (工作日: follows mainland China\'s holidays and 调休), "lunar yearly", "lunar monthly", ' +
  '"every N minutes/hours/days/weeks/months/years", or five-field cron such as "0 9 * * 1,3,5"';

const SYNONYMS = new Map([
  ["hourly", "every hour"],
  ["daily", "every day"],
  ["weekly", "every week"],
  ["biweekly", "every 2 weeks"],
  ["monthly", "every month"],
  ["quarterly", "every 3 months"],
  ["yearly", "every year"],
  ["annually", "every year"],
]);

function tidy(repeat: string): string {
  const text = repeat.trim().toLowerCase().replace(/\s+/g, " ");
  // It is looked up in the store, so it has one spelling.
  return /^(every )?chin(a|ese)[ _-]work(ing)? ?days?$/.test(text) ? CHINA_WORKDAYS : text;
}

/** Throws a ToolError that lists the accepted forms. */
export function parseRepeat(repeat: string): Rule {
  const text = SYNONYMS.get(tidy(repeat)) ?? tidy(repeat);
  if (/^(every )?(week|work)days?$/.test(text)) return { kind: "weekdays" };
  if (/^(every )?weekends?$/.test(text)) return { kind: "weekends" };
  if (text === CHINA_WORKDAYS) return { kind: "chinaWorkdays" };
  const [, period, day] = /^lunar[ _-](month|year)ly(?:,? (?:on )?day ([1-9]|[12]\d|30))?$/.exec(text) ?? [];
  if (period) return { kind: "lunar", unit: period as LunarRule["unit"], day: Number(day) || undefined };
  if (/^[\d*]\S*( \S+){4}$/.test(text)) return parseCron(text.toUpperCase());

  const [, digits = "1", unit] = /^every (?:(\d+) ?)?(minute|hour|day|week|month|year)s?$/.exec(text) ?? [];
  if (!unit) throw new ToolError(`Use ${FORMS}. Leave it out for a one-off reminder.`);
  const count = Number(digits);
  if (count < (unit === "minute" ? MIN_MINUTES : 1)) throw new ToolError(TOO_OFTEN);
  if (count > MAX_COUNT) throw new ToolError(`N can be at most ${MAX_COUNT}.`);
  return { kind: "interval", count, unit: unit as RepeatUnit };
}

/** False for minutes and hours, which are the same in every zone. */
export function followsWallClock(repeat: string): boolean {
  const rule = parseRepeat(repeat);
  return rule.kind !== "interval" || (rule.unit !== "minute" && rule.unit !== "hour");
}

export function isMoreThanDaily(repeat: string): boolean {
  const rule = parseRepeat(repeat);
  if (rule.kind === "cron") return minutesOfDay(new CronPattern(rule.pattern)).length > 1;
  if (rule.kind !== "interval") return false;
  return (rule.unit === "minute" && rule.count < 24 * 60) || (rule.unit === "hour" && rule.count < 24);
}

/** Cron takes a day of the month and a weekday as either-or, which few mean. Stored patterns keep that meaning. */
function refuseEitherOr(pattern: string): void {
  const [minute, hour, days = "", month, weekdays = ""] = pattern.split(" ");
  if (/^[*?]$/.test(days) || /^[*?]$|^\+/.test(weekdays)) return;
  const week = ["1-7", "8-14", "15-21", "22-28"].indexOf(days) + 1;
  const both =
    week && /^\w+$/.test(weekdays) ? `* ${month} ${weekdays}#${week}` : `${days} ${month} +${weekdays}`;
  throw new ToolError(
    "In cron, a day of the month with a weekday means either of them. " +
      `For days that are both, use "${minute} ${hour} ${both}". For either, set two.`,
  );
}

function parseCron(pattern: string): Rule {
  let times: number[];
  try {
    times = minutesOfDay(new CronPattern(pattern));
  } catch (error) {
    throw new ToolError(`This is not a valid cron pattern. ${messageOf(error)}`);
  }
  const tomorrow = (times[0] ?? 0) + 24 * 60;
  if (times.some((time, index) => (times[index + 1] ?? tomorrow) - time < MIN_MINUTES)) {
    throw new ToolError(TOO_OFTEN);
  }
  if (nextCronTime(pattern, 0) === undefined) throw new ToolError("No date matches this cron pattern.");
  return { kind: "cron", pattern };
}

/** Both times are readings of a wall clock, counted as if it showed UTC. */
export function nextCronTime(pattern: string, afterWallMs: number): number | undefined {
  return new Cron(pattern, { utcOffset: 0 }).nextRun(new Date(afterWallMs))?.getTime();
}

export function chosen(flags: readonly number[]): number[] {
  return flags.flatMap((flag, index) => (flag ? [index] : []));
}

export function minutesOfDay(cron: CronPattern): number[] {
  return chosen(cron.hour).flatMap((hour) => chosen(cron.minute).map((minute) => hour * 60 + minute));
}

export const repeatSchema = z
  .string()
  .max(100)
  .overwrite(tidy)
  .superRefine((repeat, context) => {
    try {
      const rule = parseRepeat(repeat);
      if (rule.kind === "cron") refuseEitherOr(rule.pattern);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
    }
  })
  .describe(
    `How it repeats, counted from the first time, in its zone: ${FORMS}. ` +
      'For a lunar one, get the first date from chinese_calendar; add " day 30" for 三十 or a month\'s last day. ' +
      `At most every ${MIN_MINUTES} minutes. Leave it out for a one-off reminder.`,
  );
