import { createHash, randomUUID } from "node:crypto";
import { NO_USAGE, promptTokens, type Usage } from "../../src/models/messages.js";
import { bodySchema, checkStructure, type OpenAiBody } from "./model-server/openai-rules.js";
import {
  argumentsOf,
  countTokens,
  cut,
  demand,
  type Events,
  IMAGE_TOKENS,
  Refusal,
  startModelServer,
} from "./model-server/server.js";
import type {
  ModelServer,
  RecordedRequest,
  Reply,
  RequestView,
  ServerOptions,
} from "./model-server/types.js";

export type { ModelServer, RecordedRequest, Reply, Responder } from "./model-server/types.js";
export type OpenAiServer = ModelServer<OpenAiBody>;

export interface OpenAiServerOptions extends ServerOptions {
  /** "deepseek" if absent. */
  flavour?: "deepseek" | "ollama";
}

const MODELS = {
  deepseek: ["deepseek-flash", "deepseek-v4-pro"],
  ollama: ["qwen3:8b", "qwen3-vl:8b", "llama3.2:latest"],
};
const EFFORTS = { deepseek: ["low", "high", "max"], ollama: ["none", "low", "medium", "high"] };
const TEXT_ONLY = ["deepseek-v4-pro"];
const MAX_REMEMBERED = 100_000;

const FINISHES = {
  end: "stop",
  tool_calls: "tool_calls",
  max_tokens: "length",
  context_full: "length",
  paused: "insufficient_system_resource",
  refusal: "content_filter",
  malformed: "stop",
};

