import { createHash, createHmac, randomUUID } from "node:crypto";
import { NO_USAGE, promptTokens, type Usage } from "../../src/models/messages.js";
import { bodySchema, checkStructure, type Item, type ResponsesBody } from "./model-server/responses-rules.js";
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

export type ResponsesServer = ModelServer<ResponsesBody>;

const EFFORTS: Record<string, string[]> = {
  "gpt-6-astra": ["low", "medium", "high", "xhigh", "max"],
  "gpt-5.6": ["none", "low", "medium", "high", "xhigh", "max"],
  "gpt-5": ["minimal", "low", "medium", "high"],
  "gpt-4.1": [],
};
const INCOMPLETE: Partial<Record<string, string>> = {
  max_tokens: "max_output_tokens",
  context_full: "max_output_tokens",
  refusal: "content_filter",
};
const CACHE_MINIMUM = 1024;

const hasBreakpoints = (model: string) => /^gpt-(5\.6|6)/.test(model);
const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
const event = (type: string, fields: object) =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

/** A strict stand-in for OpenAI's Responses API. It has no chat completions. */
export function startResponsesServer(options: ServerOptions = {}): Promise<ResponsesServer> {
  const { apiKey = "sk-stand-in-key", contextTokens = 1_000_000, models = Object.keys(EFFORTS) } = options;
  const secret = randomUUID();
  const cachedPrefixes = new Set<string>();
  const reasoningBefore = new Map<string, string>();

  /** Only this account's model can read it, and only under the id that it came with. */
  const encrypted = (model: string, id: string) =>
    createHmac("sha256", secret)
      .update(model + id)
      .digest("base64");

  function validate(body: ResponsesBody): void {
    const { model, input, reasoning } = body;
    if (!models.includes(model)) {
      const message = `The requested model '${model}' does not exist.`;
      throw new Refusal({ status: 400, code: "model_not_found", message });
    }
    checkStructure(body, reasoningBefore);
    demand(body.tools || !body.tool_choice, "'tool_choice' is only allowed when 'tools' are specified.");
    demand(
      hasBreakpoints(model) || !partsOf(body).some(({ isMarked }) => isMarked),
      "prompt_cache_breakpoint is not supported on this model",
    );
    const efforts = EFFORTS[model];
    if (reasoning && efforts?.length === 0) {
      const message = "Unsupported parameter: 'reasoning.effort' is not supported with this model.";
      throw new Refusal({ status: 400, code: "unsupported_parameter", param: "reasoning.effort", message });
    }
    if (reasoning && efforts && !efforts.includes(reasoning.effort)) {
      const supported = efforts.map((effort) => `'${effort}'`).join(", ");
      const message = `Unsupported value: '${reasoning.effort}' is not supported with the '${model}' model. Supported values are: ${supported}.`;
      throw new Refusal({ status: 400, code: "unsupported_value", param: "reasoning.effort", message });
    }
    if (body.include && efforts?.length === 0) {
      throw new Refusal({ status: 400, message: "Encrypted content is not supported with this model." });
    }
    for (const item of input) {
      if (item.type !== "reasoning" || item.encrypted_content === encrypted(model, item.id)) continue;
      const message = `The encrypted content for item ${item.id} could not be verified.`;
      throw new Refusal({ status: 400, code: "invalid_encrypted_content", message });
    }
    if (partsOf(body).reduce((sum, { tokens }) => sum + tokens, 0) > contextTokens) {
      const message = "Your input exceeds the context window of this model.";
      throw new Refusal({ status: 400, code: "context_length_exceeded", message });
    }
  }

  /**
   * Older models cache every prefix, at no charge. From GPT-5.6 the cache is matched and written only at
   * breakpoints: the prompt's end, and those that are marked, of which the last three are written.
   */
  function accept(body: ResponsesBody): Usage {
    const hash = createHash("sha1").update(body.model);
    let total = 0;
    const prefixes = partsOf(body).map(({ json, tokens, isMarked }) => {
      total += tokens;
      return { key: hash.update(json).copy().digest("base64"), tokens: total, isMarked };
    });
    if (total < CACHE_MINIMUM) return { ...NO_USAGE, input: total };
    const isNew = hasBreakpoints(body.model);
    const points = prefixes.filter((each) => !isNew || each.isMarked || each === prefixes.at(-1));
    const cacheRead = points.findLast(({ key }) => cachedPrefixes.has(key))?.tokens ?? 0;
    for (const { key, tokens } of points.slice(isNew ? -4 : 0))
      if (tokens >= CACHE_MINIMUM) cachedPrefixes.add(key);
    return { ...NO_USAGE, cacheRead, [isNew ? "cacheWrite" : "input"]: total - cacheRead };
  }

  function events({ body, usage }: RecordedRequest<ResponsesBody>, reply: Reply): Events {
    const reason = INCOMPLETE[reply.stop ?? ""];
    const status = reason ? "incomplete" : "completed";
    const text = [reply.text ?? []].flat().join("");
    const leak = reply.stop === "malformed" ? "<｜DSML｜function_calls>" : "";
    const thinks = reply.thinking !== false && EFFORTS[body.model]?.length !== 0;

    const thoughts = (thinks ? [newId("rs")] : []).map((id) => ({
      type: "reasoning",
      id,
      summary: [],
      encrypted_content: encrypted(body.model, id),
    }));
    const calls = (reply.calls ?? []).map((call) => ({
      type: "function_call",
      id: newId("fc"),
      status,
      call_id: call.id ?? newId("call"),
      name: call.name,
      arguments: argumentsOf(call),
    }));
    const messages = (text + leak ? [text + leak] : []).map((words) => ({
      type: "message",
      id: newId("msg"),
      status,
      role: "assistant",
      phase: calls.length > 0 ? "commentary" : "final_answer",
      content: [{ type: "output_text", text: words, annotations: [] }],
    }));
    const output = [...thoughts, ...messages, ...calls];
    for (const { id } of [...messages, ...calls]) if (thoughts[0]) reasoningBefore.set(id, thoughts[0].id);

    type Output = (typeof output)[number];
    const about = (item: Output) => ({ item_id: item.id, output_index: output.indexOf(item) });
    const added = (item: Output, blank: object) =>
      event("response.output_item.added", {
        output_index: output.indexOf(item),
        item: { ...item, ...blank },
      });
    const done = (item: Output) =>
      event("response.output_item.done", { output_index: output.indexOf(item), item });
    const chunk = (delta: string) =>
      messages
        .map((item) => event("response.output_text.delta", { ...about(item), content_index: 0, delta }))
        .join("");
    const response = { id: newId("resp"), object: "response", model: body.model, error: null, output: [] };
    const counts = {
      input_tokens: promptTokens(usage),
      input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
      output_tokens: usage.output,
      total_tokens: promptTokens(usage) + usage.output,
    };
    const ending = { status, output, incomplete_details: reason ? { reason } : null };

    return {
      opening: event("response.created", { response: { ...response, status: "in_progress", usage: null } }),
      beforeText: [
        ...thoughts.map((item) => added(item, { encrypted_content: null }) + done(item)),
        ...messages.map((item) => added(item, { status: "in_progress", content: [] })),
      ].join(""),
      chunk,
      closing: [
        leak && chunk(leak),
        ...messages.map(done),
        ...calls.flatMap((item) => [
          added(item, { status: "in_progress", arguments: "" }),
          ...cut(item.arguments, 8).map((delta) =>
            event("response.function_call_arguments.delta", { ...about(item), delta }),
          ),
          done(item),
        ]),
        event(`response.${status}`, {
          response: { ...response, ...ending, usage: reply.usage === false ? null : counts },
        }),
      ].join(""),
      overload: event("response.failed", {
        response: {
          ...response,
          status: "failed",
          error: { code: "server_error", message: "The server had an error." },
        },
      }),
    };
  }

  return startModelServer<ResponsesBody>(
    {
      apiKey,
      basePath: "/v1",
      chatPath: "/v1/responses",
      schema: bodySchema,
      validate,
      accept,
      events,
      view,
      authorize({ authorization }) {
        if (authorization === `Bearer ${apiKey}`) return;
        throw new Refusal({ status: 401, code: "invalid_api_key", message: "Incorrect API key provided." });
      },
      get(path) {
        const data = models.map((id) => ({ id, object: "model", owned_by: "system" }));
        return path === "/v1/models" ? { object: "list", data } : undefined;
      },
      errorBody: ({ status, message = "Scripted error", code = null, param = null }) => ({
        error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param, code },
      }),
    },
    options,
  );
}

