import { Temporal } from "temporal-polyfill";
import { ToolError } from "../errors.js";
import { clip } from "../text/clip.js";
import { weekdayName } from "./days.js";

const ISO =
  /^\d{4}-\d\d-\d\d(?:[T ]\d\d(?::\d\d){0,2}(?:\.\d{1,9})?(?<offset>Z|[+-]\d\d(?::?\d\d)?)?)?(?<zone>\[[\w/+-]{1,64}\])?$/i;

/**
 * Reads ISO 8601 in the zone or offset that it names, else in `timeZone`. A local time that a clock
 * change skips moves forward, and one that happens twice means the first.
 */
export function parseZoned(iso: string, timeZone: string): Temporal.ZonedDateTime {
  const text = iso.trim();
  const fault = `"${clip(text, 60)}" is not a real date and time. Use ISO 8601, such as 2050-06-27T09:00:00.`;
  const named = ISO.exec(text)?.groups;
  if (!named) throw new ToolError(fault);
  const offset = named.offset?.toUpperCase() === "Z" ? "UTC" : named.offset;
  try {
    return Temporal.ZonedDateTime.from(named.zone ? text : `${text}[${offset ?? timeZone}]`);
  } catch (cause) {
    throw new ToolError(fault, { cause });
  }
}

/** How a time says where it is: "[Asia/Tokyo]", "+09:00", or not at all. */
export function zoneMarkOf(iso: string): "name" | "offset" | undefined {
  const { zone, offset } = ISO.exec(iso.trim())?.groups ?? {};
  if (zone && /^\[[a-z]/i.test(zone)) return "name";
  return zone || offset ? "offset" : undefined;
}

/** The time of day that `iso` names, if a clock change skips it on that date. */
export function skippedTimeOf(iso: string, timeZone: string): string | undefined {
  const moment = parseZoned(iso, timeZone);
  if (ISO.exec(iso.trim())?.groups?.offset) return undefined;
  const named = Temporal.PlainDateTime.from(iso.trim()).toPlainTime();
  return named.equals(moment.toPlainTime()) ? undefined : named.toString();
}

export function zoned(epochMs: number, timeZone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(epochMs)).toZonedDateTimeISO(timeZone);
}

/** For the model: "2050-06-27T09:00:00+08:00 (Monday, Asia/Shanghai)". */
export function describeMoment(moment: Temporal.ZonedDateTime): string {
  const iso = moment.toString({ smallestUnit: "second", timeZoneName: "never" });
  return `${iso} (${weekdayOf(moment)}, ${moment.timeZoneId})`;
}

export function weekdayOf(moment: Temporal.ZonedDateTime): string {
  return weekdayName(moment.toPlainDate().toString());
}
