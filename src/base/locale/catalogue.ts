export const LOCALES = ["en", "zh-CN", "zh-TW"] as const;
export type Locale = (typeof LOCALES)[number];

/** One value for each language. */
export type Localized<T = string> = Record<Locale, T>;

export const LANGUAGE_NAMES: Localized = { en: "English", "zh-CN": "简体中文", "zh-TW": "繁體中文" };

/** English sets the shape, so a missing or mistyped translation does not compile. */
export function catalogue<T>(texts: { en: T; "zh-CN": NoInfer<T>; "zh-TW": NoInfer<T> }): Localized<T> {
  return texts;
}

/** Picks one entry out of a catalogue, in every language. */
export function inEveryLocale<T, Entry>(
  texts: Localized<T>,
  pick: (texts: T, locale: Locale) => Entry,
): Localized<Entry> {
  const inLocale = (locale: Locale): Entry => pick(texts[locale], locale);
  return { en: inLocale("en"), "zh-CN": inLocale("zh-CN"), "zh-TW": inLocale("zh-TW") };
}

/** Maps a language tag from a client or a shell ("zh-Hant", "zh_HK.UTF-8", "fr") to one of ours. */
export function localeFromTag(tag: string): Locale {
  if (!/^zh/i.test(tag)) return "en";
  return /^zh[-_](tw|hk|mo|hant)/i.test(tag) ? "zh-TW" : "zh-CN";
}

/** The language of the operator's terminal. */
export function shellLocale({ LC_ALL, LANG }: Readonly<Record<string, string | undefined>>): Locale {
  return localeFromTag(LC_ALL ?? LANG ?? new Intl.DateTimeFormat().resolvedOptions().locale);
}
