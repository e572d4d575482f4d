import { LOCALES } from "../locale/catalogue.js";
import { knownPlaces } from "./cities.js";

interface ZoneName {
  /** The name as `nameKey` leaves it. */
  key: string;
  name: string;
  zone: string;
}

/** Intl still reports these zones under their former ids. */
const RENAMED: Record<string, string> = {
  "America/Godthab": "America/Nuuk",
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Europe/Kiev": "Europe/Kyiv",
};

export function currentId(zone: string): string {
  return RENAMED[zone] ?? zone;
}

/** Drops case, accents, punctuation and endings such as "Standard Time" or "时间". */
export function nameKey(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(
      /(?<=.)(?:(?:standard|daylight)?time(?:zone)?|city|(?:标准|標準)?(?:时间|時間|时区|時區)|市)$/,
      "",
    );
}

/** Builds a table of names at its first use. */
function table(list: () => [name: string, zone: string][]): () => ZoneName[] {
  let names: ZoneName[] | undefined;
  return (): ZoneName[] => {
    names ??= list().map(([name, zone]) => ({ key: nameKey(name), name, zone: currentId(zone) }));
    return names;
  };
}

const wellKnown = table(() =>
  knownPlaces().flatMap(({ zone, names }) => names.map((name): [string, string] => [name, zone])),
);

const fromIds = table(() =>
  Intl.supportedValuesOf("timeZone").flatMap((zone): [string, string][] => [
    [cityOf(zone), zone],
    [cityOf(currentId(zone)), zone],
    [currentId(zone), zone],
  ]),
);

/** Countries that have a single zone. */
const countries = table(() => {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const languages = LOCALES.map(
    (locale) => new Intl.DisplayNames(locale, { type: "region", fallback: "none" }),
  );
  return letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((region) => languages[0]?.of(region))
    .flatMap((region) => {
      // A getter until Node 22, a method since.
      const locale: Intl.Locale & { timeZones?: string[]; getTimeZones?: () => string[] | undefined } =
        new Intl.Locale("und", { region });
      const [zone, another] = locale.getTimeZones?.() ?? locale.timeZones ?? [];
      if (!zone || another) return [];
      return languages.map((names): [string, string] => [names.of(region) ?? region, zone]);
    });
});

/** CLDR's Chinese names, such as 珀斯时间. They cost a formatter for each zone, so they come last. */
const chinese = ["zh-CN", "zh-TW"].map((locale) =>
  table(() =>
    Intl.supportedValuesOf("timeZone").map((timeZone) => {
      const parts = new Intl.DateTimeFormat(locale, {
        timeZone,
        timeZoneName: "shortGeneric",
      }).formatToParts();
      return [parts.find((part) => part.type === "timeZoneName")?.value ?? timeZone, timeZone];
    }),
  ),
);

export function cityOf(zone: string): string {
  return zone.slice(zone.lastIndexOf("/") + 1).replaceAll("_", " ");
}

/** Zones with a name that passes the test. A table is built only when it is reached. */
export function* zonesNamed(key: string, test: (candidate: string) => boolean): Generator<ZoneName> {
  let found = false;
  for (const names of [wellKnown, fromIds, countries, ...(/\p{Script=Han}/u.test(key) ? chinese : [])]) {
    if (found && chinese.includes(names)) return;
    for (const name of names()) {
      if (!test(name.key)) continue;
      found = true;
      yield name;
    }
  }
}
