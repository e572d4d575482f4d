// The web build of grammY takes the standard fetch, and so our proxy.
import { Api, HttpError, type RawApi } from "grammy/web";
import type { Network } from "../../base/net/network.js";
import { SECOND } from "../../base/time/clock.js";

export interface Credentials {
  token: string;
  apiUrl: string;
  network: Network;
}

/** Longer than a long poll. */
const TIMEOUT_SECONDS = 45;

export const NO_VALID_ANSWER = "no valid answer";

/** Replaces the errors of grammY and fetch, which may hold the URL and with it the token. */
export class TelegramError extends Error {
  override readonly name = "TelegramError";

  /** @param status absent if Telegram did not answer */
  constructor(
    description: string,
    readonly status?: number,
    readonly retryAfterMs?: number,
  ) {
    super(description);
  }
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof TelegramError ? error.status : undefined;
}

export function retryAfterOf(error: unknown): number | undefined {
  return error instanceof TelegramError ? error.retryAfterMs : undefined;
}

/** Keeps only the code of a network fault, such as ECONNREFUSED. */
export function networkError(error: unknown): TelegramError {
  const fault = error instanceof HttpError ? error.error : error;
  const code = fault instanceof Error ? (fault.cause as { code?: unknown } | undefined)?.code : undefined;
  return typeof code === "string"
    ? Object.assign(new TelegramError(code), { code })
    : new TelegramError(NO_VALID_ANSWER);
}

/** Every call ends when `signal` aborts, and rejects with nothing but a TelegramError. */
export function openApi({ token, apiUrl, network }: Credentials, signal?: AbortSignal): RawApi {
  const apiRoot = apiUrl.replace(/\/+$/, "");
  const api = new Api(token, { apiRoot, fetch: network.fetch, timeoutSeconds: TIMEOUT_SECONDS });
  api.config.use(async (call, method, payload) => {
    // grammY's types name a polyfill of AbortSignal.
    const response = await call(method, payload, signal as Parameters<typeof call>[2]).catch(
      (error: unknown) => Promise.reject(networkError(error)),
    );
    if (response.ok) return response;
    const description = String(response.description).replaceAll(token, "<token>");
    const seconds = response.parameters?.retry_after;
    throw new TelegramError(description, response.error_code, seconds && seconds * SECOND);
  });
  return api.raw;
}
