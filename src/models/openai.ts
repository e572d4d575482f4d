import OpenAI from "openai";
import { streamingFetch } from "../base/net/streaming-fetch.js";
import { MINUTE } from "../base/time/clock.js";
import { toModelError } from "./faults.js";
import { seesImagesByName } from "./images.js";
import type { Model, ModelRequest, ModelResponse, StreamListener } from "./model.js";
import { baseUrlOf, dialectOf } from "./openai-dialect.js";
import { encodeRequest } from "./openai-request.js";
import { Completion } from "./openai-stream.js";
import { idOf, type ModelSettings, NO_KEY } from "./settings.js";

// A local server is silent while it loads the model, and some hosted ones while the model reasons.
const STALL_MS = 3 * MINUTE;

export function connect(settings: ModelSettings): Model {
  const client = createClient(settings);
  const id = idOf(settings);
  const can = { seeImages: settings.seesImages ?? seesImagesByName(settings.name), searchWeb: false };

  async function generate(request: ModelRequest, listener: StreamListener): Promise<ModelResponse> {
    listener.signal.throwIfAborted();
    const body = encodeRequest(request, settings, { id, can });
    // The SDK neither notices a stalled stream nor takes its listener off the signal that it is given.
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const watchdog = setTimeout(abort, settings.stallMs ?? STALL_MS);
    listener.signal.addEventListener("abort", abort);
    try {
      const chunks = await client.chat.completions.create(body, { signal: attempt.signal });
      listener.onAccepted(undefined);
      const completion = new Completion((delta) => listener.onText(delta));
      for await (const chunk of chunks) {
        watchdog.refresh();
        completion.add(chunk);
      }
      return completion.finish(body, id, dialectOf(settings) === "deepseek");
    } catch (error) {
      listener.signal.throwIfAborted();
      throw toModelError(error);
    } finally {
      clearTimeout(watchdog);
      listener.signal.removeEventListener("abort", abort);
    }
  }

  return { id, can, generate };
}

/** Every option that the SDK would otherwise read from the environment is given. */
export function createClient(settings: ModelSettings): OpenAI {
  const apiKey = settings.apiKey || NO_KEY;
  return new OpenAI({
    apiKey,
    defaultHeaders: { Authorization: `Bearer ${apiKey}` },
    baseURL: baseUrlOf(settings),
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: "off",
    maxRetries: 0,
    fetch: settings.fetch ?? streamingFetch(),
  });
}
