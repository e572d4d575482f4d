import { Cron, CronPattern } from "croner";
import { z } from "zod";
import { messageOf, ToolError } from "../../base/errors.js";
import type { Locale } from "../../base/locale/catalogue.js";
import { type RepeatUnit, repeatTexts } from "./repeat-texts.js";

export type Rule =
  | { kind: "interval"; count: number; unit: RepeatUnit }
  | { kind: "weekdays" | "weekends" }
  | { kind: "cron"; pattern: string };

const MIN_MINUTES = 5;
const MAX_COUNT = 9999;
const TOO_OFTEN = `A reminder cannot repeat more often than every ${MIN_MINUTES} minutes.`;
const FORMS =
  '"hourly", "daily", "weekdays" (Monday to Friday), "weekends", "weekly", "monthly", "yearly", ' +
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
  return repeat.trim().toLowerCase().replace(/\s+/g, " ");
}

/** Throws a ToolError that lists the accepted forms. */
export function parseRepeat(repeat: string): Rule {
  const text = SYNONYMS.get(tidy(repeat)) ?? tidy(repeat);
  if (/^(every )?(week|work)days?$/.test(text)) return { kind: "weekdays" };
  if (/^(every )?weekends?$/.test(text)) return { kind: "weekends" };
  if (/^[\d*]\S*( \S+){4}$/.test(text)) return parseCron(text.toUpperCase());

  const [, digits = "1", unit] = /^every (?:(\d+) ?)?(minute|hour|day|week|month|year)s?$/.exec(text) ?? [];
  if (!unit) throw new ToolError(`Use ${FORMS}. Leave it out for a one-off reminder.`);
  const count = Number(digits);
  if (count < (unit === "minute" ? MIN_MINUTES : 1)) throw new ToolError(TOO_OFTEN);
  if (count > MAX_COUNT) throw new ToolError(`N can be at most ${MAX_COUNT}.`);
  return { kind: "interval", count, unit: unit as RepeatUnit };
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

function chosen(flags: readonly number[]): number[] {
  return flags.flatMap((flag, index) => (flag ? [index] : []));
}

function minutesOfDay(cron: CronPattern): number[] {
  return chosen(cron.hour).flatMap((hour) => chosen(cron.minute).map((minute) => hour * 60 + minute));
}

export const repeatSchema = z
  .string()
  .max(100)
  .overwrite(tidy)
  .superRefine((repeat, context) => {
    try {
      parseRepeat(repeat);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
    }
  })
  .describe(
    `How it repeats, counted from the first time, in the member's zone: ${FORMS}. ` +
      `At most every ${MIN_MINUTES} minutes. Leave it out for a one-off reminder.`,
  );

export function describeRepeat(repeat: string, locale: Locale): string {
  const rule = parseRepeat(repeat);
  const texts = repeatTexts[locale];
  if (rule.kind === "interval") return texts.every(rule.count, rule.unit);
  if (rule.kind !== "cron") return texts[rule.kind];
  return describeCron(rule.pattern, locale) ?? texts.cron(rule.pattern);
}

/** Puts the common patterns into words: a few times, on some days of every week or month. */
function describeCron(pattern: string, locale: Locale): string | undefined {
  const texts = repeatTexts[locale];
  const cron = new CronPattern(pattern);
  const [, , dayOfMonth, month, dayOfWeek = ""] = pattern.split(" ");
  const times = minutesOfDay(cron).map((minutes) => new Date(minutes * 60_000).toISOString().slice(11, 16));
  if (times.length > 6 || month !== "*" || /[#L+]/.test(dayOfWeek)) return undefined;

  if (dayOfMonth === "*") {
    const days = chosen(cron.dayOfWeek);
    if (days.length === 7) return texts.at(texts.every(1, "day"), times);
    return texts.at(days.join("") === "12345" ? texts.weekdays : texts.daysOfWeek(days), times);
  }
  if (dayOfWeek !== "*") return undefined;
  if (dayOfMonth === "L") return texts.at(texts.lastDayOfMonth, times);
  if (!/^[\d,]+$/.test(dayOfMonth ?? "")) return undefined;
  return texts.at(texts.daysOfMonth(chosen(cron.day).map((index) => index + 1)), times);
}
