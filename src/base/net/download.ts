import { fetch, type Response } from "undici";
import { MEBIBYTE } from "../bytes.js";
import { ToolError } from "../errors.js";
import { abortable } from "../flow/async.js";
import { readAtMost } from "./body.js";
import { checkAddress } from "./guard.js";
import { pinnedAgent, type Route } from "./route.js";

export interface Download {
  /** After any redirects. */
  url: URL;
  contentType: string;
  bytes: Buffer;
}

const MAX_MEBIBYTES = 20;
export const MAX_REDIRECTS = 5;
export const REDIRECTS: readonly number[] = [301, 302, 303, 307, 308];
export const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; liaobot)",
  accept: "text/html,application/xhtml+xml,*/*;q=0.8",
};

/** Follows redirects itself, so that each passes the guard. It keeps no cookies. */
export async function download(start: URL, route: Route, signal: AbortSignal): Promise<Download> {
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const proxy = route.proxyFor(url);
    const addresses = await abortable(checkAddress(url, route, proxy !== undefined), signal);
    const dispatcher = proxy ?? pinnedAgent(addresses);
    const done = new AbortController();
    try {
      const options = { dispatcher, headers: HEADERS, signal: AbortSignal.any([signal, done.signal]) };
      const response = await fetch(url, { ...options, redirect: "manual" });
      const location = REDIRECTS.includes(response.status) && response.headers.get("location");
      if (!location)
        return {
          url,
          contentType: response.headers.get("content-type") ?? "",
          bytes: await bodyOf(response),
        };
      // Headers are read as Latin-1, but sites write UTF-8.
      url = new URL(Buffer.from(location, "latin1").toString(), url);
    } finally {
      done.abort();
      if (!proxy) await dispatcher.destroy();
    }
  }
  throw new ToolError(`Not read: the address redirects more than ${MAX_REDIRECTS} times.`);
}

/** Counted as it is unpacked, whatever size the site claims. */
async function bodyOf(response: Response): Promise<Buffer> {
  if (!response.ok) throw new ToolError(`Not read: the site answered with status ${response.status}.`);
  const bytes = await readAtMost(response.body, MAX_MEBIBYTES * MEBIBYTE);
  if (!bytes) throw new ToolError(`Not read: it is over ${MAX_MEBIBYTES} MiB.`);
  return bytes;
}
