import { createHash } from "node:crypto";
import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { Attempt } from "../adaptive.js";
import { cacheMark, type Lifetime } from "../cache.js";
import type { AssistantBlock, Message, UserBlock } from "../messages.js";
import type { ModelRequest } from "../model.js";
import { effortFor, type Quirks } from "../quirks.js";
import { CONTINUE, wellFormedDeep } from "../tidy.js";

type Block = Anthropic.ContentBlockParam;
type WireMessage = { role: "user" | "assistant"; content: Block[] };

/**
 * What an opaque block holds: thinking, a search, its results, or the citations of the text after it.
 * Claude signs thinking over everything before it, so `prefix` is a fingerprint of just that.
 */
const keptSchema = z.object({ prefix: z.string(), block: z.looseObject({ type: z.string() }) });
export type Kept = z.infer<typeof keptSchema>;

export interface EncodedRequest {
  body: Anthropic.MessageCreateParamsStreaming;
  /** The fingerprint to keep with the response's opaque blocks. */
  prefix(): string;
}

export function encodeRequest({ request, settings, quirks, cache }: Attempt): EncodedRequest {
  const tools = encodeTools(request);
  const transcript = new Transcript([request.system, tools], quirks);

  let lastTurnStart: Block | undefined;
  for (const turn of request.history) {
    lastTurnStart = turn.map((message) => transcript.add(message, false))[0];
  }
  const historyEnd = transcript.lastBlock;

  const requestEnds = [lastTurnStart];
  // If the prompt ends on a message that later turns leave out, the cache breakpoint goes before it.
  let beforePassing: Block | undefined;
  const end = (): Block | undefined => beforePassing ?? transcript.lastBlock;
  for (const [index, message] of request.current.entries()) {
    if (message.role === "assistant") requestEnds.push(end());
    beforePassing = message.role === "user" && message.isPassing ? end() : undefined;
    transcript.add(message, quirks.reasoning !== "never" && !leavesSearchOpen(request.current, index));
  }
  transcript.endOnUser();

  // Claude allows four cache breakpoints. One is on the system prompt, and survives a trimmed history.
  // The history's end serves the next turn, where this turn's thinking is gone. A breakpoint looks back
  // only 20 blocks, so the last one that an earlier request wrote and that still holds is marked again.
  const breakpoints = new Set([historyEnd, requestEnds.at(-1), end()]);
  // The next turn repeats this prompt only up to the model's first step, so the rest is cached briefly.
  const lasting = new Set([historyEnd, lastTurnStart, requestEnds[1] ?? end()]);
  const lifetimeAt = (block: Block): Lifetime =>
    cache.messages === "1h" && !lasting.has(block) ? "5m" : cache.messages;
  const messages = transcript.messages.map(({ role, content }) => ({
    role,
    content: content.map((block) =>
      breakpoints.has(block) && canCache(block) ? { ...block, ...cacheMark(lifetimeAt(block)) } : block,
    ),
  }));

  const effort = effortFor(quirks, settings.effort);
  const body: Anthropic.MessageCreateParamsStreaming = {
    model: settings.name,
    max_tokens: request.maxOutputTokens,
    stream: true,
    ...(tools.length > 0 && { tools, tool_choice: { type: request.toolChoice } }),
    ...(request.system !== "" && {
      system: [{ type: "text", text: request.system, ...cacheMark(cache.preamble) }],
    }),
    ...(effort && { output_config: { effort } }),
    messages,
  };
  return { body, prefix: () => transcript.fingerprint() };
}

function encodeTools({ tools, maxSearches }: ModelRequest): Anthropic.ToolUnion[] {
  const own = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema as Anthropic.Tool.InputSchema,
  }));
  // An operator's tool of the same name wins. This version searches directly, with no code execution.
  if (maxSearches === 0 || tools.some(({ name }) => name === "web_search")) return own;
  return [...own, { type: "web_search_20250305", name: "web_search", max_uses: maxSearches }];
}

/** The messages so far in wire form, with a running fingerprint of them. */
class Transcript {
  readonly messages: WireMessage[] = [];
  readonly #hash = createHash("sha256");
  /** Hashed only when a fingerprint is wanted, which keeps that work from delaying a turn's first request. */
  readonly #unhashed: [role: string, content: unknown][];
  #isSearching = false;

  constructor(
    preamble: unknown,
    private readonly quirks: Quirks,
  ) {
    this.#unhashed = [["", preamble]];
  }

  get lastBlock(): Block | undefined {
    return this.messages.at(-1)?.content.at(-1);
  }

