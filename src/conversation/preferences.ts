import type { Locale } from "../base/locale/catalogue.js";
import { type Member, memberKey, type Place } from "../base/place.js";
import type { Services } from "./bot.js";

export interface Preferences {
  locale: Locale;
  timeZone: string;
}

/** The operator's defaults. `apparent` is the language of the member's message or client. */
export function defaultPreferences({ config }: Services, apparent: Locale | undefined): Preferences {
  return {
    locale: config.BOT_LANGUAGE === "auto" ? (apparent ?? "en") : config.BOT_LANGUAGE,
    timeZone: config.TIMEZONE,
  };
}

export async function preferencesOf(
  services: Services,
  place: Place,
  member: Member,
  apparent: Locale | undefined,
): Promise<Preferences> {
  const own = await services.store.members.get(memberKey(place, member));
  const defaults = defaultPreferences(services, apparent);
  return { locale: own.locale ?? defaults.locale, timeZone: own.timeZone ?? defaults.timeZone };
}
