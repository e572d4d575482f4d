import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { LOCALES, type Locale, localeFromTag } from "../base/locale/catalogue.js";
import { DAY, SECOND } from "../base/time/clock.js";
import type { Config } from "../config/schema.js";
import { type Address, readAddress } from "./address.js";
import { STATS } from "./stats-texts.js";
import { DASHBOARD } from "./texts.js";

export const THEMES = ["auto", "light", "dark"] as const;

/** What every page needs to know about its reader, and where they are. */
export interface View extends Address {
  locale: Locale;
  theme: (typeof THEMES)[number];
  texts: (typeof DASHBOARD)["en"];
  terms: (typeof STATS)["en"];
  timeZone: string;
  now: number;
}

export interface AdminEnv {
  Bindings: HttpBindings;
  Variables: { view: View };
}

export function readView(c: Context, config: Config, now: number): View {
  const usual =
    config.BOT_LANGUAGE === "auto"
      ? localeFromTag(c.req.header("accept-language") ?? "")
      : config.BOT_LANGUAGE;
  const locale = preference(c, "lang", LOCALES) ?? usual;
  const theme = preference(c, "theme", THEMES) ?? "auto";
  const words = { texts: DASHBOARD[locale], terms: STATS[locale] };
  const { pathname, search } = new URL(c.req.url);
  return {
    locale,
    theme,
    ...words,
    timeZone: config.TIMEZONE,
    now,
    ...readAddress(pathname.slice(1) + search),
  };
}

/** A choice made in the address is kept in a cookie. */
function preference<T extends string>(c: Context, name: string, choices: readonly T[]): T | undefined {
  const cookie = `liaobot_${name}`;
  const chosen = choices.find((choice) => choice === c.req.query(name));
  if (chosen)
    setCookie(c, cookie, chosen, { httpOnly: true, sameSite: "Strict", maxAge: (365 * DAY) / SECOND });
  return chosen ?? choices.find((choice) => choice === getCookie(c, cookie));
}
