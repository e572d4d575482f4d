import type { Temporal } from "temporal-polyfill";
import { ToolError } from "../../base/errors.js";
import { DAY, HOUR, MINUTE } from "../../base/time/clock.js";
import type { Holidays } from "../../base/time/holidays.js";
import { requireCalendarYear } from "../../base/time/lunar.js";
import { parseZoned, skippedTimeOf, zoned, zoneMarkOf } from "../../base/time/moment.js";
import { localDay, localTime } from "../../base/time/wall-clock.js";
import { resolveTimeZone } from "../../base/time/zones.js";
import type { Services } from "../../conversation/bot.js";
import { reportHolidays } from "./holiday-alert.js";
import { type LunarRule, lunarDays } from "./lunar-repeat.js";
import { CHINA_WORKDAYS, followsWallClock, nextCronTime, parseRepeat } from "./repeat.js";
import type { RepeatUnit } from "./repeat-texts.js";

export interface Schedule {
  /** The first occurrence. Every later one is counted from it, so that the 31st does not drift. */
  startMs: number;
  /** Absent for a one-off. */
  repeat?: string | null | undefined;
  timeZone: string;
  /** The time of day that was asked for, where a clock change moved the first occurrence off it. */
  wallTime?: string | undefined;
}

/** Minutes and hours are exact. The others are averages, good for a first guess. */
const LENGTH_MS: Record<RepeatUnit, number> = {
  minute: MINUTE,
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: (365.2425 / 12) * DAY,
  year: 365.2425 * DAY,
};

/** A time as a tool is given it. */
interface Asked {
  iso: string;
  repeat?: string | null | undefined;
  /** The member's zone, for a time that names none. */
  timeZone: string;
}

/** What is stored of a new schedule. */
type Plan = Schedule & { repeat: string | undefined; dueAt: number };

type PlanParts = Pick<Services, "now" | "holidays" | "activity" | "config">;

/** Throws a ToolError for a time that does not exist or has passed. */
export function planSchedule({ iso, repeat, timeZone: own }: Asked, parts: PlanParts): Plan {
  const { now, holidays } = parts;
  const timeZone = (repeat && followsWallClock(repeat) && zoneNamedBy(iso, own)) || own;
  if (/^[+-]/.test(timeZone))
    throw new ToolError(
      "Name the zone in place of that offset, as in 2050-06-27T09:00:00[America/St_Johns].",
    );
  const asked = parseZoned(iso, own);
  if (repeat === CHINA_WORKDAYS || repeat?.startsWith("lunar")) requireCalendarYear(asked.year);
  const schedule = {
    startMs: firstOccurrence(asked.epochMilliseconds, repeat, timeZone, holidays),
    timeZone,
    repeat: repeat || undefined,
    wallTime: skippedTimeOf(iso, own),
  };
  // Working days count from the day that was asked for, as the holidays may yet make an earlier one the first.
  if (repeat === CHINA_WORKDAYS) schedule.startMs = asked.epochMilliseconds;
  const dueAt = nextOccurrence(schedule, now(), holidays);
  if (dueAt === undefined) {
    throw new ToolError(
      `That time is in the past. It is now ${localTime(now(), timeZone)}. Choose a later one.`,
    );
  }
  if (repeat === CHINA_WORKDAYS) reportHolidays(parts, true);
  return { ...schedule, dueAt };
}

/** The same rule and time of day, by another zone's clock. Throws a ToolError if that time has passed there. */
export function planInZone(schedule: Schedule, timeZone: string, parts: PlanParts): Plan {
  const { startMs, repeat, wallTime } = schedule;
  const start = zoned(startMs, schedule.timeZone).toPlainDateTime();
  // Cron has its own times, and goes on without a gap.
  const isRunningCron = repeat && parseRepeat(repeat).kind === "cron" && startMs <= parts.now();
  const first = isRunningCron
    ? zoned(parts.now(), timeZone).toPlainDateTime()
    : start.withPlainTime(wallTime ?? start);
  return planSchedule({ iso: first.toString(), repeat, timeZone }, parts);
}

