import { ToolError } from "../errors.js";
import { LOCALES, type Locale } from "../locale/catalogue.js";
import { clip } from "../text/clip.js";
import { knownPlaces } from "./cities.js";
import { cityOf, currentId, nameKey, zonesNamed } from "./zone-names.js";

const MAX_NAME_LENGTH = 100;
const MAX_SUGGESTIONS = 25;
const CHINESE_HOURS = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"];

/** Etc/GMT has whole hours only. These zones keep their offset all year. */
const FRACTIONAL_OFFSETS: Record<string, string> = {
  "+3:30": "Asia/Tehran",
  "+4:30": "Asia/Kabul",
  "+5:30": "Asia/Kolkata",
  "+5:45": "Asia/Kathmandu",
  "+6:30": "Asia/Yangon",
  "+8:45": "Australia/Eucla",
  "+9:30": "Australia/Darwin",
  "-9:30": "Pacific/Marquesas",
};

/**
 * The IANA id for an id, a UTC offset, or a place's English or Chinese name.
 * What could mean several zones ("CST", "Australia") gives undefined.
 */
export function resolveTimeZone(text: string): string | undefined {
  if (text.length > MAX_NAME_LENGTH) return undefined;
  const typed = text.normalize("NFKC").trim();
  if (/^utc$/i.test(typed)) return "UTC";
  // Intl also takes abbreviations, and reads BST as Bangladesh, so only true ids go straight to it.
  if (/\/|^[a-z]{3}\d[a-z]{3}$/i.test(typed)) return fromId(typed.replaceAll(" ", "_"));
  if (/\d|^[东東西].+[区區]$/.test(typed)) return fromOffset(typed);
  const key = nameKey(typed);
  const [match] = zonesNamed(key, (candidate) => candidate === key);
  return match?.zone;
}

function fromId(timeZone: string): string | undefined {
  try {
    return currentId(new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone);
  } catch {
    return undefined;
  }
}

function fromOffset(typed: string): string | undefined {
  const offset = typed
    .replace(/\s/g, "")
    .replace("−", "-")
    .replace(/^([东東西])(.+)[区區]$/, (_all, side: string, hours: string) => {
      return `${side === "西" ? "-" : "+"}${CHINESE_HOURS.indexOf(hours) + 1 || hours}`;
    });
  const [, sign, hours, minutes = "00"] = /^(?:utc|gmt)?([+-])(\d\d?)(?::?(\d\d))?$/i.exec(offset) ?? [];
  if (!sign) return undefined;
  if (minutes !== "00") return FRACTIONAL_OFFSETS[`${sign}${Number(hours)}:${minutes}`];
  // The signs of Etc/GMT are the reverse of everyone else's.
  return Number(hours) === 0 ? "UTC" : fromId(`Etc/GMT${sign === "+" ? "-" : "+"}${Number(hours)}`);
}

/** Choices for autocomplete, best first. With nothing typed, the zones most asked for. */
export function suggestTimeZones(typed: string, locale: Locale): { label: string; value: string }[] {
  if (typed.length > MAX_NAME_LENGTH) return [];
  const labels = new Map<string, string>();
  const offer = (zone: string, name: string): void => {
    if (!labels.has(zone)) labels.set(zone, name === zone ? zone : `${name} (${zone})`);
  };
  const places = knownPlaces();
  const translate = (name: string): string =>
    places.find(({ names }) => names.includes(name))?.names[LOCALES.indexOf(locale)] ?? name;

  const key = nameKey(typed);
  if (key === "") {
    for (const { zone, names } of places) offer(zone, translate(names[0] ?? zone));
  } else {
    const matches = [...zonesNamed(key, (candidate) => candidate.includes(key))];
    const rank = (candidate: string): number => (candidate === key ? 0 : candidate.startsWith(key) ? 1 : 2);
    // An offset, or an id that is only an alias, is in no table.
    const exact = /[\d/区區]/.test(typed) ? resolveTimeZone(typed) : undefined;
    if (exact) offer(exact, typed.includes("/") ? exact : typed.trim().toUpperCase());
    for (const { zone, name } of matches.sort((a, b) => rank(a.key) - rank(b.key))) {
      offer(zone, translate(name === zone ? cityOf(zone) : name));
    }
  }
  return [...labels].slice(0, MAX_SUGGESTIONS).map(([value, label]) => ({ label, value }));
}

/** The zone that a tool call names. */
export function requireTimeZone(name: string): string {
  const zone = resolveTimeZone(name);
  if (zone) return zone;
  throw new ToolError(
    `"${clip(name, 60)}" is not one known time zone. Use an IANA id such as Asia/Shanghai.`,
  );
}
