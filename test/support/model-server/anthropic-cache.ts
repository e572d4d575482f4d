import { createHash } from "node:crypto";
import { NO_USAGE, type Usage } from "../../../src/models/messages.js";
import { type AnthropicBody, allBlocks, type Block, withoutMarker } from "./anthropic-rules.js";
import { countTokens, IMAGE_TOKENS } from "./server.js";

const LOOKBACK_BLOCKS = 20;
const TTL_MS = 5 * 60_000;
const BLOCK_OVERHEAD = 3;

function tokensOf(part: Block | NonNullable<AnthropicBody["tools"]>[number]): number {
  if ("source" in part) return IMAGE_TOKENS;
  if ("text" in part) return BLOCK_OVERHEAD + countTokens(part.text);
  if ("thinking" in part) return BLOCK_OVERHEAD + countTokens(part.thinking);
  return countTokens(withoutMarker(part));
}

export function countPrompt(body: AnthropicBody): number {
  const parts = [...(body.tools ?? []), ...(body.system ?? []), ...allBlocks(body)];
  return parts.reduce((sum, part) => sum + tokensOf(part), 0);
}

/** The documented rules: entries are written at breakpoints only, and each looks back 20 blocks. */
export class PromptCache {
  /** In order of expiry. */
  readonly #expiries = new Map<string, number>();

  count(body: AnthropicBody, minimum: number, now: number): Usage {
    for (const [key, expiry] of this.#expiries) {
      if (expiry > now) break;
      this.#expiries.delete(key);
    }
    const prefixes = prefixesOf(body);
    const breakpoints = prefixes.filter(({ isMarked, tokens }) => isMarked && tokens >= minimum);
    const hits = breakpoints.flatMap((breakpoint) => {
      const end = prefixes.indexOf(breakpoint) + 1;
      const reach = prefixes.slice(Math.max(0, end - LOOKBACK_BLOCKS), end);
      return reach.findLast(({ key }) => this.#expiries.has(key)) ?? [];
    });
    for (const { key } of [...hits, ...breakpoints]) {
      this.#expiries.delete(key);
      this.#expiries.set(key, now + TTL_MS);
    }
    const cacheRead = Math.max(0, ...hits.map(({ tokens }) => tokens));
    const cached = breakpoints.at(-1)?.tokens ?? 0;
    const input = (prefixes.at(-1)?.tokens ?? 0) - cached;
    return { ...NO_USAGE, input, cacheRead, cacheWrite: cached - cacheRead };
  }
}

function prefixesOf(body: AnthropicBody): { key: string; tokens: number; isMarked: boolean }[] {
  const hasImages = allBlocks(body).some(({ type }) => type === "image");
  // Changing any of these voids the cached messages, but not the tools or the system prompt.
  const mode = JSON.stringify([
    body.tool_choice?.type ?? "auto",
    body.thinking,
    body.output_config,
    hasImages,
  ]);
  const parts = [
    ...[...(body.tools ?? []), ...(body.system ?? [])].map((part) => ({ salt: "", part })),
    ...body.messages.flatMap(({ role, content }) => content.map((part) => ({ salt: mode + role, part }))),
  ];
  const hash = createHash("sha1").update(body.model);
  let tokens = 0;
  return parts.map(({ salt, part }) => {
    tokens += tokensOf(part);
    hash.update(salt + withoutMarker(part));
    return { key: hash.copy().digest("base64"), tokens, isMarked: "cache_control" in part };
  });
}
