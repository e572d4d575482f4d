import Anthropic from "@anthropic-ai/sdk";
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

/** Every option that the SDK would otherwise read from the environment is given. */
export function createClient(settings: ModelSettings, timeout: number): Anthropic {
  const apiKey = settings.apiKey || NO_KEY;
  return new Anthropic({
    apiKey,
    defaultHeaders: { Authorization: `Bearer ${apiKey}` },
    baseURL: settings.baseUrl,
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
