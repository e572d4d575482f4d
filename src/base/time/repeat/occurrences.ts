import type { Temporal } from "temporal-polyfill";
import { ToolError } from "../../errors.js";
import { DAY, HOUR, MINUTE } from "../clock.js";
import type { Holidays } from "../holidays.js";
import { zoned } from "../moment.js";
import { localDay } from "../wall-clock.js";
import { type LunarRule, lunarDays } from "./lunar-rule.js";
import { nextCronTime, parseRepeat } from "./rule.js";
import type { RepeatUnit } from "./texts.js";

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

/** What a due time should be by the holidays as they are now. One that is overdue stays so, if its day is still worked. */
export function correctedDueAt(schedule: Schedule, dueAt: number, now: number, holidays: Holidays): number {
  return nextOccurrence(schedule, Math.min(now, dueAt - 1), holidays) ?? dueAt;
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

/** A cron rule has the same minutes in each of its hours, so a short gap shows among the first few. */
const GAPS_CHECKED = 3;

/** The times between an occurrence and the next few. */
export function firstGaps(schedule: Schedule, fromMs: number, holidays: Holidays): number[] {
  const gaps: number[] = [];
  for (let at = fromMs; gaps.length < GAPS_CHECKED; ) {
    const next = nextOccurrence(schedule, at, holidays);
    if (next === undefined) break;
    gaps.push(next - at);
    at = next;
  }
  return gaps;
}
