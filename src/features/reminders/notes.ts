import type { ToolOutput } from "../../agent/tool.js";
import { memberKey } from "../../base/place.js";
import { code } from "../../base/text/markdown.js";
import { HOUR } from "../../base/time/clock.js";
import { describeRepeat } from "../../base/time/repeat/describe.js";
import { nextOccurrence } from "../../base/time/repeat/occurrences.js";
import { CHINA_WORKDAYS, followsWallClock } from "../../base/time/repeat/rule.js";
import { localDay, localTime } from "../../base/time/wall-clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Reminder } from "./reminder.js";
import { zoneNamedBy } from "./schedule.js";
import { REMINDERS } from "./texts.js";
import { ZONE_AND_DATES } from "./zone-texts.js";

const DATES_SHOWN = 3;

/** Adds what shows at once that a new schedule was misread: its next dates, and whatever had to be assumed. */
export async function withNotes(
  receipt: ToolOutput,
  reminder: Reminder,
  iso: string,
  bot: Bot,
): Promise<ToolOutput> {
  const { store, config, platform, holidays, now } = bot;
  const { repeat, timeZone, dueAt, place, member, locale } = reminder;
  const texts = ZONE_AND_DATES[locale];
  let { content, display = "" } = receipt;
  const note = (forModel: string, forMembers: string): void => {
    content += `\n${forModel}`;
    display += `\n${forMembers}`;
  };

  const dates: number[] = [];
  for (let at: number | undefined = dueAt; at !== undefined && dates.length < DATES_SHOWN; ) {
    dates.push(at);
    at = nextOccurrence(reminder, at, holidays);
  }
  if (repeat) {
    const local = dates.map((at) => localTime(at, timeZone)).join(", ");
    note(
      `It repeats ${describeRepeat(repeat, "en", reminder)}. Check that the next dates are what was meant: ${local}.`,
      [texts.next, ...dates.map((at) => `- ${platform.formatTime(at, timeZone, locale)}`), ""].join("\n"),
    );
  }

  const gap = repeat === CHINA_WORKDAYS && holidays.gapNear(localDay(dueAt, timeZone));
  if (gap) {
    note(
      `There is no official holiday data for ${gap}, so until the operator adds it, that year is Monday to Friday without the days that the law gives off. Its longer breaks and 调休 are not known.`,
      texts.noHolidays(gap),
    );
  }

  const own = (await store.members.get(memberKey(place, member))).timeZone;
  const usual = own ?? config.TIMEZONE;
  // "In ten minutes" is the same in every zone.
  const dependsOnZone = repeat ? followsWallClock(repeat) : dueAt - now() > HOUR;
  if (timeZone !== usual) {
    const fixed = /^(Etc\/|UTC)/.test(timeZone) ? " That is a fixed offset, with no daylight saving." : "";
    note(`It runs in ${timeZone}, as its time said.${fixed}`, texts.runsIn(code(timeZone, 64)));
  } else if (!own && dependsOnZone && !zoneNamedBy(iso, usual)) {
    note(
      `The member has set no time zone, so ${usual} is assumed. If they are elsewhere, call set_timezone.`,
      texts.assumed(code(usual, 64)),
    );
  }

  const limit = platform.limits.replies?.(place);
  if (limit) {
    note(
      "This platform may refuse a message that nobody prompted. It then comes after the next message to you in this chat.",
      [REMINDERS[locale].mayBeHeld, limit.remedy?.[locale]].filter(Boolean).join(locale === "en" ? " " : ""),
    );
  }
  return { content, display: display.trim() };
}
