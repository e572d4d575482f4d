import { randomUUID } from "node:crypto";
import type { Source } from "../../../src/models/messages.js";
import { type AnthropicBody, allBlocks, checkSignatures, openSearch, seal } from "./anthropic-rules.js";
import { argumentsOf, cut, demand, type Events } from "./server.js";
import type { RecordedRequest, Reply } from "./types.js";

const STOPS = {
  end: "end_turn",
  tool_calls: "tool_use",
  max_tokens: "max_tokens",
  context_full: "model_context_window_exceeded",
  paused: "pause_turn",
  refusal: "refusal",
  malformed: "schema_enforcement_failed",
};

function event(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
}

function jsonDeltas(json: string): object[] {
  return cut(json === "{}" ? "" : json, 24).map((partial_json) => ({
    type: "input_json_delta",
    partial_json,
  }));
}

export function anthropicEvents(
  { body, usage, tools }: RecordedRequest<AnthropicBody>,
  reply: Reply,
): Events {
  let index = -1;
  const open = (content_block: object) => event("content_block_start", { index: ++index, content_block });
  const add = (delta: object) => event("content_block_delta", { index, delta });
  const close = () => event("content_block_stop", { index });
  const block = (start: object, deltas: object[] = []) => open(start) + deltas.map(add).join("") + close();
  const caller = { type: "direct" };
  const results = (tool_use_id: string, found: Source[]) =>
    block({
      type: "web_search_tool_result",
      tool_use_id,
      caller,
      content: found.map((page) => ({
        type: "web_search_result",
        ...page,
        encrypted_content: seal(page.url),
      })),
    });

  const { search, calls = [], thinking = "" } = reply;
  demand(!search || tools.includes("web_search"), "The script searches, but the request offers no search.");
  const found = search?.results ?? [];
  const paused = openSearch(allBlocks(body));
  let beforeText = "";
  if (paused) {
    beforeText += results(paused, found);
  } else {
    if (thinking !== false) {
      beforeText += block({ type: "thinking", thinking: "", signature: "" }, [
        ...cut(thinking, 64).map((piece) => ({ type: "thinking_delta", thinking: piece })),
        {
          type: "signature_delta",
          signature: body.model.includes("claude") ? checkSignatures(body)(thinking) : seal(thinking),
        },
      ]);
    }
    if (search) {
      const id = newId("srvtoolu");
      const use = { type: "server_tool_use", id, name: "web_search", input: {}, caller };
      beforeText += block(use, jsonDeltas(JSON.stringify({ query: search.query })));
      if (reply.stop !== "paused") beforeText += results(id, found);
    }
  }

  let closing = "";
  if (reply.text?.length) {
    beforeText += open({ type: "text", text: "", citations: null });
    for (const page of found) {
      const citation = { type: "web_search_result_location", ...page, cited_text: "", encrypted_index: "0" };
      closing += add({ type: "citations_delta", citation });
    }
    closing += close();
  }
  const textIndex = index;
  for (const call of calls) {
    const use = { type: "tool_use", id: call.id ?? newId("toolu"), name: call.name, input: {}, caller };
    closing += block(use, jsonDeltas(argumentsOf(call)));
  }
  closing += event("message_delta", {
    delta: {
      stop_reason: STOPS[reply.stop ?? (calls.length > 0 ? "tool_calls" : "end")],
      stop_sequence: null,
    },
    usage: { output_tokens: usage.output, server_tool_use: { web_search_requests: usage.searches } },
  });

  const message = {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model: body.model,
    content: [],
    stop_reason: null,
    usage: {
      input_tokens: usage.input,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      cache_creation: {
        ephemeral_5m_input_tokens: usage.cacheWrite - (usage.hourCacheWrite ?? 0),
        ephemeral_1h_input_tokens: usage.hourCacheWrite ?? 0,
      },
      output_tokens: 1,
    },
  };
  // Only the benchmark's baseline does without a stream, and it needs nothing but text.
  const content = [{ type: "text", text: [reply.text ?? ""].flat().join("") }];
  return {
    whole: body.stream ? undefined : JSON.stringify({ ...message, content, stop_reason: "end_turn" }),
    opening: event("message_start", { message }) + event("ping"),
    beforeText,
    chunk: (text) => event("content_block_delta", { index: textIndex, delta: { type: "text_delta", text } }),
    closing: closing + event("message_stop"),
    overload: event("error", { error: { type: "overloaded_error", message: "Overloaded" } }),
  };
}
