import type { Locale } from "../../base/locale/catalogue.js";
import type { Place } from "../../base/place.js";
import { preview } from "../../base/text/markdown.js";
import { describeRepeat } from "../../base/time/repeat/describe.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { Platform } from "../../platforms/platform.js";
import type { Reminder } from "./reminder.js";

export type TimeFormat = Pick<Platform, "formatTime">;

/** Others read a shared channel, so there a reminder that was set elsewhere keeps its text to itself. */
export function mayShowText(reminder: Reminder, place: Place): boolean {
  return place.server === undefined || reminder.place.channel === place.channel;
}

/** When it is due, how it repeats, and its id. */
export function scheduleLine(reminder: Reminder, platform: TimeFormat, locale: Locale): string {
  const { dueAt, timeZone, repeat, id } = reminder;
  const parts = [
    platform.formatTime(dueAt, timeZone, locale),
    repeat && `🔁 ${describeRepeat(repeat, locale, reminder)}`,
    `\`${id}\``,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function lineForMembers(reminder: Reminder, platform: TimeFormat, locale: Locale): string {
  return `${preview(reminder.text, 100)} · ${scheduleLine(reminder, platform, locale)}`;
}

export function lineForModel({ id, text, dueAt, timeZone, repeat, job }: Reminder): string {
  const state = job && (job.isPaused ? "paused: the member can resume it with /reminders" : "active");
  return JSON.stringify({ id, text, due: localTime(dueAt, timeZone), timeZone, repeat, job: state });
}
