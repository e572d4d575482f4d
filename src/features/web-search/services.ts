// What differs between the search services.
import type { Locale } from "../../base/locale/catalogue.js";
import { type SearchAccess, type SearchService, searchSettings } from "../../config/web-search.js";
import { settingName } from "../../models/settings.js";

export const RESULTS = 5;

/** "rejected" is about one query. The others are about the service, or the operator's account there. */
export type Fault =
  | "bad_key"
  | "no_credit"
  | "wrong_address"
  | "json_off"
  | "limiter_on"
  | "no_engines"
  | "unavailable"
  | "busy"
  | "rejected";

export interface Service {
  title: string;
  /** A GET has its parameters in the address, and a POST as JSON. */
  method: "GET" | "POST";
  path: string;
  /** Turns the address that chat uses into the one that `path` follows. */
  rebase?: [RegExp, string];
  /** Where the key goes, if it is no bearer token. */
  keyHeader?: string;
  parameters(query: string, locale: Locale): Record<string, string | number | boolean>;
  longestQuery: { characters: number; words?: number };
  /** The way to the list of results. */
  list: readonly string[];
  /** An answer without results has no list. */
  omitsEmptyList?: true;
  /** A result's fields beside `title`. Of the texts, the first that is not empty counts. */
  fields: { url: string; text: readonly string[]; date: string };
  /** The answer's list of engines that failed, each a name and a reason. */
  failedEngines?: string;
  /** For one search. */
  dollars: number;
  isFreeIfEmpty?: true;
  /** By the service's own error code or by HTTP status, where that does not mean the usual. */
  faults?: Readonly<Record<string, Fault>>;
}

/** In SearXNG, such a word would choose engines, a language or a timeout, or ask for a redirect. */
const SEARXNG_SYNTAX = /(?<!\S)[!:<]\S*/g;

/** Brave looks for English pages unless it is told otherwise. Kana mark a query as Japanese. */
function braveLanguage(query: string, locale: Locale): Record<string, string> {
  if (!/\p{sc=Han}/u.test(query) || /[\p{sc=Hira}\p{sc=Kana}]/u.test(query)) return {};
  return { search_lang: locale === "zh-TW" ? "zh-hant" : "zh-hans", country: "ALL" };
}

function zhipuParameters(engine: string): Service["parameters"] {
  // With `search_intent`, it may decide not to search.
  return (query) => ({ search_query: query, search_engine: engine, search_intent: false, count: RESULTS });
}

const SERVICES: Record<SearchService, Service> = {
  searxng: {
    title: "SearXNG",
    method: "GET",
    path: "/search",
    parameters: (query) => ({ q: query.replace(SEARXNG_SYNTAX, '"$&"'), format: "json", safesearch: 1 }),
    longestQuery: { characters: 400 },
    list: ["results"],
    fields: { url: "url", text: ["content"], date: "publishedDate" },
    failedEngines: "unresponsive_engines",
    dollars: 0,
    faults: { 403: "json_off", 429: "limiter_on" },
  },
  tavily: {
    title: "Tavily",
    method: "POST",
    path: "/search",
    // The depth decides the price.
    parameters: (query) => ({ query, search_depth: "basic", max_results: RESULTS }),
    longestQuery: { characters: 400 },
    list: ["results"],
    fields: { url: "url", text: ["content"], date: "published_date" },
    dollars: 0.008,
    faults: { 432: "no_credit", 433: "no_credit" },
  },
  brave: {
    title: "Brave Search",
    method: "GET",
    path: "/res/v1/web/search",
    keyHeader: "x-subscription-token",
    parameters: (q, locale) => ({ q, count: RESULTS, text_decorations: false, ...braveLanguage(q, locale) }),
    longestQuery: { characters: 400, words: 50 },
    list: ["web", "results"],
    omitsEmptyList: true,
    fields: { url: "url", text: ["description"], date: "age" },
    dollars: 0.005,
    faults: {
      SUBSCRIPTION_TOKEN_INVALID: "bad_key",
      OPTION_NOT_IN_PLAN: "bad_key",
      QUOTA_LIMITED: "no_credit",
    },
  },
  zhipu: {
    title: "Zhipu",
    method: "POST",
    path: "/web_search",
    rebase: [/\/api\/anthropic(\/v1(\/messages)?)?$/, "/api/paas/v4"],
    parameters: zhipuParameters("search_std"),
    longestQuery: { characters: 70 },
    list: ["search_result"],
    omitsEmptyList: true,
    fields: { url: "link", text: ["content"], date: "publish_date" },
    dollars: 0.0015,
    faults: { 1113: "no_credit", 1301: "rejected" },
  },
  deepseek: {
    title: "DeepSeek",
    method: "POST",
    path: "/v1/tools/search",
    rebase: [/\/(beta|anthropic(\/v1(\/messages)?)?)$/, ""],
    parameters: (query) => ({ query, count: RESULTS }),
    longestQuery: { characters: 128 },
    list: ["results"],
    fields: { url: "url", text: ["summary", "snippet"], date: "date" },
    dollars: 0.00075,
    isFreeIfEmpty: true,
  },
};

/** Zhipu outside China has an engine and a price of its own. */
const ZAI: Service = {
  ...SERVICES.zhipu,
  title: "Z.ai",
  parameters: zhipuParameters("search-prime"),
  dollars: 0.01,
};

export function serviceOf({ service, baseUrl }: SearchAccess): Service {
  return service === "zhipu" && new URL(baseUrl).hostname === "api.z.ai" ? ZAI : SERVICES[service];
}

/** The service, and its two settings. */
export interface Names {
  title: string;
  key: string;
  address: string;
}

export function namesOf({ service: provider }: SearchAccess, { title }: Service): Names {
  return {
    title,
    key: searchSettings(provider)
      .filter((name) => name.endsWith("_KEY"))
      .join(" / "),
    address: settingName({ provider }, "BASE_URL"),
  };
}
