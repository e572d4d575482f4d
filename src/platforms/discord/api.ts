import type { InternalRequest, RESTOptions } from "discord.js";
import type { Network } from "../../base/net/network.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { DiscordAPIError, REST, RequestMethod } from "./library.js";

type Route = InternalRequest["fullRoute"];
type RequestData = Pick<InternalRequest, "body" | "files" | "query" | "auth">;

export interface Credentials {
  token: string;
  apiUrl: string;
  network: Network;
}

export function restOptions({ apiUrl, network }: Credentials): Partial<RESTOptions> {
  return {
    api: apiUrl.replace(/(\/v\d+)?\/*$/, ""),
    agent: (network.dispatcher ?? null) as RESTOptions["agent"],
    // One quick retry covers a stale connection. The caller does any further retries.
    retries: 1,
    rejectOnRateLimit: (limit) => limit.retryAfter > 30 * SECOND,
    // There is a handler for each channel and interaction, kept for an hour by default.
    handlerSweepInterval: MINUTE,
  };
}

/** Discord's own error code, such as 10003 for an unknown channel. */
export function codeOf(error: unknown): number | undefined {
  return error instanceof DiscordAPIError ? Number(error.code) : undefined;
}

/** Whether Discord refused the request, so that a retry would fail too. */
export function isRefusal(error: unknown): error is DiscordAPIError {
  return error instanceof DiscordAPIError && error.status !== 401 && error.status !== 408;
}

/** Typed REST calls that can all be dropped at once. */
export class Api {
  readonly #pending = new Set<() => void>();
  #closed = false;

  constructor(
    readonly rest: REST,
    private readonly onBadToken: () => void = (): void => {},
  ) {}

  get<T>(route: Route, query: Record<string, string> = {}): Promise<T> {
    return this.#request(RequestMethod.Get, route, { query: new URLSearchParams(query) });
  }

  post<T>(route: Route, data: RequestData = {}): Promise<T> {
    return this.#request(RequestMethod.Post, route, data);
  }

  patch<T>(route: Route, data: RequestData): Promise<T> {
    return this.#request(RequestMethod.Patch, route, data);
  }

  put<T>(route: Route, data: RequestData): Promise<T> {
    return this.#request(RequestMethod.Put, route, data);
  }

  delete(route: Route, data: RequestData): Promise<void> {
    return this.#request(RequestMethod.Delete, route, data);
  }

  close(): void {
    this.#closed = true;
    for (const drop of this.#pending) drop();
  }

  #request<T>(method: RequestMethod, fullRoute: Route, data: RequestData): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      // One controller each, as discord.js never removes its listener from a signal. The signal alone
      // would not do: it does not end a wait for a rate limit.
      const controller = new AbortController();
      const drop = (): void => {
        reject(new Error("The connection to Discord is closed"));
        controller.abort();
      };
      if (this.#closed) return drop();
      this.#pending.add(drop);
      this.#inLine(data)
        .then(() => this.rest.request({ method, fullRoute, ...data, signal: controller.signal }))
        .then((result) => resolve(result as T))
        .catch((error: unknown) => {
          reject(error);
          if (error instanceof DiscordAPIError && error.status === 401 && data.auth !== false)
            this.onBadToken();
        })
        .finally(() => this.#pending.delete(drop));
    });
  }

  /**
   * discord.js holds waiting requests a little past the end of its second, as Discord's ends later. It lets
   * a new one overtake them in that gap, and the 429 that this earns costs everyone another second.
   */
  async #inLine({ auth }: RequestData): Promise<void> {
    const { globalDelay, globalReset } = this.rest;
    if (auth !== false && globalReset - Date.now() <= SECOND) await globalDelay;
  }
}

/** For requests that need no connection to the gateway. It keeps no timer running. */
export function standaloneApi(credentials: Credentials, options: Partial<RESTOptions> = {}): Api {
  const noSweeping = { hashSweepInterval: 0, handlerSweepInterval: 0 };
  const rest = new REST({ ...restOptions(credentials), ...noSweeping, ...options });
  return new Api(rest.setToken(credentials.token));
}

const CDN_ORIGINS = ["https://cdn.discordapp.com", "https://media.discordapp.net"];

export function ownUrl(link: string, apiUrl: string): URL {
  const url = new URL(link);
  if ([...CDN_ORIGINS, new URL(apiUrl).origin].includes(url.origin)) return url;
  throw new Error("The link does not lead to Discord's file store");
}
