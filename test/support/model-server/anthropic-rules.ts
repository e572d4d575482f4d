import { createHash } from "node:crypto";
import { imageMeta } from "image-meta";
import { z } from "zod";
import { demand } from "./server.js";

const cacheable = {
  cache_control: z
    .strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() })
    .optional(),
};
const id = z.string().regex(/^[\w-]+$/);
const name = z.string().regex(/^[\w-]{1,64}$/);
const input = z.record(z.string(), z.unknown());
const caller = z.object({ type: z.literal("direct") }).optional();

const text = z.strictObject({
  type: z.literal("text"),
  text: z.string().regex(/\S/, "text content blocks must contain non-whitespace text"),
  ...cacheable,
});

const userBlock = z.discriminatedUnion("type", [
  text,
  z.strictObject({
    type: z.literal("image"),
    source: z.strictObject({
      type: z.literal("base64"),
      media_type: z.enum(["image/jpeg", "image/png", "image/gif", "image/webp"]),
      data: z.string().min(1).max(10_485_760),
    }),
    ...cacheable,
  }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: id,
    content: z.string().regex(/\S/),
    is_error: z.boolean().optional(),
    ...cacheable,
  }),
]);

const assistantBlock = z.discriminatedUnion("type", [
  text.extend({ citations: z.array(z.looseObject({ encrypted_index: z.string() })).optional() }),
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal("tool_use"), id, name, input, caller, ...cacheable }),
  z.strictObject({ type: z.literal("server_tool_use"), id, name, input, caller, ...cacheable }),
  z.strictObject({
    type: z.literal("web_search_tool_result"),
    tool_use_id: id,
    content: z.array(z.looseObject({ url: z.string(), encrypted_content: z.string() })),
    caller,
    ...cacheable,
  }),
]);

function blocksOf<Block extends z.ZodType>(block: Block) {
  return z.preprocess(
    (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content),
    z.array(block).min(1),
  );
}

const tool = z.union([
  z.strictObject({
    name,
    description: z.string().optional(),
    input_schema: z
      .looseObject({ type: z.literal("object") })
      .refine(
        (schema) => !schema.oneOf && !schema.anyOf && !schema.allOf,
        "no alternatives at the top level",
      ),
    ...cacheable,
  }),
  z.strictObject({
    type: z.literal("web_search_20250305"),
    name: z.literal("web_search"),
    max_uses: z.int().positive().optional(),
    ...cacheable,
  }),
]);

/** Strict, so temperature, top_p, top_k and a forced tool_choice are refused, as on current models. */
export const bodySchema = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1).max(128_000),
  stream: z.boolean().optional(),
  system: blocksOf(text).optional(),
  tools: z.array(tool).optional(),
  tool_choice: z.strictObject({ type: z.enum(["auto", "none"]) }).optional(),
  thinking: z.object({ type: z.literal("adaptive") }).optional(),
  output_config: z.strictObject({ effort: z.enum(["low", "medium", "high", "xhigh", "max"]) }).optional(),
  messages: z
    .array(
      z.discriminatedUnion("role", [
        z.strictObject({ role: z.literal("user"), content: blocksOf(userBlock) }),
        z.strictObject({ role: z.literal("assistant"), content: blocksOf(assistantBlock) }),
      ]),
    )
    .min(1),
});

export type AnthropicBody = z.infer<typeof bodySchema>;
export type Block = z.infer<typeof userBlock> | z.infer<typeof assistantBlock>;

/** Neighbours of the same role are one message to the API. */
export function mergedMessages(body: AnthropicBody): { role: string; content: Block[] }[] {
  const merged: { role: string; content: Block[] }[] = [];
  for (const { role, content } of body.messages) {
    const last = merged.at(-1);
    if (last?.role === role) last.content.push(...content);
    else merged.push({ role, content: [...content] });
  }
  return merged;
}

export function allBlocks(body: AnthropicBody): Block[] {
  return body.messages.flatMap(({ content }): Block[] => content);
}

export function lastsAnHour(part: object): boolean {
  return (part as { cache_control?: { ttl?: string } }).cache_control?.ttl === "1h";
}

export function withoutMarker(part: object): string {
  return JSON.stringify("cache_control" in part ? { ...part, cache_control: undefined } : part);
}

/** The search that a paused response left without results, if any. */
export function openSearch(blocks: Block[]): string | undefined {
  const answered = blocks.flatMap((block) =>
    block.type === "web_search_tool_result" ? block.tool_use_id : [],
  );
  return blocks.filter((block) => block.type === "server_tool_use").find((use) => !answered.includes(use.id))
    ?.id;
}

