import type OpenAI from "openai";
import { z } from "zod";
import type { Attempt } from "../adaptive.js";
import { BREAKPOINT, cacheMark, turnOpenings, withMark } from "../cache.js";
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

export function encodeRequest(attempt: Attempt): Body {
  const { request, settings, quirks, cache } = attempt;
  const marks = marksOf(attempt);
  const encode = (message: Message, isCurrent: boolean): WireMessage[] =>
    marked(encodeMessage(message, quirks, isCurrent), marks.get(message));
  const system: WireMessage[] = request.system === "" ? [] : [{ role: "system", content: request.system }];
  const messages = joinNeighbours([
    ...marked(system, quirks.cacheMarks ? cacheMark(cache.preamble) : undefined),
    ...request.history.flat().flatMap((message) => encode(message, false)),
    ...request.current.flatMap((message) => encode(message, true)),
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
    messages,
  };
}

/** The tokens that Qwen gives this effort, but no more than leaves half of the output for the answer. */
function thinkingBudget(effort: Effort | undefined, maxOutputTokens: number): number {
  const tokens: Partial<Record<Effort, number>> = { low: 4096, medium: 16_384 };
  return Math.min(tokens[effort ?? "low"] ?? 131_072, Math.ceil(maxOutputTokens / 2));
}

function encodeMessage(message: Message, quirks: Quirks, isCurrent: boolean): WireMessage[] {
  if (message.role === "user") return [{ role: "user", content: encodeUserContent(message.content, quirks) }];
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

/** Where the cache is to be written and read. OpenAI adds the prompt's end by itself. */
function marksOf({ request, quirks, cache }: Attempt): Map<Message | undefined, object> {
  if (quirks.cacheBreakpoints) return new Map(turnOpenings(request).map((message) => [message, BREAKPOINT]));
  if (!quirks.cacheMarks) return new Map();
  // Claude allows four marks, and the system prompt has one.
  const lastResult = request.current.findLast(({ role }) => role === "tool");
  return new Map(
    [...turnOpenings(request).slice(-2), lastResult].map((message) => [message, cacheMark(cache.messages)]),
  );
}

function marked(messages: WireMessage[], mark: object | undefined): WireMessage[] {
  const last = messages.at(-1);
  if (!mark || !last || last.role === "assistant" || !last.content) return messages;
  return messages.with(-1, { ...last, content: withMark(asParts(last.content), mark) } as WireMessage);
}

/**
 * Plain text goes as a string: servers for text-only models refuse a list of parts. Where the cache takes
 * marks it never does, so that a message is the same with its mark and without.
 */
function encodeUserContent(
  blocks: readonly UserBlock[],
  { cacheMarks, cacheBreakpoints }: Quirks,
): string | OpenAI.ChatCompletionContentPart[] {
  if (!cacheMarks && !cacheBreakpoints && blocks.every((block) => block.type === "text"))
    return blocks.map(({ text }) => text).join("\n\n");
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
