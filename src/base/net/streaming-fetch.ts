import { setImmediate as nextTick } from "node:timers/promises";
import { Agent, type Dispatcher, request } from "undici";

const LARGE_BODY = 1_000_000;

/**
 * A `fetch` for the model SDKs. A stream of events comes as a Node stream, which they take as it is:
 * passing each token through web streams, and a second copy of undici, costs far more than parsing it.
 * It follows no redirect, so a key goes only to the configured server.
 */
export function streamingFetch(dispatcher: Dispatcher = new Agent()): typeof fetch {
  return async (url, init = {}) => {
    const {
      statusCode: status,
      headers,
      body,
    } = await request(String(url), {
      dispatcher,
      method: (init.method ?? "GET") as Dispatcher.HttpMethod,
      headers: Object.fromEntries(headersOf(init)),
      body: await encoded(init.body),
      signal: init.signal,
    });
    const head = {
      status,
      headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
    };
    if (status !== 200 || !String(headers["content-type"]).includes("text/event-stream")) {
      return new Response((await body.text()) || null, head);
    }
    // An abort may come before the SDK reads, and it then meets the error when it does.
    body.on("error", () => undefined);
    return Object.defineProperty(new Response(null, head), "body", { value: body });
  };
}

/** The SDKs make new headers for each request, and a copy would check every one of them again. */
export function headersOf({ headers }: RequestInit): Headers {
  return headers instanceof Headers ? headers : new Headers(headers);
}

/** Building, encoding and writing a request full of photos each take long, so other work gets in between. */
async function encoded(body: RequestInit["body"]): Promise<string | Buffer | undefined> {
  if (typeof body !== "string" || body.length < LARGE_BODY) return body as string | undefined;
  await nextTick();
  return nextTick(Buffer.from(body));
}
