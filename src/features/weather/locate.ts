import { ToolError } from "../../base/errors.js";
import { LOCALES, type Locale } from "../../base/locale/catalogue.js";
import { knownPlaces } from "../../base/time/cities.js";
import type { Location, OpenMeteo } from "./open-meteo.js";

const HAN = /\p{Script=Han}/u;
/** A capital, or a province's, outranks a village even when its population is not recorded. */
const LEAST_POPULATION: Record<string, number> = { PPLC: 500_000, PPLA: 100_000, PPLA2: 10_000 };

export function describeLocation({ name, admin1, country }: Location): string[] {
  return [...new Set([name, admin1, country])].filter((part) => part !== undefined);
}

/** Finds "北京", "Paris" or "Paris, Texas". Of namesakes, the largest wins. */
export async function locate(
  service: OpenMeteo,
  city: string,
  locale: Locale,
  signal: AbortSignal,
): Promise<Location> {
  const [name = "", ...regions] = city
    .normalize("NFKC")
    .split(/[,、]/)
    .map((part) => part.trim())
    .filter(Boolean);
  if (name.length < 2) throw new ToolError("Give the place's full name: at least two characters.");
  // The language of a search is also that of its results, which the regions are compared with.
  const language = HAN.test(city) || (regions.length === 0 && locale !== "en") ? "zh" : "en";
  const search = async (names: string[]): Promise<Location[]> => {
    const results = await Promise.all(
      [...new Set(names)].map((one) => service.search(one, language, signal)),
    );
    const keys = names.map(fold);
    // Longer names match by prefix: "Bath" also finds Bathinda, which is larger.
    const weight = (place: Location): number =>
      Math.max(place.population, LEAST_POPULATION[place.feature_code ?? ""] ?? 1) *
      (keys.includes(fold(place.name)) ? 10 : 1);
    return results.flat().sort((a, b) => weight(b) - weight(a));
  };

  const places = await search(await spellingsOf(name));
  const wanted = await Promise.all(regions.map(async (region) => fold(await simplified(region))));
  const [best] = places.filter((place) => wanted.every((region) => liesIn(place, region)));
  if (best) return best;
  if (places.length === 0) {
    throw new ToolError(
      `No place is named "${name}". Try the city alone, its English name, or a larger city nearby.`,
    );
  }
  const options = new Set(places.map((place) => describeLocation(place).join(", ")));
  throw new ToolError(
    `No "${name}" lies in ${regions.join(", ")}. There are: ${[...options].slice(0, 8).join("; ")}.`,
  );
}

/** The service files some cities under 北京市 and only villages under 北京, and others under English. */
async function spellingsOf(name: string): Promise<string[]> {
  if (!HAN.test(name)) return [name];
  const plain = await simplified(name);
  const bare = plain.replace(/(?<=..)[市县区]$/, "");
  const known = knownPlaces().find(({ names }) => names.includes(bare) || names.includes(name));
  return [name, bare, `${bare}市`, ...(known?.names.slice(0, 2) ?? [])];
}

let toSimplified: ((text: string) => string) | undefined;

async function simplified(text: string): Promise<string> {
  if (!HAN.test(text)) return text;
  const convert = toSimplified ?? (await import("opencc-js/t2cn")).Converter({ from: "tw", to: "cn" });
  toSimplified = convert;
  return convert(text);
}

function fold(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/(?<=..)[省市州县区]$/, "");
}

function liesIn(place: Location, region: string): boolean {
  const code = place.country_code ?? "";
  const countries = /^[A-Z]{2}$/.test(code)
    ? LOCALES.flatMap((locale) =>
        (["long", "short"] as const).map((style) =>
          new Intl.DisplayNames(locale, { type: "region", style }).of(code),
        ),
      )
    : [];
  const names = [
    place.admin1,
    place.admin2,
    place.country,
    code,
    code === "US" ? "USA" : undefined,
    ...countries,
  ];
  return names.some(
    (name) => name && (fold(name) === region || (HAN.test(region) && name.startsWith(region))),
  );
}
