import type Anthropic from "@anthropic-ai/sdk";
import type { Kept } from "./anthropic-request.js";
import {
  type AssistantBlock,
  callsOf,
  NO_USAGE,
  type Source,
  type StopReason,
  type Usage,
} from "./messages.js";
import { ModelError, type ModelResponse, type StreamListener } from "./model.js";

/** A content block being received. Tool input arrives as fragments of JSON. */
interface Draft {
  block: Anthropic.ContentBlock;
  json: string;
}

interface Origin {
  model: string;
  prefix: string;
}

const STOPS: Record<Anthropic.StopReason, StopReason> = {
  end_turn: "end",
  stop_sequence: "end",
  tool_use: "tool_calls",
  max_tokens: "max_tokens",
  model_context_window_exceeded: "context_full",
  pause_turn: "paused",
  refusal: "refusal",
  schema_enforcement_failed: "malformed",
};

/** Reads raw events: the SDK's own accumulator does work on every delta that nothing here needs. */
export async function readStream(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  listener: StreamListener,
  origin: Origin,
): Promise<ModelResponse> {
  const drafts = new Map<number, Draft>();
  let usage = NO_USAGE;
  let reason: Anthropic.StopReason | null = null;

  for await (const event of events) {
    switch (event.type) {
      case "message_start":
        usage = updateUsage(usage, event.message.usage);
        listener.onAccepted(usage);
        break;
      case "content_block_start": {
        const block = event.content_block;
        drafts.set(event.index, { block, json: "" });
        if (block.type === "text" && block.text) listener.onText(block.text);
        break;
      }
      case "content_block_delta": {
        const draft = drafts.get(event.index);
        if (draft) applyDelta(draft, event.delta);
        if (event.delta.type === "text_delta") listener.onText(event.delta.text);
        break;
      }
      case "message_delta":
        usage = updateUsage(usage, event.usage);
        reason = event.delta.stop_reason ?? reason;
        break;
    }
  }
  if (reason === null) throw new ModelError("unavailable", { cause: new Error("The stream ended early.") });

  const stop = STOPS[reason] ?? "end";
  if (stop === "refusal" || stop === "malformed") return { content: [], stop, usage, sources: [] };
  const wasCutOff = stop === "max_tokens" || stop === "context_full";
  const content = [...drafts.values()]
    .filter(({ block }) => !wasCutOff || block.type === "text")
    .flatMap((draft) => decode(draft, origin));
  return { content, stop: reconcile(stop, content), usage, sources: citedSources([...drafts.values()]) };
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
function updateUsage(usage: Usage, reported: Anthropic.Usage | Anthropic.MessageDeltaUsage): Usage {
  return {
    input: reported.input_tokens ?? usage.input,
    cacheRead: reported.cache_read_input_tokens ?? usage.cacheRead,
    cacheWrite: reported.cache_creation_input_tokens ?? usage.cacheWrite,
    output: reported.output_tokens ?? usage.output,
    searches: reported.server_tool_use?.web_search_requests ?? usage.searches,
  };
}

function decode({ block, json }: Draft, { model, prefix }: Origin): AssistantBlock[] {
  const keep = (kept: Kept["block"]): AssistantBlock => ({
    type: "opaque",
    model,
    data: { prefix, block: kept },
  });
  switch (block.type) {
    case "text": {
      if (block.text === "") return [];
      const { citations, text } = block;
      return [...(citations?.length ? [keep({ type: "citations", citations })] : []), { type: "text", text }];
    }
    case "tool_use":
      return [
        {
          type: "tool_call",
          id: block.id,
          name: block.name,
          arguments: json || JSON.stringify(block.input ?? {}),
        },
      ];
    case "server_tool_use":
      return [keep({ ...block, input: json ? JSON.parse(json) : block.input })];
    default:
      return [keep({ ...block })];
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
