import type Anthropic from "@anthropic-ai/sdk";
import type { Attempt } from "../adaptive.js";
import { brokenOff, stopOf } from "../endings.js";
import type { Separated } from "../markup.js";
import {
  type AssistantBlock,
  callsOf,
  NO_USAGE,
  promptTokens,
  type Source,
  type StopReason,
  textOf,
  type Usage,
} from "../messages.js";
import { ModelError, type ModelResponse } from "../model.js";
import { TextFilter } from "../text-filter.js";
import { withEstimates } from "../tokens.js";
import type { EncodedRequest, Kept } from "./request.js";

/** A content block being received. Tool input arrives as fragments of JSON. */
interface Draft {
  block: Anthropic.ContentBlock;
  json: string;
}

type Sent = Attempt & Pick<EncodedRequest, "prefix">;

/**
 * Builds the response from the SDK's events. Its `finalMessage()` would not do: that drops a stream without
 * `message_start`, and completes broken tool input, which must not run.
 */
export async function readStream(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  sent: Sent,
): Promise<ModelResponse> {
  const { request, quirks, cache, listener } = sent;
  const drafts = new Map<number, Draft>();
  let usage = NO_USAGE;
  let reason: string | undefined;
  let saidDone = false;
  let isAccepted = false;
  let shortWrites = 0;
  // Only the first event splits cache writes into five minutes and an hour. The rest is priced at an hour.
  const priced = (): Usage =>
    cache.preamble === "1h"
      ? { ...usage, hourCacheWrite: Math.max(0, usage.cacheWrite - shortWrites) }
      : usage;
  const text = new TextFilter(listener, quirks.startsThinking);

  for await (const event of events) {
    switch (event.type) {
      case "message_start":
        usage = updateUsage(usage, event.message.usage);
        shortWrites = event.message.usage?.cache_creation?.ephemeral_5m_input_tokens ?? 0;
        break;
      case "content_block_start": {
        const block = event.content_block;
        if (block.type !== "text") listener.onOutput?.();
        drafts.set(event.index, { block, json: "" });
        if (block.type === "text" && block.text) text.push(block.text);
        if (block.type === "thinking") text.expectAnswer();
        break;
      }
      case "content_block_delta": {
        const draft = drafts.get(event.index);
        if (draft) applyDelta(draft, event.delta);
        if (event.delta.type === "text_delta") text.push(event.delta.text);
        break;
      }
      case "message_delta":
        usage = updateUsage(usage, event.usage);
        reason = event.delta.stop_reason ?? reason;
        break;
      case "message_stop":
        saidDone = true;
        break;
    }
    // llama.cpp may leave out `message_start`.
    if (!isAccepted) listener.onAccepted(promptTokens(usage) > 0 ? priced() : undefined);
    isAccepted = true;
  }
  const received = [...drafts.values()];
  // Some gateways never give a reason, not even when the output has run into its limit.
  if (saidDone && received.length > 0)
    reason ??= usage.output < request.maxOutputTokens ? "end_turn" : "max_tokens";
  if (!reason) throw brokenOff();
  usage = withEstimates(priced(), request, received.map(writtenIn).join(""));
  listener.onBilled?.(usage);

  const ending = stopOf(reason);
  const wasCutOff = ending === "max_tokens" || ending === "context_full";
  const separated = text.end(!wasCutOff);
  if (ending === "context_full" && separated.answer === "") throw new ModelError("too_long", { reason });
  const stop = separated.hasLeaked && ending !== "refusal" ? "malformed" : ending;
  if (stop === "refusal" || stop === "malformed") return { content: [], stop, usage, sources: [] };
  const blocks = received
    .filter(({ block }) => !wasCutOff || block.type === "text")
    .flatMap((draft) => decode(draft, sent));
  const content = withAnswerAlone(blocks, separated, sent);
  return { content, stop: reconcile(stop, content), usage, sources: citedSources(received) };
}

function writtenIn({ block, json }: Draft): string {
  if (block.type === "thinking") return block.thinking;
  return block.type === "text" ? block.text : json;
}

/** Removes thinking that came as text from the answer, and keeps it for the turn's later steps. */
function withAnswerAlone(
  blocks: AssistantBlock[],
  { answer, thinking }: Separated,
  sent: Sent,
): AssistantBlock[] {
  if (textOf(blocks).trim() === answer.trim()) return blocks;
  const calls = callsOf(blocks);
  return [
    ...blocks.filter(({ type }) => type === "opaque"),
    ...(thinking !== "" && calls.length > 0 ? [keep({ type: "text", text: thinking }, sent)] : []),
    ...(answer.trim() === "" ? [] : [{ type: "text" as const, text: answer }]),
    ...calls,
  ];
}

function applyDelta(draft: Draft, delta: Anthropic.RawContentBlockDelta): void {
  const { block } = draft;
  if (delta.type === "input_json_delta") {
    draft.json += delta.partial_json;
  } else if (block.type === "text") {
    if (delta.type === "text_delta") block.text += delta.text;
    if (delta.type === "citations_delta") block.citations = [...(block.citations ?? []), delta.citation];
  } else if (block.type === "thinking") {
    if (delta.type === "thinking_delta") block.thinking += delta.thinking;
    if (delta.type === "signature_delta") block.signature = delta.signature;
  }
}

/** Counts are totals so far, and a missing one is unchanged. */
function updateUsage(
  usage: Usage,
  reported: Anthropic.Usage | Anthropic.MessageDeltaUsage | undefined,
): Usage {
  if (!reported) return usage;
  return {
    input: reported.input_tokens || usage.input,
    cacheRead: reported.cache_read_input_tokens ?? usage.cacheRead,
    cacheWrite: reported.cache_creation_input_tokens ?? usage.cacheWrite,
    output: reported.output_tokens ?? usage.output,
    searches: reported.server_tool_use?.web_search_requests ?? usage.searches,
  };
}

function keep(block: Kept["block"], { model, prefix, quirks }: Sent): AssistantBlock {
  const lasts = quirks.reasoning === "always" && block.type === "thinking";
  return { type: "opaque", model, data: { prefix: prefix(), block }, ...(lasts && { lasting: true }) };
}

function decode({ block, json }: Draft, sent: Sent): AssistantBlock[] {
  switch (block.type) {
    case "text": {
      if (block.text === "") return [];
      const { citations, text } = block;
      return [
        ...(citations?.length ? [keep({ type: "citations", citations }, sent)] : []),
        { type: "text", text },
      ];
    }
    case "tool_use": {
      const input = json || JSON.stringify(block.input ?? {});
      return [{ type: "tool_call", id: block.id, name: block.name, arguments: input }];
    }
    case "server_tool_use":
      return [keep({ ...block, input: json ? JSON.parse(json) : block.input }, sent)];
    default:
      return [keep({ ...block }, sent)];
  }
}

/** Callers may rely on "tool_calls" coming with calls, and "end" without. */
function reconcile(stop: StopReason, content: AssistantBlock[]): StopReason {
  if (callsOf(content).length > 0) return "tool_calls";
  return stop === "tool_calls" ? "malformed" : stop;
}

function citedSources(drafts: Draft[]): Source[] {
  const cited = drafts
    .flatMap(({ block }) => (block.type === "text" ? (block.citations ?? []) : []))
    .filter((citation) => citation.type === "web_search_result_location");
  return [...new Map(cited.map(({ title, url }) => [url, { title: title || url, url }])).values()];
}
