import { SECOND } from "../base/time/clock.js";
import { ModelError, type ModelFault } from "./model.js";

/** What the errors of both SDKs have. One in mid-stream has no status, and a network error has nothing. */
interface ProviderError {
  status?: number;
  headers?: Headers;
  type?: unknown;
  code?: unknown;
  errorCode?: unknown;
  message?: string;
}

const STATUS_OF_TYPE = new Map<unknown, number>([
  ["invalid_request_error", 400],
  ["authentication_error", 401],
  ["billing_error", 402],
  ["permission_error", 403],
  ["not_found_error", 404],
  ["request_too_large", 413],
]);

// Providers give these faults no status of their own, so their codes and wording have to tell.
const NO_CREDIT =
  /spend.limit|usage limits?|credit balance|insufficient.(quota|balance|credits)|arrearage|billing_hard_limit/i;
const TOO_LONG =
  /(prompt|input) is too long|context.(length|window|size|limit)|range of input length|request.too.large/i;
const UNKNOWN_MODEL = /model.not.(found|exist)|not a valid model|supported (api )?model names/i;
const FILTERED = /data_?inspection_?failed|content_filter|moderation|flagged/i;

export function toModelError(cause: unknown): ModelError {
  if (cause instanceof ModelError) return cause;
  const error = (cause ?? {}) as ProviderError;
  const status = error.status ?? (typeof error.code === "number" ? error.code : undefined);
  const words = [error.type, error.code, error.errorCode, error.message].join(" ");
  const kind = classify(status ?? STATUS_OF_TYPE.get(error.type), words);
  return new ModelError(kind, { status, retryAfterMs: retryAfterMs(error.headers), cause });
}

function classify(status: number | undefined, words: string): ModelFault {
  if (status === 401) return "bad_key";
  if (status === 402 || NO_CREDIT.test(words)) return "no_credit";
  if (status === 429) return "unavailable";
  if (status === 413 || TOO_LONG.test(words)) return "too_long";
  if (status === 404 || UNKNOWN_MODEL.test(words)) return "unknown_model";
  if (FILTERED.test(words)) return "rejected";
  if (status === 403) return "bad_key";
  if (status === undefined || status === 408 || status === 409 || status >= 500) return "unavailable";
  return "rejected";
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const exact = Number(headers?.get("retry-after-ms") || Number.NaN);
  const header = headers?.get("retry-after") || "none";
  const waits = [exact, Number(header) * SECOND, Date.parse(header) - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
