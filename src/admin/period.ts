import { setImmediate as nextTick } from "node:timers/promises";
import { HOUR } from "../base/time/clock.js";
import { localDay, nextMidnight } from "../base/time/wall-clock.js";
import type { Span } from "../store/stats/slices.js";

export const MAX_DAYS = 3660;

export interface Day extends Span {
  /** Such as "2050-06-27". */
  date: string;
}

/** Undefined unless the text is a whole number from 1 to MAX_DAYS. */
export function readDays(text: string): number | undefined {
  return /^[1-9]\d*$/.test(text) && Number(text) <= MAX_DAYS ? Number(text) : undefined;
}

/** Calendar days up to and including today, oldest first: the same days that budgets go by. */
export async function lastDays(count: number, now: number, timeZone: string): Promise<Day[]> {
  const days: Day[] = [];
  for (let to = nextMidnight(now, timeZone); days.length < count; ) {
    // No day is as long as this, so it lands late in the day before.
    const from = nextMidnight(to - 27 * HOUR, timeZone);
    days.push({ from, to, date: localDay(from, timeZone) });
    to = from;
    // Time zone arithmetic is slow enough that years of it would hold up chat.
    await nextTick();
  }
  return days.reverse();
}

/** `date` is such as "2050-06-27". */
export function dayOf(date: string, timeZone: string): Span {
  // No zone is this far ahead, so it is still an earlier day everywhere.
  let from = Date.parse(date) - 15 * HOUR;
  while (localDay(from, timeZone) < date) from = nextMidnight(from, timeZone);
  return { from, to: nextMidnight(from, timeZone) };
}

export function hoursOf({ from, to }: Span): Span[] {
  const hours: Span[] = [];
  for (let start = from; start < to; start += HOUR)
    hours.push({ from: start, to: Math.min(to, start + HOUR) });
  return hours;
}
