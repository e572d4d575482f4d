import { z } from "zod";
import { demand } from "./server.js";

const name = z.string().regex(/^[\w-]{1,64}$/);
const text = z.string().regex(/\S/);

const part = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text }),
  z.strictObject({
    type: z.literal("image_url"),
    image_url: z.strictObject({ url: z.string().regex(/^data:image\/\w+;base64,./) }),
  }),
]);

const call = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal("function"),
  function: z.strictObject({
    name,
    arguments: z.string().refine(isJsonObject, "invalid tool call arguments"),
  }),
});

const message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("system"), content: text }),
  z.strictObject({ role: z.literal("user"), content: z.union([text, z.array(part).min(1)]) }),
  z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.string().nullable(),
    tool_calls: z.array(call).min(1).optional(),
    reasoning_content: z.string().optional(),
    reasoning: z.string().optional(),
  }),
]);

const tool = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({
    name,
    description: z.string(),
    parameters: z.looseObject({ type: z.literal("object") }),
  }),
});

/** Neither flavour honours max_completion_tokens or a forced tool_choice, so both are refused. */
export const bodySchema = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
  max_tokens: z.int().positive(),
  reasoning_effort: z.string().optional(),
  tools: z.array(tool).min(1).optional(),
  tool_choice: z.enum(["auto", "none"]).optional(),
  messages: z.array(message).min(1),
});

export type OpenAiBody = z.infer<typeof bodySchema>;

function isJsonObject(json: string): boolean {
  try {
    return z.record(z.string(), z.unknown()).safeParse(JSON.parse(json)).success;
  } catch {
    return false;
  }
}

export function checkStructure({ messages, tools, tool_choice }: OpenAiBody): void {
  demand(tools || !tool_choice, "tool_choice is only allowed when tools are specified");
  demand(messages.at(-1)?.role !== "assistant", "the last message must be from the user or a tool");
  const seen = new Set<string>();
  const awaited = new Set<string>();
  for (const [index, each] of messages.entries()) {
    if (each.role === "tool") {
      demand(awaited.delete(each.tool_call_id), `messages.${index}: a tool message must answer a tool call`);
      continue;
    }
    demand(awaited.size === 0, `messages.${index}: tool_calls must be followed by a tool message for each`);
    demand(each.role !== messages[index - 1]?.role, `messages.${index}: roles must alternate`);
    if (each.role !== "assistant") continue;
    demand(each.content || each.tool_calls, `messages.${index}: content or tool_calls must be set`);
    for (const { id } of each.tool_calls ?? []) {
      demand(!seen.has(id), `messages.${index}: duplicate tool call id`);
      seen.add(id);
      awaited.add(id);
    }
  }
  demand(awaited.size === 0, "tool_calls must be followed by a tool message for each");
}
