import type { Locale } from "../base/locale/catalogue.js";
import { type Language, localeFor } from "../base/locale/detect.js";
import { type Member, memberKey, type Place } from "../base/place.js";
import type { MemberSettings } from "../store/tables/records.js";
import type { Services } from "./bot.js";

export interface Preferences {
  locale: Locale;
  timeZone: string;
}

/** `locale` is that of the member's client or server, if it is known. */
interface Speaker {
  place: Place;
  member: Member;
  locale?: Locale | undefined;
}

/** The operator's defaults. `apparent` is the language of the member's message or client. */
export function defaultPreferences({ config }: Services, apparent: Locale | undefined): Preferences {
  return {
    locale: config.BOT_LANGUAGE === "auto" ? (apparent ?? "en") : config.BOT_LANGUAGE,
    timeZone: config.TIMEZONE,
  };
}

/** Where the member has written nothing, as with a command: their client's language, or else their last. */
export async function preferencesOf(
  services: Services,
  place: Place,
  member: Member,
  client: Locale | undefined,
): Promise<Preferences> {
  const own = await services.store.members.get(memberKey(place, member));
  return settle(services, own, client ?? writtenLocale(own, undefined));
}

/**
 * For a message: its language, or else the member's last, or else their client's. `remember` makes its
 * language their last. It writes only if that is news, and never rejects.
 */
export async function preferencesFor(
  services: Services,
  { place, member, locale: client }: Speaker,
  language: Language | undefined,
): Promise<{ preferences: Preferences; remember(): Promise<void> }> {
  const { store, config, log } = services;
  const key = memberKey(place, member);
  const own = await store.members.get(key);
  const shown = habitsShownBy(language);
  const now = { ...own, ...shown };
  const isNews = now.lastLanguage !== own.lastLanguage || now.lastScript !== own.lastScript;
  const isOfUse = own.locale === undefined && config.BOT_LANGUAGE === "auto";
  return {
    preferences: settle(services, own, writtenLocale(now, client) ?? client),
    async remember(): Promise<void> {
      if (!isNews || !isOfUse) return;
      await store
        .transaction(({ members }) => members.update(key, shown), { member: key })
        .catch((err: unknown) => log.warn({ err }, "a member's language was not stored"));
    },
  };
}

function habitsShownBy(language: Language | undefined): MemberSettings {
  if (language === undefined) return {};
  if (language === "en" || language === "other") return { lastLanguage: "en" };
  return language === "zh" ? { lastLanguage: "zh" } : { lastLanguage: "zh", lastScript: language };
}

/** The language that the member last wrote in, if any. `client` settles the script where they have shown none. */
export function writtenLocale(own: MemberSettings, client: Locale | undefined): Locale | undefined {
  return own.lastLanguage && localeFor(own.lastLanguage, own.lastScript ?? client);
}

function settle(services: Services, own: MemberSettings, apparent: Locale | undefined): Preferences {
  const defaults = defaultPreferences(services, apparent);
  return { locale: own.locale ?? defaults.locale, timeZone: own.timeZone ?? defaults.timeZone };
}