/** The zone that a time names, if any. The member's own offset names none, so that their clock changes hold. */
export function zoneNamedBy(iso: string, own: string): string | undefined {
  const moment = parseZoned(iso, own);
  if (zoneMarkOf(iso) === "name") return moment.timeZoneId;
  if (moment.withTimeZone(own).offset === moment.offset) return undefined;
  return resolveTimeZone(moment.offset) ?? moment.offset;
}

/** The first occurrence from `startMs` on: "weekdays" from a Saturday begins on Monday. */
export function firstOccurrence(
  startMs: number,
  repeat: Schedule["repeat"],
  timeZone: string,
  holidays: Holidays,
): number {
  const first = nextOccurrence({ startMs, repeat, timeZone }, startMs - 1, holidays);
  if (first === undefined) throw new ToolError("No date from that time on matches the repeat rule.");
  return first;
}

/** The first occurrence later than `afterMs`, however many were missed. */
export function nextOccurrence(schedule: Schedule, afterMs: number, holidays: Holidays): number | undefined {
  const { startMs, repeat, timeZone, wallTime } = schedule;
  if (!repeat) return startMs > afterMs ? startMs : undefined;
  const rule = parseRepeat(repeat);
  const after = Math.max(afterMs, startMs - 1);
  if (rule.kind === "cron") return nextCron(rule.pattern, timeZone, after);

  const start = { at: zoned(startMs, timeZone), wallTime };
  if (rule.kind === "interval") return nextInterval(start, rule.count, rule.unit, after).epochMilliseconds;
  if (rule.kind === "lunar") return nextLunar(start, rule, after);

  const isChosen = (day: Temporal.ZonedDateTime): boolean =>
    rule.kind === "chinaWorkdays"
      ? holidays.isWorked(day.toPlainDate().toString())
      : day.dayOfWeek > 5 === (rule.kind === "weekends");
  let day = nextInterval(start, 1, "day", after);
  while (!isChosen(day)) day = nextInterval(start, 1, "day", day.epochMilliseconds);
  return day.epochMilliseconds;
}

interface Start {
  at: Temporal.ZonedDateTime;
  wallTime: string | undefined;
}

/** A lunar date is a date on the schedule's own calendar: 中秋 is the same day in New York as in Beijing. */
function nextLunar({ at, wallTime }: Start, rule: LunarRule, afterMs: number): number {
  const days = lunarDays(rule, at.toPlainDate().toString(), localDay(afterMs, at.timeZoneId));
  for (;;) {
    const later = at.add({ days: at.toPlainDate().until(days.next().value).days });
    const { epochMilliseconds } = wallTime ? later.withPlainTime(wallTime) : later;
    if (epochMilliseconds > afterMs) return epochMilliseconds;
  }
}

function nextInterval(
  { at: start, wallTime }: Start,
  count: number,
  unit: RepeatUnit,
  afterMs: number,
): Temporal.ZonedDateTime {
  const elapsed = Math.floor((afterMs - start.epochMilliseconds) / (count * LENGTH_MS[unit]));
  for (let index = Math.max(0, elapsed - 1); ; index++) {
    const later = start.add({ [`${unit}s`]: index * count });
    const occurrence = wallTime && LENGTH_MS[unit] >= DAY ? later.withPlainTime(wallTime) : later;
    if (occurrence.epochMilliseconds > afterMs) return occurrence;
  }
}

/** Matches the pattern on the wall clock, so a time that a clock change skips or repeats comes once. */
function nextCron(pattern: string, timeZone: string, afterMs: number): number | undefined {
  // Just after the clocks go forward, a skipped time may still be due, so search from the old reading.
  const offsets = [afterMs - 2 * HOUR, afterMs].map((ms) => zoned(ms, timeZone).offsetNanoseconds / 1e6);
  let wallMs = nextCronTime(pattern, afterMs + Math.min(...offsets));
  while (wallMs !== undefined) {
    const { epochMilliseconds } = zoned(wallMs, "UTC").toPlainDateTime().toZonedDateTime(timeZone);
    if (epochMilliseconds > afterMs) return epochMilliseconds;
    wallMs = nextCronTime(pattern, wallMs);
  }
  return undefined;
}