  fingerprint(): string {
    for (const [role, content] of this.#unhashed.splice(0))
      this.#hash.update(role).update(JSON.stringify(content));
    return this.#hash.copy().digest("base64url").slice(0, 22);
  }

  /** Appends a message, and returns the transcript's last block. */
  add(message: Message, replay: boolean): Block | undefined {
    if (message.role === "user") {
      this.#append("user", message.content.map(encodeUserBlock));
    } else if (message.role === "tool") {
      const results = message.answers.map(
        ({ callId, content, isError }): Block => ({
          type: "tool_result",
          tool_use_id: callId,
          content,
          ...(isError && { is_error: true }),
        }),
      );
      this.#append("user", results);
    } else {
      if (replay) this.endOnUser();
      const blocks = encodeAssistant(message.content, replay ? this.fingerprint() : undefined);
      const isDemanded = this.quirks.reasoning === "always";
      this.#append("assistant", isDemanded ? withThinking(blocks, message.content, this.quirks) : blocks);
    }
    return this.lastBlock;
  }

  /** Makes the transcript end on a user message. Only a paused search may end on the model's own. */
  endOnUser(): void {
    if (this.messages.at(-1)?.role === "assistant" && !this.#isSearching) {
      this.#append("user", [{ type: "text", text: CONTINUE }]);
    }
  }

  #append(role: WireMessage["role"], blocks: Block[]): void {
    if (blocks.length === 0) return;
    const last = this.messages.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else this.messages.push({ role, content: blocks });
    for (const block of blocks) this.#unhashed.push([role, outlineOf(block)]);
    this.#isSearching = blocks.some(
      ({ type }) => type === "server_tool_use" || type === "web_search_tool_result",
    );
  }
}

/** Enough to tell one image from another, without hashing megabytes on every call. */
function outlineOf(block: Block): unknown {
  if (block.type !== "image" || block.source.type !== "base64") return block;
  const { data } = block.source;
  return [data.length, data.slice(-1024)];
}

function encodeUserBlock(block: UserBlock): Block {
  if (block.type === "text") return block;
  return { type: "image", source: { type: "base64", media_type: block.mediaType, data: block.base64 } };
}

function encodeAssistant(content: readonly AssistantBlock[], prefix: string | undefined): Block[] {
  const valid = content.map((block) => (prefix ? readKept(block) : undefined));
  const replayed = valid.map((kept) => (kept?.prefix === prefix ? wellFormedDeep(kept?.block) : undefined));
  const blocks = content.flatMap((block, index): Block[] => {
    if (block.type === "tool_call") {
      return [{ type: "tool_use", id: block.id, name: block.name, input: JSON.parse(block.arguments) }];
    }
    if (block.type === "text") {
      const before = replayed[index - 1];
      return [before?.type === "citations" ? ({ ...before, ...block } as Block) : block];
    }
    const own = replayed[index];
    return own && own.type !== "citations" ? [own as unknown as Block] : [];
  });
  // A message may not end on thinking, as one that ran out of tokens does.
  return blocks.slice(0, blocks.findLastIndex(canCache) + 1);
}

/** For servers that reject a tool call sent back without its thinking, and check no signature. */
function withThinking(blocks: Block[], content: readonly AssistantBlock[], quirks: Quirks): Block[] {
  if (blocks.length === 0 || !blocks.every(canCache)) return blocks;
  const own = content.flatMap((block) => readKept(block)?.block ?? []) as unknown as Block[];
  const thinking = wellFormedDeep(own.filter((block) => !canCache(block)));
  if (thinking.length > 0 || !blocks.some(({ type }) => type === "tool_use")) return [...thinking, ...blocks];
  return [{ type: "thinking", thinking: quirks.missingReasoning, signature: "" }, ...blocks];
}

function readKept(block: AssistantBlock): Kept | undefined {
  return block.type === "opaque" ? keptSchema.safeParse(block.data).data : undefined;
}

/** Whether the message starts a web search whose result never came. */
function leavesSearchOpen(turn: readonly Message[], index: number): boolean {
  const keptIn = (messages: readonly Message[]): Kept["block"][] =>
    messages
      .flatMap((message) => (message.role === "assistant" ? message.content : []))
      .flatMap((block) => readKept(block)?.block ?? []);
  const searches = keptIn(turn.slice(index, index + 1)).filter(({ type }) => type === "server_tool_use");
  if (searches.length === 0 || turn.slice(index + 1).every(({ role }) => role === "tool")) return false;
  const answered = new Set(keptIn(turn.slice(index)).map((block) => block.tool_use_id));
  return searches.some(({ id }) => !answered.has(id));
}

function canCache(block: Block): boolean {
  return block.type !== "thinking" && block.type !== "redacted_thinking";
}
