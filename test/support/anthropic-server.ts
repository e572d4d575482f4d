import { countPrompt, PromptCache } from "./model-server/anthropic-cache.js";
import { anthropicEvents } from "./model-server/anthropic-events.js";
import {
  type AnthropicBody,
  allBlocks,
  type Block,
  bodySchema,
  checkSignatures,
  checkStructure,
  mergedMessages,
} from "./model-server/anthropic-rules.js";
import { demand, Refusal, startModelServer } from "./model-server/server.js";
import type { ModelServer, RequestView, ServerOptions } from "./model-server/types.js";

export type { ModelServer, RecordedRequest, Reply, Responder } from "./model-server/types.js";
export type AnthropicServer = ModelServer<AnthropicBody>;

export interface AnthropicServerOptions extends ServerOptions {
  /** The shortest prefix that is cached, in tokens. */
  cacheMinimum?: number;
  /** Some servers that imitate Anthropic read the key from `x-api-key` alone. */
  keyHeader?: "authorization" | "x-api-key";
  /** Anthropic itself refuses a request that has both. */
  takesOneCredential?: boolean;
}

const DEPRECATED = "claude-opus-4-5";
const RETIRED = "claude-3-sonnet-20240229";
const MODELS = [
  ...["sonnet-5-6", "opus-5-6", "fable-5-2", "haiku-5-5", "sonnet-5-5", "opus-5-5", "fable-5-1"],
  ...["opus-5", "sonnet-5", "sonnet-4-6", "haiku-4-5"],
]
  .map((name) => `claude-${name}`)
  .concat(DEPRECATED, RETIRED);

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** A strict stand-in for Anthropic's Messages and Models APIs. */
export function startAnthropicServer(options: AnthropicServerOptions = {}): Promise<AnthropicServer> {
  const { apiKey = "sk-ant-stand-in-key", models = MODELS, contextTokens = 1_000_000 } = options;
  const { cacheMinimum = 1024, now = Date.now } = options;
  const cache = new PromptCache();
  return startModelServer<AnthropicBody>(
    {
      apiKey,
      basePath: "",
      chatPath: "/v1/messages",
      schema: bodySchema,
      view,
      events: anthropicEvents,
      accept: (body) => cache.count(body, cacheMinimum, now()),
      authorize(headers) {
        const { keyHeader = "authorization" } = options;
        if (headers[keyHeader] !== (keyHeader === "authorization" ? `Bearer ${apiKey}` : apiKey))
          throw new Refusal({ status: 401, message: "invalid key" });
        if (options.takesOneCredential && headers.authorization && headers["x-api-key"])
          throw new Refusal({ status: 401, message: "more than one credential" });
        demand(headers["anthropic-version"], "anthropic-version: header is required");
      },
      get(path) {
        const catalogue = models.map((id) => describeModel(id, contextTokens));
        if (path === "/v1/models") return { data: catalogue, has_more: false };
        return catalogue.find(({ id }) => path === `/v1/models/${id}`);
      },
      validate(body) {
        if (!models.includes(body.model) || body.model === RETIRED) {
          throw new Refusal({ status: 404, message: `model: ${body.model}` });
        }
        checkStructure(body);
        if (body.model.includes("claude")) checkSignatures(body);
        const tokens = countPrompt(body);
        if (tokens > contextTokens) {
          const message = `prompt is too long: ${tokens} tokens > ${contextTokens} maximum`;
          throw new Refusal({ status: 400, message });
        }
      },
      errorBody: ({ status, message = "Scripted error", code }) => ({
        type: "error",
        error: { type: ERROR_TYPES[status] ?? "api_error", message, details: code && { error_code: code } },
      }),
    },
    options,
  );
}

function describeModel(id: string, contextTokens: number) {
  const supported = !id.includes("haiku-4");
  const levels = ["low", "medium", "high", "xhigh", "max"].map((level) => [level, { supported }]);
  return {
    type: "model",
    id,
    lifecycle: { [DEPRECATED]: "deprecated", [RETIRED]: "retired" }[id] ?? "active",
    retires_at: id === DEPRECATED ? "2027-01-22T00:00:00Z" : null,
    max_input_tokens: contextTokens,
    capabilities: { effort: { supported, ...Object.fromEntries(levels) } },
  };
}

function view(body: AnthropicBody): RequestView {
  const blocks = allBlocks(body);
  const messages = mergedMessages(body);
  const system = (body.system ?? []).map(({ text }) => text).join("\n");
  const fromUser = messages.flatMap(({ role, content }) => (role === "user" ? content : []));
  const calls = blocks.filter((block) => block.type === "tool_use");
  return {
    model: body.model,
    system,
    tools: (body.tools ?? []).map(({ name }) => name),
    toolChoice: body.tool_choice?.type ?? "auto",
    maxTokens: body.max_tokens,
    lastUserText: fromUser.findLast((block) => block.type === "text")?.text ?? "",
    toolResults: (messages.at(-1)?.content ?? [])
      .filter((block) => block.type === "tool_result")
      .map(({ tool_use_id: callId, content, is_error: isError = false }) => ({
        callId,
        name: calls.findLast(({ id }) => id === callId)?.name ?? "",
        content,
        isError,
      })),
    allText: [system, ...blocks.flatMap(wordsOf)].join("\n"),
    images: blocks.filter(({ type }) => type === "image").length,
  };
}

function wordsOf(block: Block): string[] {
  if (block.type === "text") return [block.text];
  if (block.type === "tool_result") return [block.content];
  return block.type === "tool_use" ? [JSON.stringify(block.input)] : [];
}
