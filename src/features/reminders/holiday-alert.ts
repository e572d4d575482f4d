import { repeat } from "../../base/flow/async.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { MINUTE } from "../../base/time/clock.js";
import { CHINA_WORKDAYS } from "../../base/time/repeat/rule.js";
import { localDay } from "../../base/time/wall-clock.js";
import type { Services } from "../../conversation/bot.js";
import { Reminders } from "./table.js";
import { ZONE_AND_DATES } from "./zone-texts.js";

const CAUSE = "holidays";

/** Alerts the operators to a year without holidays, but only while some schedule depends on it. */
export function watchHolidays(services: Services, signal: AbortSignal): Promise<void> {
  const look = async (): Promise<void> =>
    reportHolidays(services, await services.store.of(Reminders).anyWithRepeat(CHINA_WORKDAYS));
  return repeat(MINUTE, signal, look, (err) => services.log.error({ err }, "could not check the holidays"));
}

export function reportHolidays(
  { holidays, activity, config, now }: Pick<Services, "holidays" | "activity" | "config" | "now">,
  areNeeded: boolean,
): void {
  const gap = areNeeded && holidays.gapNear(localDay(now(), config.TIMEZONE));
  if (!gap) activity.emit("over", CAUSE);
  else {
    activity.emit("trouble", CAUSE, {
      trouble: inEveryLocale(ZONE_AND_DATES, (texts) => texts.gapAlert(gap)),
      over: inEveryLocale(ZONE_AND_DATES, (texts) => texts.gapIsOver),
    });
  }
}
