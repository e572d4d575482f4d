import { randomUUID } from "node:crypto";
import type OpenAI from "openai";
import { type AssistantBlock, NO_USAGE, type StopReason, type ToolCall, type Usage } from "./messages.js";
import { ModelError, type ModelResponse } from "./model.js";
import type { Body, Reasoning } from "./openai-request.js";
import { TextFilter } from "./openai-text.js";
import { estimateTokens } from "./tokens.js";

type Delta = OpenAI.ChatCompletionChunk.Choice.Delta & Reasoning;
type CallFragment = OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall;
type ReportedUsage = Partial<OpenAI.CompletionUsage> & {
  prompt_cache_hit_tokens?: number;
  prompt_tokens_details?: { cache_write_tokens?: number };
};

const TOKENS_PER_IMAGE = 1600;

/** Puts a response together from its chunks. The SDK's helper would keep only the last bit of reasoning. */
export class Completion {
  readonly #text: TextFilter;
  readonly #reasoning: Reasoning = {};
  readonly #calls: ToolCall[] = [];
  readonly #callAt = new Map<number | undefined, ToolCall>();
  /** Everything that the model wrote, for when the server reports no usage. */
  #written = "";
  #finish: string | undefined;
  #hasRefused = false;
  #usage: ReportedUsage = {};

  constructor(onText: (delta: string) => void) {
    this.#text = new TextFilter(onText);
  }

  add(chunk: OpenAI.ChatCompletionChunk): void {
    if (chunk.usage) this.#usage = chunk.usage;
    const choice = chunk.choices?.[0];
    if (choice?.finish_reason) this.#finish = choice.finish_reason;
    const delta: Delta = choice?.delta ?? {};
    if (delta.refusal) this.#hasRefused = true;
    if (delta.content) this.#text.push(delta.content);
    this.#written += (delta.reasoning_content || delta.reasoning || "") + (delta.content ?? "");
    for (const field of ["reasoning_content", "reasoning"] as const) {
      if (delta[field]) this.#reasoning[field] = (this.#reasoning[field] ?? "") + delta[field];
    }
    for (const detail of delta.reasoning_details ?? []) this.#addDetail(detail);
    for (const fragment of delta.tool_calls ?? []) this.#addFragment(fragment);
  }

  finish(body: Body, model: string, reasoningLasts: boolean): ModelResponse {
    // DeepSeek and OpenRouter end a stream with these reasons when they fail.
    if (!this.#finish || this.#finish === "insufficient_system_resource" || this.#finish === "error") {
      throw new ModelError("unavailable", { cause: new Error("The stream ended early.") });
    }
    this.#text.end();
    const calls = body.tools && body.tool_choice !== "none" ? this.#calls : [];
    const stop = this.#stop(calls);
    const content: AssistantBlock[] = [];
    if (stop !== "refusal" && stop !== "malformed") {
      if (Object.keys(this.#reasoning).length > 0)
        content.push({
          type: "opaque",
          model,
          data: this.#reasoning,
          ...(reasoningLasts && { lasting: true }),
        });
      if (this.#text.answer.trim() !== "") content.push({ type: "text", text: this.#text.answer });
      if (stop === "tool_calls") content.push(...withUniqueIds(calls));
    }
    return { content, stop, usage: this.#countUsage(body), sources: [] };
  }

  #stop(allowedCalls: ToolCall[]): StopReason {
    if (this.#hasRefused || this.#finish === "content_filter") return "refusal";
    if (this.#text.hasLeaked) return "malformed";
    if (this.#finish === "length") return "max_tokens";
    // Several servers say "stop" after calls, so the calls decide.
    if (allowedCalls.length > 0) return "tool_calls";
    const meantToCall = this.#calls.length > 0 || this.#finish === "tool_calls";
    return meantToCall && this.#text.answer.trim() === "" ? "malformed" : "end";
  }

  #addFragment({ index, id, function: part }: CallFragment): void {
    let call = this.#callAt.get(index);
    // Some servers give every call the same index, or none: a new id or a fresh start tells them apart.
    const hasNewId = id && call?.id && id !== call.id;
    const startsAfresh =
      part?.name && call?.name && isJson(call.arguments) && part.arguments?.startsWith("{");
    if (!call || (hasNewId && part?.name) || startsAfresh) {
      call = { type: "tool_call", id: "", name: "", arguments: "" };
      this.#calls.push(call);
      this.#callAt.set(index, call);
    }
    call.id ||= id ?? "";
    call.name ||= part?.name ?? "";
    call.arguments += part?.arguments ?? "";
    this.#written += (part?.name ?? "") + (part?.arguments ?? "");
  }

  /** OpenRouter streams a signed block of reasoning in pieces, and wants it back whole. */
  #addDetail(detail: Record<string, unknown>): void {
    this.#reasoning.reasoning_details ??= [];
    const details = this.#reasoning.reasoning_details;
    const last = details.at(-1);
    if (last?.type === "reasoning.text" && detail.type === last.type && detail.index === last.index) {
      Object.assign(last, detail, {
        text: `${last.text ?? ""}${detail.text ?? ""}`,
        signature: detail.signature || last.signature,
      });
    } else {
      details.push(detail);
    }
  }

  /** A missing count is estimated: counting it as zero would let spending pass its cap. */
  #countUsage(body: Body): Usage {
    const reported = this.#usage;
    const details = reported.prompt_tokens_details;
    const prompt = reported.prompt_tokens || estimatePrompt(body);
    const cacheRead = Math.min(prompt, reported.prompt_cache_hit_tokens ?? details?.cached_tokens ?? 0);
    const cacheWrite = Math.min(prompt - cacheRead, details?.cache_write_tokens ?? 0);
    const output = reported.completion_tokens || Math.max(1, estimateTokens(this.#written));
    return { ...NO_USAGE, input: prompt - cacheRead - cacheWrite, cacheRead, cacheWrite, output };
  }
}

function withUniqueIds(calls: ToolCall[]): ToolCall[] {
  return calls.map((call, position) => {
    const isUsable = call.id !== "" && calls.findIndex(({ id }) => id === call.id) === position;
    const id = isUsable ? call.id : `call_${randomUUID().replaceAll("-", "")}`;
    return { ...call, id, arguments: call.arguments.trim() || "{}" };
  });
}

function estimatePrompt({ messages, tools }: Body): number {
  let images = 0;
  const text = JSON.stringify([messages, tools], (key, value: unknown) => {
    if (key !== "image_url") return value;
    images += 1;
    return undefined;
  });
  return estimateTokens(text) + images * TOKENS_PER_IMAGE;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
