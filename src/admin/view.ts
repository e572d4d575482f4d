import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { LOCALES, type Locale, localeFromTag } from "../base/locale/catalogue.js";
import { DAY, SECOND } from "../base/time/clock.js";
import type { Config } from "../config/schema.js";
import { STATS } from "./stats-texts.js";
import { DASHBOARD } from "./texts.js";

export const THEMES = ["auto", "light", "dark"] as const;

/** What every page needs to know about its reader. */
export interface View {
  locale: Locale;
  theme: (typeof THEMES)[number];
  texts: (typeof DASHBOARD)["en"];
  terms: (typeof STATS)["en"];
  timeZone: string;
  now: number;
  /** The page's own parameters. Any other, such as a token pasted there, is never written into a link. */
  query: Record<string, string>;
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
  return { locale, theme, ...words, timeZone: config.TIMEZONE, now, query: {} };
}

/** A choice made in the address is kept in a cookie. */
function preference<T extends string>(c: Context, name: string, choices: readonly T[]): T | undefined {
  const cookie = `liaobot_${name}`;
  const chosen = choices.find((choice) => choice === c.req.query(name));
  if (chosen)
    setCookie(c, cookie, chosen, { httpOnly: true, sameSite: "Strict", maxAge: (365 * DAY) / SECOND });
  return chosen ?? choices.find((choice) => choice === getCookie(c, cookie));
}

/** A kind that has no name here is shown as it is stored. */
export function kindName({ texts }: View, kind: string): string {
  return (texts.kinds as Record<string, string>)[kind] ?? kind;
}
