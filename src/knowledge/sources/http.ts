// Every request of a sync goes through here: the guard, the proxy, the login and the limit on downloads.
import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { type Dispatcher, request } from "undici";
import { MEBIBYTE } from "../../base/bytes.js";
import { isTimeout, withDeadline } from "../../base/flow/async.js";
import { readAtMost } from "../../base/net/body.js";
import { HEADERS, REDIRECTS } from "../../base/net/download.js";
import { checkAddress, RefusedAddress } from "../../base/net/guard.js";
import { pinnedAgent, type Route, routeOf } from "../../base/net/route.js";
import { clip } from "../../base/text/clip.js";
import { type FetchJob, SourceError } from "./fetching.js";

/** An unwanted body up to this size is read all the same, since dropping it would close the connection. */
const DRAINED_BYTES = 256 * 1024;

export interface Request {
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: Buffer;
  maxBytes: number;
  /** How long the server may be silent, and how long all of it may take. */
  silenceMs: number;
  ms: number;
  /** Whether a body of this content type is worth downloading. */
  wants?(type: string): boolean;
}

export interface Reply {
  url: URL;
  status: number;
  headers: Record<string, string | undefined>;
  /** Where it redirects to. */
  location?: URL | undefined;
  /** Unpacked. Absent if the status is not 200, or the body is unwanted or too large. */
  bytes?: Buffer | undefined;
}

export class Http {
  readonly #home: URL;
  readonly #route: Route;
  /** An origin passes the guard once, and keeps its addresses and connections for the rest of the sync. */
  readonly #dispatchers = new Map<string, Promise<Dispatcher>>();
  readonly #agents: Dispatcher[] = [];
  #downloaded = 0;

  constructor(private readonly job: FetchJob) {
    if (!URL.canParse(job.address)) throw new SourceError("bad_address");
    this.#home = new URL(job.address);
    const { hostname, port } = this.#home;
    const own = (port ? [port] : ["80", "443"]).map((one) => `${hostname.replace(/\.+$/, "")}:${one}`);
    const allowed = [...job.network.LINK_ALLOWED_HOSTS, ...(job.isOperators ? own : [])];
    this.#route = routeOf({ ...job.network, LINK_ALLOWED_HOSTS: allowed });
  }

  /** Follows no redirect. Rejects only with a SourceError. */
  async send(url: URL, options: Request): Promise<Reply> {
    try {
      const dispatcher = await this.#dispatcherFor(url);
      return await withDeadline(options.ms, undefined, (signal) =>
        this.#exchange(url, options, dispatcher, signal),
      );
    } catch (error) {
      throw error instanceof SourceError ? error : explain(error);
    }
  }

  /** What an unwanted status means for the source as a whole. */
  problemOf({ url, status }: Reply): SourceError {
    if (status !== 401 && !(status === 403 && this.job.login))
      return new SourceError("status", String(status));
    if (!this.job.login) return new SourceError("needs_login");
    return url.origin === this.#home.origin ? new SourceError("login_refused") : redirectedTo(url);
  }

  async close(): Promise<void> {
    await Promise.all(this.#agents.map((agent) => agent.destroy()));
  }

  #dispatcherFor(url: URL): Promise<Dispatcher> {
    const key = `${url.protocol}//${url.username}:${url.password}@${url.host}`;
    const dispatcher = this.#dispatchers.get(key) ?? this.#connect(url);
    this.#dispatchers.set(key, dispatcher);
    return dispatcher;
  }

  async #connect(url: URL): Promise<Dispatcher> {
    const proxy = this.#route.proxyFor(url);
    const addresses = await checkAddress(url, this.#route, proxy !== undefined);
    if (proxy) return proxy;
    const agent = pinnedAgent(addresses);
    this.#agents.push(agent);
    return agent;
  }

  async #exchange(url: URL, options: Request, dispatcher: Dispatcher, signal: AbortSignal): Promise<Reply> {
    const { body, maxBytes, silenceMs, wants } = options;
    const response = await request(url, {
      method: body ? "POST" : "GET",
      headers: { ...HEADERS, "accept-encoding": "gzip", ...options.headers, ...this.#loginFor(url) },
      body,
      dispatcher,
      signal,
      headersTimeout: silenceMs,
      bodyTimeout: silenceMs,
    });
    const status = response.statusCode;
    const headers = Object.fromEntries(
      Object.entries(response.headers).map(([name, value]) => [name, [value].flat()[0]]),
    );
    const isWanted = status === 200 && (wants?.(headers["content-type"] ?? "") ?? true);
    const packed = await readAtMost(this.#counted(response.body), isWanted ? maxBytes : DRAINED_BYTES);
    const to = REDIRECTS.includes(status) ? headers.location : undefined;
    return {
      url,
      status,
      headers,
      location: (to && URL.parse(to, url.href)) || undefined,
      bytes: isWanted && packed ? await unpack(packed, headers["content-encoding"], maxBytes) : undefined,
    };
  }

  #loginFor(url: URL): Record<string, string> {
    const { login } = this.job;
    if (!login || url.origin !== this.#home.origin) return {};
    return {
      authorization: `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`,
    };
  }

  async *#counted(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const { downloadBytes } = this.job.limits;
    for await (const chunk of body) {
      this.#downloaded += chunk.length;
      if (this.#downloaded > downloadBytes) throw new SourceError("too_large", inMebibytes(downloadBytes));
      yield chunk;
    }
  }
}

/** With the code alone, since a message could name the proxy. */
function explain(error: unknown): SourceError {
  if (error instanceof RefusedAddress) {
    if (error.why === "not_found") return new SourceError("unreachable", "ENOTFOUND");
    if (error.why === "not_http" || error.why === "holds_login") return new SourceError("bad_address");
    return new SourceError(error.why);
  }
  const code = String((error as { code?: unknown }).code ?? "");
  return new SourceError("unreachable", isTimeout(error) || code.endsWith("TIMEOUT") ? "ETIMEDOUT" : code);
}

/** Undefined if it unpacks to more than `maxBytes`. */
export async function unpack(
  bytes: Buffer,
  encoding: string | undefined,
  maxBytes: number,
): Promise<Buffer | undefined> {
  if (bytes.length === 0 || !/gzip|deflate|br/i.test(encoding ?? "")) return bytes;
  try {
    const decompress = encoding === "br" ? promisify(brotliDecompress) : promisify(unzip);
    return await decompress(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Without the query, where a login page keeps its secrets. */
export function redirectedTo({ origin, pathname }: URL): SourceError {
  return new SourceError("redirected", clip(origin + pathname, 200));
}

export function inMebibytes(bytes: number): string {
  return String(Math.ceil(bytes / MEBIBYTE));
}
