import { MEBIBYTE } from "../../base/bytes.js";
import { withDeadline } from "../../base/flow/async.js";
import { isObject, parseJson } from "../../base/json.js";
import type { Locale } from "../../base/locale/catalogue.js";
import { inEnglish } from "../../base/locale/operator.js";
import { readAtMost } from "../../base/net/body.js";
import { networkFault } from "../../base/net/check.js";
import { clip, oneLine, printable, wellFormed } from "../../base/text/clip.js";
import { SECOND } from "../../base/time/clock.js";
import { isUnbilled } from "../../budget/unbilled.js";
import type { SearchAccess } from "../../config/web-search.js";
import { isErrorBody, readErrorBody } from "../../models/faults.js";
import { type Fault, RESULTS, type Service, serviceOf } from "./services.js";

export interface Result {
  title: string;
  url: string | undefined;
  text: string;
  date: string;
}

export interface Answer {
  results: Result[];
  /** Such as "duckduckgo: timeout". */
  failedEngines: string[];
  dollars: number;
}

/** It never holds the words of a service's error, which may quote the key or the query. */
export class SearchError extends Error {
  override readonly name = "SearchError";

  /** @param dollars what the attempt may have cost */
  constructor(
    readonly fault: Fault,
    readonly detail: string,
    readonly dollars: number,
  ) {
    super(`The search service gave no results (${fault}, ${detail}).`);
  }
}

const TIMEOUT_MS = 20 * SECOND;
const MAX_RESPONSE_BYTES = 2 * MEBIBYTE;
const LONGEST = { title: 200, url: 2000, text: 1000, date: 40, engine: 60 };
const MAX_ENGINES_NAMED = 10;

const USUAL_FAULTS: Readonly<Record<string, Fault>> = {
  400: "rejected",
  401: "bad_key",
  402: "no_credit",
  403: "bad_key",
  404: "wrong_address",
  405: "wrong_address",
  422: "rejected",
  429: "busy",
};

/** One request to a search service, with no budget and no retry. */
export class SearchClient {
  readonly service: Service;
  readonly endpoint: URL;

  constructor(
    private readonly access: SearchAccess,
    private readonly fetch: typeof globalThis.fetch,
  ) {
    this.service = serviceOf(access);
    this.endpoint = endpointOf(this.service, access.baseUrl);
  }

  /** Rejects with a SearchError, unless the signal aborts. */
  async search(query: string, locale: Locale, signal?: AbortSignal): Promise<Answer> {
    const { dollars } = this.service;
    const { status, body } = await withDeadline(TIMEOUT_MS, signal, (inTime) =>
      this.#send(query, locale, inTime),
    ).catch((error: unknown) => {
      signal?.throwIfAborted();
      const reason = inEnglish(() => networkFault(error));
      throw new SearchError("unavailable", reason, isUnbilled(undefined, reason) ? 0 : dollars);
    });
    if (status < 300 && !isErrorBody(body)) return readAnswer(this.service, body);
    const fault = faultOf(this.service, status, body);
    throw new SearchError(fault, `HTTP ${status}`, isUnbilled(status) ? 0 : dollars);
  }

  async #send(
    query: string,
    locale: Locale,
    signal: AbortSignal,
  ): Promise<{ status: number; body: unknown }> {
    const { method, keyHeader } = this.service;
    const { apiKey } = this.access;
    const parameters = this.service.parameters(query, locale);
    const url = new URL(this.endpoint);
    if (method === "GET")
      for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
    const response = await this.fetch(url, {
      method,
      headers: {
        accept: "application/json",
        ...(method === "POST" && { "content-type": "application/json" }),
        ...(apiKey && (keyHeader ? { [keyHeader]: apiKey } : { authorization: `Bearer ${apiKey}` })),
      },
      body: method === "POST" ? JSON.stringify(parameters) : undefined,
      // Following a redirect could send the key and the query to another server.
      redirect: "manual",
      signal,
    });
    const bytes = await readAtMost(response.body, MAX_RESPONSE_BYTES);
    if (!bytes) throw Object.assign(new Error("The answer is too large."), { code: "over 2 MiB" });
    return { status: response.status, body: parseJson(bytes.toString()) };
  }
}

/** The operator's address may already end in the path, or in the first part of it. */
function endpointOf({ path, rebase }: Service, baseUrl: string): URL {
  const { origin, pathname } = new URL(baseUrl);
  const given = pathname.replace(/\/+$/, "");
  const base = rebase ? given.replace(...rebase) : given;
  const starts = path.split("/").map((_, count, parts) => parts.slice(0, count + 1).join("/"));
  const shared = starts.findLast((start) => base.endsWith(start)) ?? "";
  return new URL(origin + base + path.slice(shared.length));
}

/** By codes alone: an error's words may repeat the query, which could then pass for an empty account. */
function faultOf({ faults }: Service, status: number, body: unknown): Fault {
  if (status >= 300 && status < 400) return "wrong_address";
  const known = new Map(Object.entries({ ...USUAL_FAULTS, ...faults }));
  return known.get(readErrorBody(body).code ?? "") ?? known.get(String(status)) ?? "unavailable";
}

function readAnswer(service: Service, body: unknown): Answer {
  const list = service.list.reduce((value, name) => (isObject(value) ? value[name] : undefined), body);
  if (!isObject(body) || !(Array.isArray(list) || (service.omitsEmptyList && !list)))
    throw new SearchError("wrong_address", "no list of results", service.dollars);
  const listed: unknown[] = Array.isArray(list) ? list : [];
  const all = listed.filter(isObject).map((item) => readResult(service, item));
  const linked = all.filter(({ url }) => url);
  // A text that cannot be cited is still better than "nothing found".
  const results = (linked.length > 0 ? linked : all.filter(({ text }) => text)).slice(0, RESULTS);
  const failed = service.failedEngines && body[service.failedEngines];
  const failedEngines = (Array.isArray(failed) ? failed : [])
    .slice(0, MAX_ENGINES_NAMED)
    .map((engine) => lineOf([engine].flat().join(": "), LONGEST.engine));
  // That would otherwise pass for "nothing found".
  if (results.length === 0 && failedEngines.length > 0)
    throw new SearchError("no_engines", failedEngines.join(", "), service.dollars);
  return {
    results,
    failedEngines,
    dollars: listed.length === 0 && service.isFreeIfEmpty ? 0 : service.dollars,
  };
}

function readResult({ fields }: Service, item: Record<string, unknown>): Result {
  return {
    url: addressOf(item[fields.url]),
    title: lineOf(item.title, LONGEST.title),
    text: fields.text.map((name) => lineOf(item[name], LONGEST.text)).find(Boolean) ?? "",
    date: lineOf(item[fields.date], LONGEST.date),
  };
}

function addressOf(value: unknown): string | undefined {
  if (typeof value !== "string" || !/^https?:\/\//i.test(value) || !URL.canParse(value)) return undefined;
  const { href } = new URL(value);
  return href.length <= LONGEST.url ? href : undefined;
}

/** On one line, a page's text cannot pass for a further result. */
function lineOf(value: unknown, length: number): string {
  return typeof value === "string" ? clip(oneLine(printable(wellFormed(value))), length) : "";
}