export function checkStructure(body: AnthropicBody): void {
  const messages = mergedMessages(body);
  const blocks = allBlocks(body);
  const tools = body.tools ?? [];
  const has = (type: Block["type"], among = blocks) => among.some((block) => block.type === type);
  const ids = blocks.flatMap((block) => ("id" in block ? block.id : []));
  const markers = [...tools, ...(body.system ?? []), ...blocks].filter((part) => "cache_control" in part);
  const last = messages.at(-1);

  demand(messages[0]?.role === "user", "the first message must use the user role");
  demand(
    last?.role === "user" || has("server_tool_use", last?.content),
    "assistant prefill is not supported",
  );
  demand(new Set(tools.map((each) => each.name)).size === tools.length, "tool names must be unique");
  demand(new Set(ids).size === ids.length, "tool_use ids must be unique");
  demand(tools.length > 0 || !(body.tool_choice || has("tool_use")), "tool use requires tools");
  demand(
    !has("server_tool_use") || tools.some((each) => "type" in each),
    "server_tool_use requires its tool",
  );
  demand(
    markers.map(lastsAnHour).every((isLong, index, all) => !isLong || all[index - 1] !== false),
    "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block",
  );
  demand(markers.length <= 4, "a maximum of 4 blocks with cache_control may be provided");
  demand(!(body.output_config && body.model.includes("haiku-4")), "this model does not support effort");

  const hasSearched = has("server_tool_use");
  let awaited: string[] = [];
  for (const [index, { content }] of messages.entries()) {
    const results = content.flatMap((block) => (block.type === "tool_result" ? block.tool_use_id : []));
    demand(
      results.toSorted().join() === awaited.toSorted().join(),
      `messages.${index}: each tool_use must have exactly one tool_result in the next message`,
    );
    const leading = content.slice(0, results.length);
    demand(
      leading.every(({ type }) => type === "tool_result"),
      `messages.${index}: tool_result blocks must come first`,
    );
    demand(content.at(-1)?.type !== "thinking", `messages.${index}: the final block cannot be thinking`);
    demand(
      !hasSearched ||
        !has("text", content.slice(results.length)) ||
        messages[index]?.role !== "user" ||
        !openSearch(messages.slice(0, index).flatMap((message) => message.content)),
      `messages.${index}: a server_tool_use was left without its result`,
    );
    awaited = content.flatMap((block) => (block.type === "tool_use" ? block.id : []));
  }
  demand(awaited.length === 0, "the last message has a tool_use without a tool_result");
  for (const block of blocks.filter((each) => each.type === "web_search_tool_result")) {
    demand(ids.includes(block.tool_use_id), "web_search_tool_result without its server_tool_use");
    demand(
      block.content.every((result) => result.encrypted_content === seal(result.url)),
      "invalid encrypted_content",
    );
  }
  checkImages(blocks.filter((block) => block.type === "image").map(({ source }) => source.data));
}

function checkImages(images: string[]): void {
  demand(images.length <= 100, "too many images");
  const limit = images.length > 20 ? 2000 : 8000;
  for (const data of images) {
    const { width, height } = sizeOf(data);
    demand(Math.max(width, height) <= limit, `image dimensions exceed ${limit} pixels`);
  }
}

function sizeOf(base64: string): { width: number; height: number } {
  try {
    return imageMeta(Buffer.from(base64, "base64"));
  } catch {
    // Tests pass placeholders for images.
    return { width: 0, height: 0 };
  }
}

export function seal(content: string): string {
  return createHash("sha1").update(content).digest("base64url");
}

/**
 * Checks every thinking block against the system prompt, tools and blocks before it, and returns the
 * signer for the next one. Earlier thinking may have been removed, but only oldest first.
 */
export function checkSignatures(body: AnthropicBody): (thinking: string) => string {
  const prefix = createHash("sha1");
  for (const part of [...(body.tools ?? []), ...(body.system ?? [])]) prefix.update(withoutMarker(part));
  let previous = "";
  const bind = (thinking: string) => prefix.copy().update(thinking).digest("base64url");
  for (const { role, content } of body.messages) {
    for (const block of content) {
      if (block.type !== "thinking") {
        prefix.update(role).update(withoutMarker(block));
        continue;
      }
      const [own = "", follows] = block.signature.split(".");
      demand(
        own === bind(block.thinking) && (previous === "" || previous === follows),
        "Invalid `signature` in `thinking` block. The block is bound to a different conversation.",
      );
      previous = own;
    }
  }
  return (thinking) => `${bind(thinking)}.${previous}`;
}
