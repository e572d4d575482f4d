import type OpenAI from "openai";
import { z } from "zod";
import { type AssistantBlock, callsOf, type Message, textOf, type UserBlock } from "./messages.js";
import type { Model, ModelRequest } from "./model.js";
import { type Dialect, dialectOf } from "./openai-dialect.js";
import type { Effort, ModelSettings } from "./settings.js";
import { CONTINUE, tidy, wellFormedDeep } from "./tidy.js";

type WireMessage = OpenAI.ChatCompletionMessageParam;
export type Body = OpenAI.ChatCompletionCreateParamsStreaming;

/** What an opaque block holds: reasoning, under the field that it came in. The SDK knows none of them. */
const reasoningSchema = z.object({
  reasoning_content: z.string().optional(),
  reasoning: z.string().optional(),
  reasoning_details: z.array(z.record(z.string(), z.unknown())).optional(),
});
export type Reasoning = z.infer<typeof reasoningSchema>;

const EFFORTS: Record<Dialect, Partial<Record<Effort, Effort>>> = {
  openai: {},
  deepseek: { medium: "high", xhigh: "max" },
  generic: { xhigh: "high", max: "high" },
};

export function encodeRequest(
  raw: ModelRequest,
  settings: ModelSettings,
  model: Pick<Model, "id" | "can">,
): Body {
  const dialect = dialectOf(settings);
  // Ollama ignores tool_choice, so the only sure way to get text is to offer no tools.
  const hidesTools = raw.toolChoice === "none" && dialect === "generic";
  const request = tidy(hidesTools ? { ...raw, tools: [] } : raw, model);

  const messages = joinNeighbours([
    ...(request.system === "" ? [] : [{ role: "system" as const, content: request.system }]),
    ...request.history.flat().flatMap((message) => encodeMessage(message, dialect, false)),
    ...request.current.flatMap((message) => encodeMessage(message, dialect, true)),
  ]);
  if (messages.at(-1)?.role === "assistant") messages.push({ role: "user", content: CONTINUE });

  const tools = request.tools.map(({ name, description, inputSchema }) => ({
    type: "function" as const,
    function: { name, description, parameters: inputSchema },
  }));
  const { name, effort } = settings;
  return {
    model: name,
    stream: true,
    stream_options: { include_usage: true },
    [dialect === "openai" ? "max_completion_tokens" : "max_tokens"]: request.maxOutputTokens,
    ...(effort && { reasoning_effort: EFFORTS[dialect][effort] ?? effort }),
    ...(tools.length > 0 && { tools }),
    ...(tools.length > 0 && request.toolChoice === "none" && { tool_choice: "none" }),
    messages,
  };
}

function encodeMessage(message: Message, dialect: Dialect, isCurrent: boolean): WireMessage[] {
  if (message.role === "user") return [{ role: "user", content: encodeUserContent(message.content) }];
  if (message.role === "tool") {
    return message.answers.map(({ callId, content, isError }) => ({
      role: "tool",
      tool_call_id: callId,
      content: isError ? `Error: ${content}` : content,
    }));
  }
  const content = textOf(message.content);
  const calls = callsOf(message.content).map(({ id, name, arguments: json }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: json },
  }));
  if (content === "" && calls.length === 0) return [];
  return [
    {
      role: "assistant",
      content,
      ...(calls.length > 0 && { tool_calls: calls }),
      ...reasoningToReturn(message.content, dialect, isCurrent),
    },
  ];
}

function reasoningToReturn(
  content: readonly AssistantBlock[],
  dialect: Dialect,
  isCurrent: boolean,
): Reasoning {
  const stored = content.find((block) => block.type === "opaque");
  const reasoning = wellFormedDeep(reasoningSchema.safeParse(stored?.data).data ?? {});
  // DeepSeek refuses any later request that lacks it, even for a message that another model wrote.
  if (dialect === "deepseek") return { reasoning_content: reasoning.reasoning_content ?? "" };
  return isCurrent ? reasoning : {};
}

/** Plain text goes as a string: servers for text-only models refuse a list of parts. */
function encodeUserContent(blocks: readonly UserBlock[]): string | OpenAI.ChatCompletionContentPart[] {
  if (blocks.every((block) => block.type === "text")) return blocks.map(({ text }) => text).join("\n\n");
  return blocks.map((block) =>
    block.type === "text"
      ? block
      : { type: "image_url", image_url: { url: `data:${block.mediaType};base64,${block.base64}` } },
  );
}

/** Some servers and chat templates insist that the two roles alternate. */
function joinNeighbours(messages: WireMessage[]): WireMessage[] {
  const joined: WireMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === "user" && message.role === "user") {
      last.content =
        typeof last.content === "string" && typeof message.content === "string"
          ? `${last.content}\n\n${message.content}`
          : [...asParts(last.content), ...asParts(message.content)];
    } else if (last?.role === "assistant" && message.role === "assistant") {
      joined.push({ role: "user", content: CONTINUE }, message);
    } else {
      joined.push(message);
    }
  }
  return joined;
}

function asParts(content: string | OpenAI.ChatCompletionContentPart[]): OpenAI.ChatCompletionContentPart[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
