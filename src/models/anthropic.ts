import Anthropic from "@anthropic-ai/sdk";
import type { Finding } from "../base/errors.js";
import { streamingFetch } from "../base/net/streaming-fetch.js";
import { SECOND } from "../base/time/clock.js";
import { encodeRequest } from "./anthropic-request.js";
import { readStream } from "./anthropic-stream.js";
import { toModelError } from "./faults.js";
import { seesImagesByName } from "./images.js";
import type { Model, ModelRequest, ModelResponse, StreamListener } from "./model.js";
import { idOf, type ModelSettings, NO_KEY } from "./settings.js";
import { tidy } from "./tidy.js";

// The API sends pings while the model thinks, so a silence this long is a dead connection.
const STALL_MS = 90 * SECOND;
const CHECK_TIMEOUT_MS = 10 * SECOND;

const REFUSED_REPLAY = /different conversation|thinking|signature|server_tool_use|encrypted_/;

export function connect(settings: ModelSettings): Model {
  const client = createClient(settings, settings.stallMs ?? STALL_MS);
  const id = idOf(settings);
  const can = {
    seeImages: settings.seesImages ?? seesImagesByName(settings.name),
    searchWeb: settings.name.includes("claude"),
  };

  async function send(
    request: ModelRequest,
    listener: StreamListener,
    replay: boolean,
  ): Promise<ModelResponse> {
    const { body, prefix } = encodeRequest(request, settings, replay);
    try {
      // messages.create() would print a warning at every call to a deprecated model.
      const events = await client.post<AsyncIterable<Anthropic.RawMessageStreamEvent>>("/v1/messages", {
        body,
        stream: true,
        signal: listener.signal,
      });
      return await readStream(events, listener, { model: id, prefix });
    } catch (error) {
      listener.signal.throwIfAborted();
      // The refusal was free, and the turn can go on without the earlier steps' thinking.
      if (replay && isRefusedReplay(error)) return send(request, listener, false);
      throw toModelError(error);
    }
  }

  return {
    id,
    can,
    async generate(request: ModelRequest, listener: StreamListener): Promise<ModelResponse> {
      const maxSearches = can.searchWeb ? request.maxSearches : 0;
      return send(tidy({ ...request, maxSearches }, { id, can }), listener, true);
    },
  };
}

export async function check(settings: ModelSettings): Promise<Finding> {
  const { name, effort } = settings;
  const client = createClient(settings, CHECK_TIMEOUT_MS);
  const model = await client.models.retrieve(name).catch(unlessNotFound);
  if (!model || model.lifecycle === "retired") {
    const offered = await client.models.list().catch(unlessNotFound);
    if (!offered) {
      return {
        status: "warning",
        detail: `The server has no Models API, so ${name} and the key are unchecked.`,
        fix: "Make sure that ANTHROPIC_BASE_URL does not end in /v1, then try `liaobot chat`.",
      };
    }
    const active = offered.data.filter(({ lifecycle }) => (lifecycle ?? "active") === "active");
    return {
      status: "failure",
      detail: model ? `${name} is retired.` : `The provider has no model named ${name}.`,
      fix: `Use one of: ${active.map(({ id }) => id).join(", ")}.`,
    };
  }
  if (model.lifecycle === "deprecated") {
    const end = model.retires_at ? ` and stops working on ${model.retires_at.slice(0, 10)}` : "";
    return { status: "warning", detail: `${name} is deprecated${end}.`, fix: "Move to a current model." };
  }
  if (effort && model.capabilities && !model.capabilities.effort[effort]?.supported) {
    return {
      status: "warning",
      detail: `${name} does not take the effort "${effort}".`,
      fix: "Lower MODEL_EFFORT, or remove it.",
    };
  }
  return { status: "ok", detail: `The key works and ${name} is available.` };
}

/** Every option that the SDK would otherwise read from the environment is given. */
function createClient(settings: ModelSettings, timeout: number): Anthropic {
  const apiKey = settings.apiKey || NO_KEY;
  return new Anthropic({
    apiKey,
    defaultHeaders: { Authorization: `Bearer ${apiKey}` },
    baseURL: settings.baseUrl || "https://api.anthropic.com",
    webhookKey: null,
    openTelemetry: false,
    logLevel: "off",
    maxRetries: 0,
    timeout,
    streamIdleTimeout: timeout,
    fetch: settings.fetch ?? streamingFetch(),
  });
}

function isRefusedReplay(error: unknown): boolean {
  return error instanceof Anthropic.BadRequestError && REFUSED_REPLAY.test(error.message);
}

function unlessNotFound(error: unknown): undefined {
  if (error instanceof Anthropic.NotFoundError) return undefined;
  throw error;
}
