import { z } from "zod";
import { demand, Violation } from "./server.js";

const name = z.string().regex(/^[\w-]{1,64}$/);
const text = z.string().regex(/\S/);
const callId = z.string().min(1).max(64);

const prompt_cache_breakpoint = z.strictObject({ mode: z.literal("explicit") }).optional();

const userPart = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("input_text"), text, prompt_cache_breakpoint }),
  z.strictObject({
    type: z.literal("input_image"),
    image_url: z.string().regex(/^data:image\/(png|jpeg|gif|webp);base64,./),
    detail: z.enum(["low", "high", "auto", "original"]),
    prompt_cache_breakpoint,
  }),
]);

// OpenAI can do without a message's type, but llama.cpp cannot.
const message = z.discriminatedUnion("role", [
  z.strictObject({
    type: z.literal("message"),
    role: z.literal("user"),
    content: z.union([text, z.array(userPart).min(1)]),
  }),
  z.strictObject({
    type: z.literal("message"),
    role: z.literal("assistant"),
    id: z.string().startsWith("msg").optional(),
    content: text,
    phase: z.enum(["commentary", "final_answer"]).optional(),
  }),
]);

const item = z.discriminatedUnion("type", [
  message,
  z.strictObject({
    type: z.literal("reasoning"),
    id: z.string().startsWith("rs"),
    summary: z.array(z.strictObject({ type: z.literal("summary_text"), text: z.string() })),
    content: z.array(z.unknown()).max(0).optional(),
    encrypted_content: z.string().nullish(),
  }),
  z.strictObject({
    type: z.literal("function_call"),
    id: z.string().startsWith("fc").optional(),
    call_id: callId,
    name,
    arguments: z.string(),
  }),
  z.strictObject({ type: z.literal("function_call_output"), call_id: callId, output: z.string() }),
  z.strictObject({ type: z.literal("item_reference"), id: z.string() }),
]);

/** A tool that does not say `strict: false` is made strict, and the model then fills in every optional input. */
const tool = z.strictObject({
  type: z.literal("function"),
  name,
  description: z.string(),
  parameters: z.looseObject({ type: z.literal("object"), properties: z.looseObject({}) }),
  strict: z.literal(false),
});

/** OpenAI stores a response unless it is told not to, so a request that leaves `store` out is refused. */
export const bodySchema = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  store: z.literal(false),
  include: z.array(z.literal("reasoning.encrypted_content")).optional(),
  instructions: text.optional(),
  max_output_tokens: z.int().min(16),
  reasoning: z.strictObject({ effort: z.string() }).optional(),
  tools: z.array(tool).min(1).optional(),
  tool_choice: z.enum(["auto", "none"]).optional(),
  input: z.array(item).min(1),
});

export type ResponsesBody = z.infer<typeof bodySchema>;
export type Item = ResponsesBody["input"][number];

const isFromModel = (each: Item | undefined) =>
  each?.type === "function_call" || (each?.type === "message" && each.role === "assistant");

/** `reasoningBefore` has, for the id of each item that the server wrote, the id of the reasoning that led to it. */
export function checkStructure({ input }: ResponsesBody, reasoningBefore: Map<string, string>): void {
  const ids = new Set<string>();
  const calls = new Set<string>();
  const awaited = new Set<string>();
  for (const [index, each] of input.entries()) {
    if (each.type === "item_reference" || (each.type === "reasoning" && !each.encrypted_content)) {
      const why = "Items are not persisted when `store` is set to false.";
      throw new Violation(`Item with id '${each.id}' not found. ${why}`, 404);
    }
    if ("id" in each && each.id) {
      const needed = reasoningBefore.get(each.id);
      demand(!ids.has(each.id), `Duplicate item found with id ${each.id}.`);
      demand(
        !needed || ids.has(needed),
        `Item '${each.id}' was provided without its required 'reasoning' item.`,
      );
      ids.add(each.id);
    }
    if (each.type === "reasoning") {
      demand(
        isFromModel(input.slice(index).find(({ type }) => type !== "reasoning")),
        `Item '${each.id}' of type 'reasoning' was provided without its required following item.`,
      );
    } else if (each.type === "function_call") {
      demand(!calls.has(each.call_id), `Duplicate function call with call_id ${each.call_id}.`);
      calls.add(each.call_id);
      awaited.add(each.call_id);
    } else if (each.type === "function_call_output") {
      demand(
        awaited.delete(each.call_id),
        `No tool call found for function call output with call_id ${each.call_id}.`,
      );
    }
  }
  demand(awaited.size === 0, `No tool output found for function call ${[...awaited][0]}.`);
  // OpenAI would answer, but llama.cpp takes such a message for the start of its own.
  demand(!isFromModel(input.at(-1)), "The last item must be from the user or a tool.");
}
