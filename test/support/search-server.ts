// Stand-ins for the five search services. Each takes only its own request, and refuses in its own way.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const SERVICES = ["searxng", "tavily", "brave", "zhipu", "deepseek"] as const;
export type ServiceName = (typeof SERVICES)[number];

export interface Page {
  title: string;
  url: string | null;
  text: string;
}

interface Reply {
  status: number;
  /** A string is sent as a web page. */
  body: unknown;
  location?: string;
}

type Fields = Record<string, unknown>;

const KEY = "search-key-0123456789";

function newState() {
  return {
    pages: [
      { title: "Oolong tea", url: "https://tea.example/oolong", text: "Brew it at 90 degrees." },
    ] as Page[],
    hasCredit: true,
    /** SearXNG's. */
    isJsonOn: true,
    isLimiterOn: false,
    failedEngines: [] as [string, string][],
    /** Sent in place of any answer. */
    reply: undefined as Reply | undefined,
    /** An answer waits for this. */
    hold: undefined as Promise<unknown> | undefined,
  };
}

interface Protocol {
  /** The path of NAME_BASE_URL. */
  base: string;
  route: string;
  queryField: string;
  answer(fields: Fields, headers: IncomingHttpHeaders, state: ReturnType<typeof newState>): Reply;
}

const ok = (body: unknown): Reply => ({ status: 200, body });
const hasKey = ({ authorization }: IncomingHttpHeaders) => authorization === `Bearer ${KEY}`;
const fits = (query: unknown, most: number) =>
  typeof query === "string" && query.trim() !== "" && [...query].length <= most;
const isCount = (count: unknown, most: number) =>
  count === undefined || (Number(count) >= 1 && Number(count) <= most);
const isOneOf = (value: unknown, ...values: unknown[]) => values.includes(value);