/** A strict stand-in for DeepSeek's or Ollama's chat completions. Ollama takes any key. */
export function startOpenAiServer(options: OpenAiServerOptions = {}): Promise<OpenAiServer> {
  const { flavour = "deepseek", apiKey = "sk-stand-in-key", contextTokens = 1_000_000 } = options;
  const { models = MODELS[flavour] } = options;
  const isDeepSeek = flavour === "deepseek";
  const cachedPrefixes = new Set<string>();
  const reasoningOfCall = new Map<string, string>();

  function checkReasoning({ messages, model }: OpenAiBody): void {
    for (const message of messages.filter((each) => each.role === "assistant")) {
      const issued = reasoningOfCall.get(`${model} ${message.tool_calls?.[0]?.id}`);
      demand(
        message.reasoning_content !== undefined &&
          message.reasoning_content === (issued ?? message.reasoning_content),
        "The `reasoning_content` in the thinking mode must be passed back to the API.",
      );
    }
  }

  /** DeepSeek caches every prefix by itself. */
  function accept(body: OpenAiBody): Usage {
    if (cachedPrefixes.size > MAX_REMEMBERED) cachedPrefixes.clear();
    const hash = createHash("sha1").update(body.model);
    const usage = { ...NO_USAGE };
    for (const part of [body.tools ?? [], ...body.messages]) {
      const key = hash.update(JSON.stringify(part)).copy().digest("base64");
      usage[cachedPrefixes.has(key) ? "cacheRead" : "input"] += tokensOf(part);
      if (isDeepSeek) cachedPrefixes.add(key);
    }
    return usage;
  }

  function events({ body, usage }: RecordedRequest<OpenAiBody>, reply: Reply): Events {
    const data = (fields: object) =>
      `data: ${JSON.stringify({ object: "chat.completion.chunk", model: body.model, ...fields })}\n\n`;
    const delta = (fields: object, finish_reason: string | null = null) =>
      data({ choices: [{ index: 0, delta: fields, finish_reason }] });
    const thinking = reply.thinking === false ? "" : (reply.thinking ?? "Let me think about this.");
    const calls = reply.calls ?? [];
    if (reasoningOfCall.size > MAX_REMEMBERED) reasoningOfCall.clear();

    let closing = reply.stop === "malformed" ? delta({ content: "<｜DSML｜function_calls>" }) : "";
    for (const [index, call] of calls.entries()) {
      const id = call.id ?? `call_${randomUUID().slice(0, 23)}`;
      if (!call.id) reasoningOfCall.set(`${body.model} ${id}`, thinking);
      // DeepSeek streams arguments in pieces. Ollama sends each call whole, and its older versions all at index 0.
      const [first, ...rest] = isDeepSeek ? ["", ...cut(argumentsOf(call), 8)] : [argumentsOf(call)];
      const opening = { id, type: "function", function: { name: call.name, arguments: first } };
      closing += delta({ tool_calls: [{ index: isDeepSeek ? index : 0, ...opening }] });
      for (const piece of rest) closing += delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    closing += delta({}, FINISHES[reply.stop ?? (calls.length > 0 ? "tool_calls" : "end")]);
    if (reply.usage !== false && body.stream_options?.include_usage) {
      const hits = { prompt_cache_hit_tokens: usage.cacheRead, prompt_cache_miss_tokens: usage.input };
      const counts = { prompt_tokens: promptTokens(usage), completion_tokens: usage.output };
      closing += data({ choices: [], usage: { ...counts, ...(isDeepSeek && hits) } });
    }
    return {
      opening: `: keep-alive\n\n${delta({ role: "assistant", content: "" })}`,
      beforeText: cut(thinking, 8)
        .map((piece) =>
          delta(isDeepSeek ? { content: null, reasoning_content: piece } : { reasoning: piece }),
        )
        .join(""),
      chunk: (content) => delta({ content }),
      closing: `${closing}data: [DONE]\n\n`,
      overload: data({ error: { type: "server_error", message: "The server is overloaded" } }),
    };
  }

  return startModelServer<OpenAiBody>(
    {
      apiKey,
      basePath: "/v1",
      chatPath: "/v1/chat/completions",
      schema: bodySchema,
      accept,
      events,
      view: (body) => view(body, isDeepSeek),
      authorize({ authorization }) {
        if (isDeepSeek && authorization !== `Bearer ${apiKey}`) {
          throw new Refusal({ status: 401, message: `Authentication Fails, ${authorization} is invalid` });
        }
      },
      get(path) {
        const data = models.map((id) => ({
          id,
          object: "model",
          owned_by: isDeepSeek ? "deepseek" : "library",
        }));
        return path === "/v1/models" ? { object: "list", data } : undefined;
      },
      validate(body) {
        const { model, reasoning_effort: effort } = body;
        if (!models.includes(model) && !models.includes(`${model}:latest`)) {
          throw new Refusal(
            isDeepSeek
              ? { status: 400, message: "Model Not Exist" }
              : { status: 404, message: `model '${model}' not found` },
          );
        }
        checkStructure(body);
        if (isDeepSeek) checkReasoning(body);
        demand(!effort || EFFORTS[flavour].includes(effort), `invalid reasoning_effort: ${effort}`);
        demand(!TEXT_ONLY.includes(model) || countImages(body.messages) === 0, "this model takes no images");
        if (effort && effort !== "none" && model.startsWith("llama")) {
          throw new Refusal({ status: 400, message: `"${model}" does not support thinking` });
        }
        // Ollama truncates a long prompt, and drops an image that the model cannot see, without a word.
        if (isDeepSeek && body.messages.reduce((sum, each) => sum + tokensOf(each), 0) > contextTokens) {
          throw new Refusal({
            status: 400,
            message: `This model's maximum context length is ${contextTokens}.`,
          });
        }
      },
      errorBody: ({ status, message = "Scripted error", code }) => ({
        error: { message, type: status < 500 ? "invalid_request_error" : "server_error", code: code ?? null },
      }),
    },
    options,
  );
}

type WireMessage = OpenAiBody["messages"][number];

function countImages(messages: WireMessage[]): number {
  const parts = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  return parts.filter(({ type }) => type === "image_url").length;
}

function wordsOf(message: WireMessage): string {
  const { content } = message;
  const texts = Array.isArray(content)
    ? content.flatMap((part) => (part.type === "text" ? part.text : []))
    : [content];
  const calls = message.role === "assistant" ? (message.tool_calls ?? []) : [];
  return [...texts, ...calls.map((call) => call.function.arguments)].join("\n");
}

function tokensOf(part: WireMessage | unknown[]): number {
  if (Array.isArray(part)) return countTokens(JSON.stringify(part));
  return 4 + countTokens(wordsOf(part)) + IMAGE_TOKENS * countImages([part]);
}

export function view(
  { model, messages, tools = [], tool_choice, max_tokens }: OpenAiBody,
  obeysChoice: boolean,
): RequestView {
  const lastReply = messages.findLast((message) => message.role === "assistant");
  const lastAsk = messages.findLast((message) => message.role === "user");
  return {
    model,
    system: messages.find((message) => message.role === "system")?.content ?? "",
    tools: tools.map((tool) => tool.function.name),
    toolChoice: (obeysChoice && tool_choice) || "auto",
    maxTokens: max_tokens,
    lastUserText: lastAsk ? wordsOf(lastAsk) : "",
    toolResults: messages
      .slice(lastReply ? messages.indexOf(lastReply) : 0)
      .filter((message) => message.role === "tool")
      .map(({ tool_call_id: callId, content }) => ({
        callId,
        name: lastReply?.tool_calls?.find(({ id }) => id === callId)?.function.name ?? "",
        content: content.replace(/^Error: /, ""),
        isError: content.startsWith("Error: "),
      })),
    allText: messages.map(wordsOf).join("\n"),
    images: countImages(messages),
  };
}
