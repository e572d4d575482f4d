import { ToolError } from "../../base/errors.js";
import { requireCalendarYear } from "../../base/time/lunar.js";
import { parseZoned, skippedTimeOf, zoned, zoneMarkOf } from "../../base/time/moment.js";
import { firstOccurrence, nextOccurrence, type Schedule } from "../../base/time/repeat/occurrences.js";
import { CHINA_WORKDAYS, followsWallClock, parseRepeat } from "../../base/time/repeat/rule.js";
import { localTime } from "../../base/time/wall-clock.js";
import { resolveTimeZone } from "../../base/time/zones.js";
import type { Services } from "../../conversation/bot.js";
import { reportHolidays } from "./holiday-alert.js";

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