const PROTOCOLS: Record<ServiceName, Protocol> = {
  searxng: {
    base: "",
    route: "GET /search",
    queryField: "q",
    answer({ q, format, safesearch }, _headers, { pages, isJsonOn, isLimiterOn, failedEngines }) {
      if (format !== "json") return ok("<html>Results</html>");
      if (isLimiterOn) return { status: 429, body: "Too Many Requests" };
      if (!isJsonOn) return { status: 403, body: "<title>403 Forbidden</title>" };
      if (!q || !isOneOf(safesearch, undefined, "0", "1", "2"))
        return { status: 400, body: { error: "No query" } };
      // Python's idea of a space is wider than JavaScript's.
      const words = String(q).split(/[\s\p{Cc}]+/u);
      if (words.some((word) => word.startsWith("!!")))
        return { status: 302, body: "", location: "/elsewhere" };
      const found = words.some((word) => /^(![a-z]|:[a-z]{2}$|<\d+$)/.test(word)) ? [] : pages;
      const results = found.map(({ title, url, text }) => ({
        title,
        url,
        content: text,
        publishedDate: null,
      }));
      return ok({ query: q, results, answers: [], suggestions: [], unresponsive_engines: failedEngines });
    },
  },
  tavily: {
    base: "",
    route: "POST /search",
    queryField: "query",
    answer({ query, search_depth, max_results }, headers, { pages, hasCredit }) {
      const refuse = (status: number, error: string) => ({ status, body: { detail: { error } } });
      if (!hasKey(headers)) return refuse(401, "Unauthorized: missing or invalid API key.");
      if (!hasCredit) return refuse(432, "This request exceeds your plan's set usage limit.");
      const isDepth = isOneOf(search_depth, undefined, "basic", "advanced", "fast", "ultra-fast");
      if (!fits(query, 400) || !isDepth || !isCount(max_results, 20)) return refuse(400, "Invalid request.");
      return ok({
        query,
        results: pages.map(({ title, url, text }) => ({ title, url, content: text, score: 1 })),
      });
    },
  },
  brave: {
    base: "",
    route: "GET /res/v1/web/search",
    queryField: "q",
    answer({ q, count, search_lang, country, text_decorations }, headers, { pages, hasCredit }) {
      const refuse = (status: number, code: string) => ({
        status,
        body: { type: "ErrorResponse", error: { status, code, detail: "Refused." } },
      });
      if (headers["x-subscription-token"] !== KEY) return refuse(422, "SUBSCRIPTION_TOKEN_INVALID");
      if (!hasCredit) return refuse(429, "QUOTA_LIMITED");
      const isValid =
        headers.accept === "application/json" &&
        fits(q, 400) &&
        String(q).split(/\s+/).length <= 50 &&
        isCount(count, 20) &&
        isOneOf(search_lang, undefined, "en", "zh-hans", "zh-hant") &&
        isOneOf(country, undefined, "US", "CN", "HK", "TW", "ALL");
      if (!isValid) return refuse(422, "VALIDATION");
      const marked = (text: string) => (text_decorations === "false" ? text : `<strong>${text}</strong>`);
      const results = pages.map(({ title, url, text }) => ({ title, url, description: marked(text) }));
      return ok({
        type: "search",
        query: { original: q },
        web: results.length > 0 ? { results } : undefined,
      });
    },
  },
  zhipu: {
    base: "/api/paas/v4",
    route: "POST /api/paas/v4/web_search",
    queryField: "search_query",
    answer({ search_query, search_engine, search_intent, count }, headers, { pages, hasCredit }) {
      const refuse = (status: number, code: string, message: string) => ({
        status,
        body: { error: { code, message } },
      });
      if (!hasKey(headers)) return refuse(401, "1000", "身份验证失败。");
      if (!hasCredit) return refuse(429, "1113", "余额不足，请充值。");
      const isEngine = isOneOf(
        search_engine,
        "search_std",
        "search_pro",
        "search_pro_sogou",
        "search_pro_quark",
      );
      if (!fits(search_query, 70) || !isEngine || typeof search_intent !== "boolean" || !isCount(count, 50))
        return refuse(400, "1214", "参数非法。");
      const found = search_intent ? [] : pages;
      const search_result = found.map(({ title, url, text }) => ({ title, link: url ?? "", content: text }));
      return ok({ id: "1", created: 1, search_intent: [], search_result });
    },
  },
  deepseek: {
    base: "",
    route: "POST /v1/tools/search",
    queryField: "query",
    answer({ query, count }, headers, { pages, hasCredit }) {
      const refuse = (status: number, message: string) => ({ status, body: { error: { message } } });
      if (!hasKey(headers)) return refuse(401, `Your api key: ${headers.authorization} is invalid`);
      if (!hasCredit) return refuse(402, "Insufficient Balance");
      if (!fits(query, 128) || !isCount(count, 50)) return refuse(400, `Invalid query: ${query}`);
      return ok({
        results: pages.map(({ title, url, text }) => ({ title, url, summary: "", snippet: text, date: "" })),
      });
    },
  },
};

/** Closed when the test ends. */
export async function startSearchServer(service: ServiceName) {
  const { base, route, queryField, answer } = PROTOCOLS[service];
  const state = newState();
  const requests: { query: unknown; fields: Fields; status: number }[] = [];
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
    const body = await text(request);
    const fields: Fields =
      headers["content-type"] === "application/json" ? JSON.parse(body) : Object.fromEntries(searchParams);
    const reply =
      state.reply ??
      (`${method} ${pathname}` === route
        ? answer(fields, headers, state)
        : { status: 404, body: "Not Found" });
    requests.push({ query: fields[queryField], fields, status: reply.status });
    await state.hold;
    const isPage = typeof reply.body === "string";
    response.setHeader("content-type", isPage ? "text/html" : "application/json");
    if (reply.location) response.setHeader("location", reply.location);
    response.writeHead(reply.status).end(isPage ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const name = service.toUpperCase();
  const env: Record<string, string> = { WEB_SEARCH: service, [`${name}_BASE_URL`]: url + base };
  if (service !== "searxng") env[`${name}_API_KEY`] = KEY;
  return Object.assign(state, { url, key: KEY, env, requests, close });
}
