import { HOUR, MINUTE } from "./clock.js";
import { weekdayName } from "./days.js";

// Intl alone, because every turn needs these and Temporal takes long to load.

const offsetFormats = new Map<string, Intl.DateTimeFormat>();
/** Most questions are about now, in one zone. */
let last = { minute: Number.NaN, timeZone: "", offset: "" };

/** Such as "+08:00". */
function offsetAt(epochMs: number, timeZone: string): string {
  const minute = Math.floor(epochMs / MINUTE);
  if (minute === last.minute && timeZone === last.timeZone) return last.offset;
  const format =
    offsetFormats.get(timeZone) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  offsetFormats.set(timeZone, format);
  last = { minute, timeZone, offset: /[+-]\d\d:\d\d/.exec(format.format(epochMs))?.[0] ?? "+00:00" };
  return last.offset;
}

/** A Date whose UTC fields show the zone's wall clock. */
function shifted(epochMs: number, offset: string): Date {
  const ms = Number(offset.slice(1, 3)) * HOUR + Number(offset.slice(4)) * MINUTE;
  return new Date(offset.startsWith("-") ? epochMs - ms : epochMs + ms);
}

/** Such as "2050-06-27T09:00:00+08:00 Monday". */
export function localTime(epochMs: number, timeZone: string): string {
  const offset = offsetAt(epochMs, timeZone);
  const date = shifted(epochMs, offset);
  return `${date.toISOString().slice(0, 19)}${offset} ${weekdayName(date)}`;
}

/** Such as "2050-06-27". */
export function localDay(epochMs: number, timeZone: string): string {
  return localTime(epochMs, timeZone).slice(0, 10);
}

/** Found by stepping, since a day is not always 24 hours. Every zone's offset is in quarter hours. */
export function nextMidnight(epochMs: number, timeZone: string): number {
  const quarter = 15 * MINUTE;
  const today = localDay(epochMs, timeZone);
  let time = Math.floor(epochMs / quarter) * quarter;
  while (localDay(time, timeZone) === today) time += quarter;
  return time;
}

/** For platforms that cannot show a time in each reader's own zone. */
export function spellTime(epochMs: number, timeZone: string, locale: string): string {
  const text = new Date(epochMs).toLocaleString(locale, { timeZone, dateStyle: "full", timeStyle: "short" });
  return `${text} (${timeZone})`;
}
