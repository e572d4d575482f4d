import { closest } from "fastest-levenshtein";
import OpenAI from "openai";
import type { Finding } from "../base/errors.js";
import { streamingFetch } from "../base/net/streaming-fetch.js";
import { MINUTE, SECOND } from "../base/time/clock.js";
import { toModelError } from "./faults.js";
import { seesImagesByName } from "./images.js";
import type { Model, ModelRequest, ModelResponse, StreamListener } from "./model.js";
import { baseUrlOf, dialectOf } from "./openai-dialect.js";
import { encodeRequest } from "./openai-request.js";
import { Completion } from "./openai-stream.js";
import { idOf, type ModelSettings, NO_KEY } from "./settings.js";

// A local server is silent while it loads the model, and some hosted ones while the model reasons.
const STALL_MS = 3 * MINUTE;
const CHECK_TIMEOUT_MS = 10 * SECOND;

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

export async function check(settings: ModelSettings): Promise<Finding> {
  const { name } = settings;
  const client = createClient(settings);
  const options = { signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) };
  // OpenRouter lists its models to anyone, so the key needs a call of its own.
  if (new URL(client.baseURL).hostname === "openrouter.ai") await client.get("/key", options);
  const page = await client.models.list(options).catch((error: unknown) => {
    if (error instanceof OpenAI.NotFoundError) return undefined;
    throw error;
  });
  if (!page) {
    return {
      status: "warning",
      detail: `The server lists no models, so ${name} and the key are unchecked.`,
      fix: "Make sure of OPENAI_BASE_URL, which usually ends in /v1, then try `liaobot chat`.",
    };
  }
  const names = page.data.map((model) => model.id);
  if (names.includes(name) || names.includes(`${name}:latest`)) {
    return { status: "ok", detail: `The server answers and has ${name}.` };
  }
  // Hosted servers leave aliases out of the list. Ollama's list is complete.
  const isOllama = page.data.every((model) => model.owned_by === "library");
  const nearest = names.length > 0 ? `The nearest name it lists is ${closest(name, names)}.` : "";
  return {
    status: isOllama ? "failure" : "warning",
    detail: `The server does not list ${name}.`,
    fix: `${isOllama ? `Run \`ollama pull ${name}\`, or correct` : "Check"} the model's name. ${nearest}`.trim(),
  };
}

/** Every option that the SDK would otherwise read from the environment is given. */
function createClient(settings: ModelSettings): OpenAI {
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