function countImages(items: Item[]): number {
  const parts = items.flatMap((item) =>
    item.type === "message" && Array.isArray(item.content) ? item.content : [],
  );
  return parts.filter(({ type }) => type === "input_image").length;
}

function wordsOf(item: Item): string {
  if (item.type === "function_call") return item.arguments;
  if (item.type === "function_call_output") return item.output;
  if (item.type !== "message") return "";
  if (typeof item.content === "string") return item.content;
  return item.content.flatMap((part) => (part.type === "input_text" ? part.text : [])).join("\n");
}

function partsOf({ tools, instructions, input }: ResponsesBody) {
  const preamble = JSON.stringify([tools, instructions]);
  return [
    { json: preamble, tokens: countTokens(preamble), isMarked: false },
    ...input.map((item) => ({
      json: JSON.stringify(item, (key, value) => (key === "prompt_cache_breakpoint" ? undefined : value)),
      isMarked: JSON.stringify(item).includes('"prompt_cache_breakpoint":'),
      tokens: 4 + countTokens(wordsOf(item)) + IMAGE_TOKENS * countImages([item]),
    })),
  ];
}

function view(body: ResponsesBody): RequestView {
  const { model, input, instructions = "", tools = [], tool_choice = "auto" } = body;
  const calls = input.filter((item) => item.type === "function_call");
  const lastAsk = input.findLast((item) => item.type === "message" && item.role === "user");
  const lastReply = input.findLastIndex(
    (item) => item.type === "function_call" || (item.type === "message" && item.role === "assistant"),
  );
  return {
    model,
    system: instructions,
    tools: tools.map(({ name }) => name),
    toolChoice: tool_choice,
    maxTokens: body.max_output_tokens,
    lastUserText: lastAsk ? wordsOf(lastAsk) : "",
    toolResults: input
      .slice(lastReply + 1)
      .filter((item) => item.type === "function_call_output")
      .map(({ call_id: callId, output }) => ({
        callId,
        name: calls.find((call) => call.call_id === callId)?.name ?? "",
        content: output.replace(/^Error: /, ""),
        isError: output.startsWith("Error: "),
      })),
    allText: [instructions, ...input.map(wordsOf)].join("\n"),
    images: countImages(input),
  };
}
