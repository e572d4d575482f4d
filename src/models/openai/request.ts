import type OpenAI from "openai";
import { z } from "zod";
import type { Attempt } from "../adaptive.js";
import { type CachePlan, cacheMark } from "../cache.js";
import { type AssistantBlock, callsOf, type Message, textOf, type UserBlock } from "../messages.js";
import { effortFor, type Quirks } from "../quirks.js";
import type { Effort } from "../settings.js";
import { CONTINUE, wellFormedDeep } from "../tidy.js";
import { dataUrl, outputOf } from "./wire.js";

type WireMessage = OpenAI.ChatCompletionMessageParam;
export type Body = OpenAI.ChatCompletionCreateParamsStreaming;

/** Reasoning, under the field that it came in. The SDK knows none of them. */
const reasoningSchema = z.object({
  reasoning_content: z.string().optional(),
  reasoning: z.string().optional(),
  reasoning_details: z.array(z.record(z.string(), z.unknown())).optional(),
});
export type Reasoning = z.infer<typeof reasoningSchema>;

/** What an opaque block holds. */
const keptSchema = reasoningSchema.extend({
  /** Thinking that came as part of the text. */
  inline: z.string().optional(),
  /** The `extra_content` of each call, in which Gemini signs it. */
  extras: z.array(z.unknown()).optional(),
});
export type Kept = z.infer<typeof keptSchema>;

export function encodeRequest({ request, settings, quirks, cache }: Attempt): Body {
  const messages = joinNeighbours([
    ...(request.system === "" ? [] : [{ role: "system" as const, content: request.system }]),
    ...request.history.flat().flatMap((message) => encodeMessage(message, quirks, false)),
    ...request.current.flatMap((message) => encodeMessage(message, quirks, true)),
  ]);
  if (messages.at(-1)?.role === "assistant") messages.push({ role: "user", content: CONTINUE });

  const tools = request.tools.map(({ name, description, inputSchema }) => ({
    type: "function" as const,
    function: { name, description, parameters: inputSchema },
  }));
  const efforts = { chosen: effortFor(quirks, settings.effort), none: "none", omitted: undefined } as const;
  const effort = efforts[tools.length > 0 ? quirks.effortWithTools : "chosen"];
  return {
    model: settings.name,
    stream: true,
    ...(quirks.streamUsage && { stream_options: { include_usage: true } }),
    [quirks.outputLimitField]: request.maxOutputTokens,
    ...(quirks.thinkingBudget
      ? { thinking_budget: thinkingBudget(settings.effort, request.maxOutputTokens) }
      : effort && { reasoning_effort: effort }),
    ...(tools.length > 0 && { tools }),
    ...(tools.length > 0 && request.toolChoice === "none" && { tool_choice: "none" }),
    messages: quirks.cacheMarks ? withCacheMarks(messages, cache) : messages,
  };
}

/** The tokens that Qwen gives this effort, but no more than leaves half of the output for the answer. */
function thinkingBudget(effort: Effort | undefined, maxOutputTokens: number): number {
  const tokens: Partial<Record<Effort, number>> = { low: 4096, medium: 16_384 };
  return Math.min(tokens[effort ?? "low"] ?? 131_072, Math.ceil(maxOutputTokens / 2));
}

function encodeMessage(message: Message, quirks: Quirks, isCurrent: boolean): WireMessage[] {
  if (message.role === "user") return [{ role: "user", content: encodeUserContent(message.content) }];
  if (message.role === "tool") {
    return message.answers.map((answer) => ({
      role: "tool",
      tool_call_id: answer.callId,
      content: outputOf(answer),
    }));
  }
  return encodeAssistant(message.content, quirks, isCurrent);
}

function encodeAssistant(
  content: readonly AssistantBlock[],
  quirks: Quirks,
  isCurrent: boolean,
): WireMessage[] {
  const stored = quirks.reasoning === "never" ? undefined : content.find((block) => block.type === "opaque");
  const { inline = "", extras, ...reasoning } = wellFormedDeep(keptSchema.safeParse(stored?.data).data ?? {});
  const { missingSignature, missingReasoning } = quirks;
  // Of parallel calls, only the first is signed.
  const signatures = extras ?? [missingSignature && { google: { thought_signature: missingSignature } }];
  const calls = callsOf(content).map(({ id, name, arguments: json }, position) => ({
    id,
    type: "function" as const,
    function: { name, arguments: json },
    ...(Boolean(signatures[position]) && { extra_content: signatures[position] }),
  }));
  const text = textOf(content);
  if (text === "" && calls.length === 0) return [];
  // Such a server refuses any message without it, even one that another model wrote.
  const demanded = quirks.reasoning === "always" && {
    reasoning_content:
      reasoning.reasoning_content ?? reasoning.reasoning ?? (calls.length > 0 ? missingReasoning : ""),
  };
  return [
    {
      role: "assistant",
      content: isCurrent ? inline + text : text,
      ...(calls.length > 0 && { tool_calls: calls }),
      ...(isCurrent && reasoning),
      ...demanded,
    },
  ];
}

/** Marks the system prompt, the end of this request, and where the request before it most likely ended. */
function withCacheMarks(messages: WireMessage[], cache: CachePlan): WireMessage[] {
  const lastAnswer = messages.findLastIndex(({ role }) => role === "assistant");
  const marked = [0, lastAnswer - 1, messages.length - 1];
  return messages.map((message, index) => {
    if (!marked.includes(index) || message.role === "assistant" || !message.content) return message;
    const parts = asParts(message.content);
    const mark = cacheMark(message.role === "system" ? cache.preamble : cache.messages);
    return { ...message, content: [...parts.slice(0, -1), { ...parts.at(-1), ...mark }] } as WireMessage;
  });
}

/** Plain text goes as a string: servers for text-only models refuse a list of parts. */
function encodeUserContent(blocks: readonly UserBlock[]): string | OpenAI.ChatCompletionContentPart[] {
  if (blocks.every((block) => block.type === "text")) return blocks.map(({ text }) => text).join("\n\n");
  return blocks.map((block) =>
    block.type === "text" ? block : { type: "image_url", image_url: { url: dataUrl(block) } },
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
