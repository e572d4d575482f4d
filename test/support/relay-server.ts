import { randomUUID } from "node:crypto";
import { z } from "zod";
import { NO_USAGE } from "../../src/models/messages.js";
import { checkStructure, type OpenAiBody } from "./model-server/openai-rules.js";
import { argumentsOf, countTokens, type Events, Refusal, startModelServer } from "./model-server/server.js";
import type { ModelServer, RecordedRequest, Reply, ServerOptions } from "./model-server/types.js";
import { view } from "./openai-server.js";

export type RelayBody = OpenAiBody & Record<string, unknown>;

/**
 * Chat completions with anyone behind them. It holds requests only to the rules that all servers share:
 * a test adds the upstream's own by refusing in its responder.
 */
export function startRelayServer(options: ServerOptions = {}): Promise<ModelServer<RelayBody>> {
  const schema = z.looseObject({ model: z.string(), messages: z.array(z.looseObject({})).min(1) });
  return startModelServer<RelayBody>(
    {
      apiKey: options.apiKey ?? "relay0stand0in0key",
      basePath: "/v1",
      chatPath: "/v1/chat/completions",
      schema: schema as unknown as z.ZodType<RelayBody>,
      authorize() {},
      get: (path) =>
        path === "/v1/models" && options.models ? { data: options.models.map((id) => ({ id })) } : undefined,
      view: (body) => ({
        ...view(body, true),
        maxTokens: Number(body.max_completion_tokens ?? body.max_tokens),
      }),
      validate(body) {
        if (options.models?.includes(body.model) === false)
          throw new Refusal({
            status: 404,
            message: `Not found the model ${body.model} or Permission denied`,
          });
        checkStructure(body);
      },
      accept: (body) => ({ ...NO_USAGE, input: countTokens(JSON.stringify(body)) }),
      events,
      errorBody: ({ message, code }) => ({ error: { message, code } }),
    },
    options,
  );
}

export function sse(...chunks: unknown[]): string {
  return chunks.map((chunk) => `data: ${chunk === "[DONE]" ? chunk : JSON.stringify(chunk)}\n\n`).join("");
}

export function choice(delta: object, finish_reason?: string, more: object = {}) {
  return { choices: [{ index: 0, delta, finish_reason, ...more }] };
}

/** As Gemini does, it gives calls no index, and says "stop" after them. */
function events({ usage }: RecordedRequest<RelayBody>, { thinking, calls = [] }: Reply): Events {
  const callChunks = calls.map((call) => {
    const wire = { name: call.name, arguments: argumentsOf(call) };
    const extra_content = call.signature && { google: { thought_signature: call.signature } };
    return choice({
      tool_calls: [{ id: call.id ?? randomUUID(), type: "function", function: wire, extra_content }],
    });
  });
  const counts = { prompt_tokens: usage.input, completion_tokens: usage.output };
  return {
    opening: ": keep-alive\n\n",
    beforeText: thinking ? sse(choice({ reasoning_content: thinking })) : "",
    chunk: (content) => sse(choice({ content })),
    closing: sse(...callChunks, choice({}, "stop"), { choices: [], usage: counts }, "[DONE]"),
    overload: sse({ error: { message: "The upstream is overloaded" } }),
  };
}
