import OpenAI from "openai";
import { Stream } from "openai/core/streaming";
import { MINUTE } from "../../base/time/clock.js";
import { brokenOff } from "../endings.js";
import { isErrorBody, reportedError } from "../faults.js";
import type { StreamListener } from "../model.js";
import { providerFetch } from "../provider-fetch.js";
import { type ModelSettings, NO_KEY } from "../settings.js";

// A local server is silent while it loads the model, and some hosted ones while the model reasons.
const STALL_MS = 3 * MINUTE;
const DONE = /\ndata: ?\[DONE\]\s*$/;

/** Every option that the SDK would otherwise read from the environment is given. */
export function createClient(settings: ModelSettings): OpenAI {
  return new OpenAI({
    apiKey: settings.apiKey || NO_KEY,
    baseURL: settings.baseUrl,
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: "off",
    maxRetries: 0,
    fetch: providerFetch(settings),
  });
}

export interface Exchange<Event> {
  path: string;
  body: object;

  /** Whether an event comes before the provider has accepted the request, and so starts no billing. */
  isPrelude?(event: Event): boolean;
  onEvent(event: Event): void;
  /** Whether to hang up after this event. */
  hasEnough?(): boolean;
}

/**
 * Posts a request and reads its stream. The SDK notices no stall, and hides keep-alive comments and
 * `[DONE]`, so the bytes are watched on their way to it.
 */
export async function exchange<Event>(
  client: OpenAI,
  { settings: { stallMs = STALL_MS }, listener }: { settings: ModelSettings; listener: StreamListener },
  { path, body, isPrelude, onEvent, hasEnough }: Exchange<Event>,
): Promise<{ saidDone: boolean }> {
  // The SDK would never take its listener off the caller's signal.
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  let hasStalled = false;
  const watchdog = setTimeout(() => {
    hasStalled = true;
    abort();
  }, stallMs);
  listener.signal.addEventListener("abort", abort);

  let tail = "";
  async function* watched(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const piece of bytes) {
      watchdog.refresh();
      tail = (tail + String.fromCharCode(...piece.subarray(-32))).slice(-32);
      yield piece;
    }
  }

  let state: "sent" | "opened" | "accepted" = "sent";
  let hadPrelude = false;
  try {
    const response = await client.post(path, { body, stream: true, signal: controller.signal }).asResponse();
    state = "opened";
    const source = { headers: response.headers, body: response.body && watched(response.body) };
    for await (const event of Stream.fromSSEResponse<Event>(
      source as unknown as Response,
      controller,
      client,
    )) {
      if (isErrorBody(event)) throw reportedError(event);
      if (isPrelude?.(event)) {
        hadPrelude = true;
        continue;
      }
      if (state === "opened") listener.onAccepted(undefined);
      state = "accepted";
      onEvent(event);
      if (hasEnough?.()) return { saidDone: false };
    }
    controller.signal.throwIfAborted();
    if (state === "opened" && hadPrelude) throw brokenOff();
    return { saidDone: DONE.test(tail) };
  } catch (error) {
    // A stream that starts with an error is free. One that goes silent may be billed for hidden reasoning.
    if (state === "opened" && !isErrorBody(error)) listener.onAccepted(undefined);
    throw hasStalled ? brokenOff("The server fell silent.") : error;
  } finally {
    clearTimeout(watchdog);
    listener.signal.removeEventListener("abort", abort);
  }
}
