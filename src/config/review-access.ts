// Access lists that can be read, but cannot be what the operator meant.
import { EVERY_ID, idsOn, platformOf } from "../base/id-list.js";
import { CREDENTIALS, type Settings } from "./schema.js";
import { configTexts } from "./texts.js";

type PlatformName = keyof typeof CREDENTIALS;

const LISTS = [
  "OPERATOR_IDS",
  "ALLOWED_GUILDS",
  "BLOCKED_GUILDS",
  "ALLOWED_CHANNELS",
  "BLOCKED_CHANNELS",
  "ALLOWED_ROLES",
  "BLOCKED_ROLES",
  "ALLOWED_USERS",
  "BLOCKED_USERS",
] as const;

const SNOWFLAKE = /^\d{17,}$/;

/** What a platform calls its servers, and which bare numbers can be its ids. Other platforms have none. */
const SHAPES: Partial<Record<PlatformName, { servers: "server" | "group"; place: RegExp; person: RegExp }>> =
  {
    Discord: { servers: "server", place: SNOWFLAKE, person: SNOWFLAKE },
    Telegram: { servers: "group", place: /^-/, person: /^-?\d{1,16}$/ },
  };

export function accessWarnings(settings: Settings): string[] {
  const names = Object.keys(CREDENTIALS) as PlatformName[];
  const inUse = names.filter((name) => CREDENTIALS[name].some((setting) => settings[setting]));
  return [...unknownPlatforms(settings, names), ...inUse.flatMap((name) => shutOut(settings, name))];
}

function unknownPlatforms(settings: Settings, names: readonly PlatformName[]): string[] {
  const known = names.map((name) => name.toLowerCase());
  const lists = [
    ...LISTS.map((name) => [name, settings[name]] as const),
    ["ROLE_DAILY_USD", settings.ROLE_DAILY_USD.map(({ id }) => id)] as const,
  ];
  return lists.flatMap(([name, list]) => {
    const unknown = list.map(platformOf).find((platform) => platform && !known.includes(platform));
    return unknown ? [configTexts().unknownPlatform(name, unknown, known.join(", "))] : [];
  });
}

function shutOut(settings: Settings, name: PlatformName): string[] {
  const platform = name.toLowerCase();
  const shape = SHAPES[name];
  const lacks = (list: readonly string[], bare: RegExp | undefined): boolean =>
    list.length > 0 &&
    idsOn(
      list.filter((entry) => platformOf(entry) ?? bare?.test(entry)),
      platform,
    ).length === 0;
  const fix = (list: string): string => configTexts().letThemIn(list, platform, EVERY_ID);
  const servers = configTexts()[shape?.servers ?? "group"];
  const warnings = (["ALLOWED_GUILDS", "ALLOWED_CHANNELS"] as const)
    .filter((list) => lacks(settings[list], shape?.place))
    .map((list) => configTexts().placesShutOut(list, name, servers, fix(list)));
  if (lacks([...settings.ALLOWED_USERS, ...settings.ALLOWED_ROLES], shape?.person)) {
    warnings.push(configTexts().membersShutOut(name, fix("ALLOWED_USERS")));
  }
  return warnings;
}
