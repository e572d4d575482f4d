// QQ's REST interface, and the token that it and the socket take.

import { z } from "zod";
import { withDeadline } from "../../base/flow/async.js";
import { parseJson } from "../../base/json.js";
import type { Network } from "../../base/net/network.js";
import { SECOND } from "../../base/time/clock.js";

export interface Credentials {
  appId: string;
  appSecret: string;
  apiUrl: string;
  tokenUrl: string;
  network: Network;
}

const TIMEOUT_MS = 20 * SECOND;
/** QQ hands out the same token until its last minute. */
const RENEW_BEFORE_MS = 50 * SECOND;

/** QQ's error codes, grouped by how they are handled. */

const CODES = {
  badCredentials: [100007, 100016, 10004],
  badToken: [11241, 11242, 11243, 11244],
  addressNotListed: [11298],
  banned: [11265],

  repeated: [40054005],
  /** The message is accepted, and appears after manual review. */
  underReview: [304023, 304024],
  replySpent: [40034005, 40034128, 40034024, 304103, 304026, 304027],
  unpromptedRefused: [40034105, 40034102],
  userRefuses: [40054013],
  muted: [40054002],
  overQuota: [40034100, 22009],
  /** The bot is not in the group, is not the user's friend, or the id names nobody. */
  noSuchChat: [40054003, 40034101, 40054004, 11255],

  markdownRefused: [40034011, 40034012, 40034124, 40034127, 304036, 50055, 50056],
  linksRefused: [40054010, 40034028, 304003],
  tooLong: [40054007, 40054018],
  filtered: [40034006],

  tooManyTokenRequests: [100001],
  /** One route has been called too often in this minute. */
  tooManyCalls: [100017, 40023001, 1100100],
  offline: [40054016, 304018],
  transient: [
    50055001, 50055002, 50055006, 40054006, 40034004, 40093001, 850027, 50065001, 11252, 11263, 11281,
  ],
} as const;

/** Holds numbers only: QQ's own words may quote what was sent. */
export class QqError extends Error {
  override readonly name = "QqError";
  /** For the log. */
  readonly code: number | undefined;

  /** @param codes QQ gives up to two, an old one and a new one */
  constructor(
    readonly status: number,
    readonly codes: readonly number[] = [],
  ) {
    super([`HTTP ${status}`, ...codes].join(", "));
    this.code = codes[0];
  }
}

/** The request for a token failed, so the one that needed it was never made. */
class TokenError extends QqError {}

export function hasCode(error: unknown, ...kinds: (keyof typeof CODES)[]): boolean {
  const wanted: number[] = kinds.flatMap((kind) => CODES[kind]);
  return error instanceof QqError && error.codes.some((code) => wanted.includes(code));
}

export function isRateLimit(error: unknown): boolean {
  return hasCode(error, "tooManyCalls", "tooManyTokenRequests");
}

/** Whether QQ has read the request and will refuse it again. */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof QqError) || error instanceof TokenError || isRateLimit(error)) return false;
  if (hasCode(error, "transient", "offline", "overQuota", "badCredentials", "badToken", "addressNotListed"))
    return false;
  const { status, codes } = error;
  return status < 300 ? codes.length > 0 : status >= 400 && status < 500 && ![401, 408, 429].includes(status);
}

const optionalCode = z.coerce.number().catch(0);
const faultSchema = z.object({ err_code: optionalCode, code: optionalCode }).catch({ err_code: 0, code: 0 });
const tokenSchema = z.object({ access_token: z.string().regex(/^[!-~]+$/), expires_in: z.coerce.number() });

/** Every request ends when `stopped` aborts. */
export class Api {
  #token: { value: string; expiresAt: number } | undefined;
  #renewal: Promise<string> | undefined;

  constructor(
    readonly credentials: Credentials,
    readonly stopped: AbortSignal,
  ) {}

  /** The value of the Authorization header. */
  async authorization(): Promise<string> {
    const token = this.#token;
    if (token && Date.now() < token.expiresAt - RENEW_BEFORE_MS) return token.value;
    this.#renewal ??= this.#renew().finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal.catch((error: unknown) =>
      token && Date.now() < token.expiresAt ? token.value : Promise.reject(error),
    );
  }

  forgetToken(): void {
    this.#token = undefined;
  }

  async call<T>(method: string, path: string, schema: z.ZodType<T>, body?: object): Promise<T> {
    const attempt = async (): Promise<T> => {
      const headers = { authorization: await this.authorization() };
      return this.#request(this.credentials.apiUrl, path, schema, { method, headers, body });
    };
    return attempt().catch((error: unknown) => {
      const isStale = hasCode(error, "badToken") || (error instanceof QqError && error.status === 401);
      if (!isStale || hasCode(error, "addressNotListed")) throw error;
      this.forgetToken();
      return attempt();
    });
  }

  async #renew(): Promise<string> {
    const { appId, appSecret: clientSecret, tokenUrl } = this.credentials;
    const askedAt = Date.now();
    const request = { method: "POST", body: { appId, clientSecret } };
    const granted = await this.#request(tokenUrl, "/app/getAppAccessToken", tokenSchema, request).catch(
      (error: unknown) => {
        throw error instanceof QqError ? new TokenError(error.status, error.codes) : error;
      },
    );
    const value = `QQBot ${granted.access_token}`;
    this.#token = { value, expiresAt: askedAt + granted.expires_in * SECOND };
    return value;
  }

  #request<T>(
    origin: string,
    path: string,
    schema: z.ZodType<T>,
    { method, headers, body }: { method: string; headers?: object; body?: object | undefined },
  ): Promise<T> {
    return withDeadline(TIMEOUT_MS, this.stopped, async (signal) => {
      const response = await this.credentials.network.fetch(origin.replace(/\/+$/, "") + path, {
        method,
        headers: { ...headers, "content-type": "application/json" },
        body: body && JSON.stringify(body),
        // A redirect would take the secret elsewhere.
        redirect: "manual",
        signal,
      });
      const json = parseJson((await response.text()) || "{}");
      // A refusal may come as HTTP 200.
      const codes = [...new Set(Object.values(faultSchema.parse(json)))].filter(Boolean);
      const result = schema.safeParse(json);
      if (!response.ok || codes.length > 0 || !result.success) throw new QqError(response.status, codes);
      return result.data;
    });
  }
}

export async function gatewayUrl(api: Api): Promise<string> {
  return (await api.call("GET", "/gateway", z.object({ url: z.url({ protocol: /^wss?$/ }) }))).url;
}
