import { createHash } from "node:crypto";
import { NO_USAGE, type Usage } from "../../../src/models/messages.js";
import { type AnthropicBody, allBlocks, type Block, lastsAnHour, withoutMarker } from "./anthropic-rules.js";
import { countTokens, IMAGE_TOKENS } from "./server.js";

const LOOKBACK_BLOCKS = 20;
const TTL_MS = { short: 5 * 60_000, long: 60 * 60_000 };
const MAX_ENTRIES = 10_000;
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
  /** The least recently used first. */
  readonly #entries = new Map<string, { ttl: number; expiry: number }>();

  count(body: AnthropicBody, minimum: number, now: number): Usage {
    for (const key of this.#entries.keys()) {
      if (this.#entries.size <= MAX_ENTRIES) break;
      this.#entries.delete(key);
    }
    const isLive = (key: string) => (this.#entries.get(key)?.expiry ?? 0) > now;
    const prefixes = prefixesOf(body);
    const breakpoints = prefixes.filter(({ isMarked, tokens }) => isMarked && tokens >= minimum);
    const hits = breakpoints.flatMap((breakpoint) => {
      const end = prefixes.indexOf(breakpoint) + 1;
      const reach = prefixes.slice(Math.max(0, end - LOOKBACK_BLOCKS), end);
      return reach.findLast(({ key }) => isLive(key)) ?? [];
    });
    const cacheRead = Math.max(0, ...hits.map(({ tokens }) => tokens));
    // A hit renews an entry for as long as it was paid for. Only what lies past the longest hit is written.
    for (const { key, tokens, isLong } of [...hits, ...breakpoints]) {
      const written = tokens > cacheRead ? TTL_MS[isLong ? "long" : "short"] : TTL_MS.short;
      const ttl = (isLive(key) && this.#entries.get(key)?.ttl) || written;
      this.#entries.delete(key);
      this.#entries.set(key, { ttl, expiry: now + ttl });
    }
    const cached = breakpoints.at(-1)?.tokens ?? 0;
    const input = (prefixes.at(-1)?.tokens ?? 0) - cached;
    const hourCacheWrite = (breakpoints.findLast(({ isLong }) => isLong)?.tokens ?? 0) - cacheRead;
    return {
      ...NO_USAGE,
      input,
      cacheRead,
      cacheWrite: cached - cacheRead,
      ...(hourCacheWrite > 0 && { hourCacheWrite }),
    };
  }
}

function prefixesOf(
  body: AnthropicBody,
): { key: string; tokens: number; isMarked: boolean; isLong: boolean }[] {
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
    return {
      key: hash.copy().digest("base64"),
      tokens,
      isMarked: "cache_control" in part,
      isLong: lastsAnHour(part),
    };
  });
}
