import type OpenAI from "openai";
import { parseJson } from "../../base/json.js";
import type { Attempt } from "../adaptive.js";
import { brokenOff, stopOf, stopWithCalls, withUniqueIds } from "../endings.js";
import { reportedError } from "../faults.js";
import type { AssistantBlock, StopReason, ToolCall, Usage } from "../messages.js";
import { ModelError, type ModelResponse } from "../model.js";
import { TextFilter } from "../text-filter.js";
import { weightOf, withEstimates } from "../tokens.js";
import type { Kept, Reasoning } from "./request.js";
import { type ReportedUsage, readUsage, reasoningBlock } from "./wire.js";

type CallFragment = OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall & { extra_content?: unknown };
type Delta = OpenAI.ChatCompletionChunk.Choice.Delta & Reasoning;
/** Kimi reports usage inside the choice, and OpenRouter an error. */
type Choice = OpenAI.ChatCompletionChunk.Choice & { usage?: ReportedUsage; error?: unknown };

/** Our estimate of a text's tokens is at most this many times a provider's count. */
const MAX_OVERESTIMATE = 2;

/** Puts a response together from its chunks. The SDK's helper would keep only the last bit of reasoning. */
export class Completion {
  readonly #text: TextFilter;
  readonly #reasoning: Reasoning = {};
  readonly #calls: ToolCall[] = [];
  readonly #callAt = new Map<number | undefined, ToolCall>();
  readonly #extras = new Map<ToolCall, unknown>();
  /** Everything that the model wrote, for when the server reports no usage. */
  #written = "";
  #thinkingTokens = 0;
  #finish: string | undefined;
  #hasRefused = false;
  #usage: ReportedUsage | undefined;
  /** Usage came once, at the end. Usage in every chunk does not show that the stream is complete. */
  #hasClosingUsage = false;

  constructor(private readonly attempt: Attempt) {
    this.#text = new TextFilter(attempt.listener, attempt.quirks.startsThinking);
  }

  /** Some servers leave thinking out of the limit on output. Only hanging up stops its cost. */
  get isPastLimit(): boolean {
    return !this.#finish && this.#thinkingTokens > MAX_OVERESTIMATE * this.attempt.request.maxOutputTokens;
  }

  add(chunk: OpenAI.ChatCompletionChunk): void {
    const choice: Choice | undefined = chunk.choices?.[0];
    const writtenBefore = this.#written.length;
    this.#addDelta(choice?.delta ?? {});
    if (choice?.finish_reason) this.#finish = choice.finish_reason;

    const usage = chunk.usage ?? choice?.usage;
    const isSilent = this.#written.length === writtenBefore;
    if (!isSilent) this.attempt.listener.onOutput?.();
    this.#hasClosingUsage =
      isSilent && writtenBefore > 0 && (this.#hasClosingUsage || Boolean(usage && !this.#usage));
    if (usage) this.#usage = { ...this.#usage, ...usage };
    if (this.#usage && (this.#finish || this.#hasClosingUsage))
      this.attempt.listener.onBilled?.(this.#countUsage());
    if (choice?.error) throw reportedError(choice.error);
  }

  finish(saidDone: boolean): ModelResponse {
    const ending = this.#ending(saidDone);
    const { answer, thinking, hasLeaked } = this.#text.end(ending === "end" || ending === "tool_calls");
    const hasAnswer = answer.trim() !== "";
    if (ending === "context_full" && !hasAnswer) throw new ModelError("too_long", { reason: this.#finish });
    const stop = stopWithCalls(ending, this.attempt.request, { calls: this.#calls, hasAnswer, hasLeaked });

    const content: AssistantBlock[] = [];
    if (stop !== "refusal" && stop !== "malformed") {
      const extras = this.#calls.map((call) => this.#extras.get(call) ?? null);
      const data: Kept = {
        ...this.#reasoning,
        // Only the later steps of this turn have a use for it.
        ...(stop === "tool_calls" && thinking !== "" && { inline: thinking }),
        ...(this.#extras.size > 0 && { extras }),
      };
      if (Object.keys(data).length > 0) content.push(reasoningBlock(this.attempt, data));
      if (hasAnswer) content.push({ type: "text", text: answer });
      if (stop === "tool_calls") content.push(...withUniqueIds(this.#calls));
    }
    return { content, stop, usage: this.#countUsage(), sources: [] };
  }

  #ending(saidDone: boolean): StopReason {
    if (this.#hasRefused) return "refusal";
    if (this.#finish) return stopOf(this.#finish);
    if (this.isPastLimit) return "max_tokens";
    // Some gateways never give a reason, not even when the output has run into its limit.
    if (this.#written === "" || !(saidDone || this.#hasClosingUsage)) throw brokenOff();
    if ((this.#usage?.completion_tokens ?? 0) >= this.attempt.request.maxOutputTokens) return "max_tokens";
    if (!this.#calls.every((call) => isJson(call.arguments || "{}"))) throw brokenOff();
    return "end";
  }

  #addDelta(delta: Delta): void {
    if (delta.refusal) this.#hasRefused = true;
    for (const field of ["reasoning_content", "reasoning"] as const) {
      if (!delta[field]) continue;
      this.#reasoning[field] = (this.#reasoning[field] ?? "") + delta[field];
      this.#text.expectAnswer();
    }
    if (delta.content) this.#text.push(delta.content);
    const thinking = delta.reasoning_content || delta.reasoning || "";
    this.#thinkingTokens += weightOf(thinking);
    this.#written += thinking + (delta.content ?? "");
    for (const detail of delta.reasoning_details ?? []) this.#addDetail(detail);
    for (const fragment of delta.tool_calls ?? []) this.#addFragment(fragment);
  }

  #addFragment({ index, id, function: part, extra_content: extra }: CallFragment): void {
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
    if (extra) this.#extras.set(call, extra);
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

  #countUsage(): Usage {
    return withEstimates(readUsage(this.#usage ?? {}), this.attempt.request, this.#written);
  }
}

function isJson(text: string): boolean {
  return parseJson(text) !== undefined;
}
