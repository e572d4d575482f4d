import type { Temporal } from "temporal-polyfill";
import { ToolError } from "../../base/errors.js";
import { DAY, HOUR, MINUTE } from "../../base/time/clock.js";
import { parseZoned, skippedTimeOf, zoned } from "../../base/time/moment.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { Services } from "../../conversation/bot.js";
import { nextCronTime, parseRepeat } from "./repeat.js";
import type { RepeatUnit } from "./repeat-texts.js";

export { skippedTimeOf } from "../../base/time/moment.js";
export { describeRepeat, repeatSchema } from "./repeat.js";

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
export interface Asked {
  iso: string;
  repeat?: string | null | undefined;
  /** The member's zone, for a time that names none. */
  timeZone: string;
}

/** What is stored of a new schedule. */
export type Plan = Schedule & { repeat: string | undefined; dueAt: number };

/** Give it the whole of the services. Throws a ToolError for a time that does not exist or has passed. */
export function planSchedule({ iso, repeat, timeZone }: Asked, { now }: Pick<Services, "now">): Plan {
  const schedule = {
    startMs: firstOccurrence(parseMoment(iso, timeZone), repeat, timeZone),
    timeZone,
    repeat: repeat || undefined,
    wallTime: skippedTimeOf(iso, timeZone),
  };
  const dueAt = nextOccurrence(schedule, now());
  if (dueAt === undefined) {
    throw new ToolError(
      `That time is in the past. It is now ${localTime(now(), timeZone)}. Choose a later one.`,
    );
  }
  return { ...schedule, dueAt };
}

/** A time without an offset is in `timeZone`. Throws a ToolError for one that does not exist. */
export function parseMoment(iso: string, timeZone: string): number {
  return parseZoned(iso, timeZone).epochMilliseconds;
}

/** The first occurrence from `startMs` on: "weekdays" from a Saturday begins on Monday. */
export function firstOccurrence(startMs: number, repeat: Schedule["repeat"], timeZone: string): number {
  const first = nextOccurrence({ startMs, repeat, timeZone }, startMs - 1);
  if (first === undefined) throw new ToolError("No date from that time on matches the repeat rule.");
  return first;
}

/** The first occurrence later than `afterMs`, however many were missed. */
export function nextOccurrence(schedule: Schedule, afterMs: number): number | undefined {
  const { startMs, repeat, timeZone, wallTime } = schedule;
  if (!repeat) return startMs > afterMs ? startMs : undefined;
  const rule = parseRepeat(repeat);
  const after = Math.max(afterMs, startMs - 1);
  if (rule.kind === "cron") return nextCron(rule.pattern, timeZone, after);

  const start = { at: zoned(startMs, timeZone), wallTime };
  if (rule.kind === "interval") return nextInterval(start, rule.count, rule.unit, after).epochMilliseconds;

  let day = nextInterval(start, 1, "day", after);
  while (day.dayOfWeek > 5 !== (rule.kind === "weekends")) {
    day = nextInterval(start, 1, "day", day.epochMilliseconds);
  }
  return day.epochMilliseconds;
}

function nextInterval(
  { at: start, wallTime }: { at: Temporal.ZonedDateTime; wallTime: string | undefined },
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
