import { DAY } from "./clock.js";

/** A day of the Western calendar, such as "2050-06-27". It has no time zone, so the host's cannot shift it. */
export type Day = string;

/** Undefined for a day that does not exist. */
export function dayFrom(year: number, month: number, day: number): Day | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

export function partsOf(day: Day): [year: number, month: number, day: number] {
  const date = new Date(day);
  return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
}

export function yearOf(day: Day): number {
  return partsOf(day)[0];
}

export function addDays(day: Day, count: number): Day {
  return new Date(Date.parse(day) + count * DAY).toISOString().slice(0, 10);
}

/** Sunday is 0. */
export function dayOfWeek(day: Day): number {
  return new Date(day).getUTCDay();
}

export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** In English, for the model. A Date is read in UTC. */
export function weekdayName(day: Day | Date): string {
  return WEEKDAYS[new Date(day).getUTCDay()] ?? "";
}
