import type OpenAI from "openai";
import { z } from "zod";
import type { Attempt } from "../adaptive.js";
import { BREAKPOINT, turnOpenings, withMark } from "../cache.js";
import type { AssistantBlock, Message, UserBlock } from "../messages.js";
import { messagesOf } from "../model.js";
import { dataUrl, outputOf } from "../openai/wire.js";
import { effortFor } from "../quirks.js";
import { CONTINUE, wellFormedDeep } from "../tidy.js";

type Body = OpenAI.Responses.ResponseCreateParamsStreaming;
type Item = OpenAI.Responses.ResponseInputItem;

/** OpenAI refuses a lower `max_output_tokens`. */
const LOWEST_OUTPUT_LIMIT = 16;

/** An opaque block holds either a reasoning item... */
const reasoningSchema = z
  .object({
    type: z.literal("reasoning"),
    id: z.string(),
    summary: z.array(z.object({ type: z.literal("summary_text"), text: z.string() })),
    content: z
      .array(z.object({ type: z.literal("reasoning_text"), text: z.string() }))
      .optional()
      .catch(undefined),
    encrypted_content: z.string().nullish(),
  })
  // With only an id to go by, the server would look for an item that it never stored.
  .refine((item) => item.encrypted_content || item.content?.length);

/** ...or the label that the model gave its text, which it wants back on every later turn. */
const phaseSchema = z.object({ phase: z.enum(["commentary", "final_answer"]) });

/** The provider stores nothing, so every request holds the whole conversation. */
export function encodeRequest({ request, settings, quirks }: Attempt): Body {
  const messages = messagesOf(request);
  const firstWithReasoning = {
    never: Infinity,
    turn: messages.length - request.current.length,
    always: 0,
  }[quirks.reasoning];
  const marked = quirks.cacheBreakpoints ? turnOpenings(request) : [];
  const input = messages.flatMap((message, index) =>
    encodeMessage(message, index >= firstWithReasoning, marked.includes(message) ? BREAKPOINT : {}),
  );
  const last = input.at(-1);
  if (last?.type === "message" && last.role === "assistant")
    input.push({ type: "message", role: "user", content: CONTINUE });

  const tools = request.tools.map(({ name, description, inputSchema }) => ({
    type: "function" as const,
    name,
    description,
    parameters: inputSchema,
    // A strict schema can have no optional input.
    strict: false,
  }));
  const effort = effortFor(quirks, settings.effort);
  return {
    model: settings.name,
    stream: true,
    store: false,
    max_output_tokens: Math.max(LOWEST_OUTPUT_LIMIT, request.maxOutputTokens),
    ...(quirks.reasoning !== "never" && { include: ["reasoning.encrypted_content"] }),
    ...(effort && { reasoning: { effort } }),
    ...(tools.length > 0 && { tools }),
    ...(tools.length > 0 && request.toolChoice === "none" && { tool_choice: "none" }),
    ...(request.system !== "" && { instructions: request.system }),
    input,
  };
}

function encodeMessage(message: Message, withReasoning: boolean, mark: object): Item[] {
  if (message.role === "assistant") return encodeAssistant(message.content, withReasoning);
  if (message.role === "user")
    return [{ type: "message", role: "user", content: withMark(message.content.map(encodePart), mark) }];
  return message.answers.map((answer) => ({
    type: "function_call_output",
    call_id: answer.callId,
    output: outputOf(answer),
  }));
}

function encodePart(block: UserBlock): OpenAI.Responses.ResponseInputContent {
  return block.type === "text"
    ? { type: "input_text", text: block.text }
    : { type: "input_image", image_url: dataUrl(block), detail: "auto" };
}

/** Texts and calls go without their item ids, which would tie them to reasoning that may be left out. */
function encodeAssistant(content: readonly AssistantBlock[], withReasoning: boolean): Item[] {
  const label = content
    .map((block) => block.type === "opaque" && phaseSchema.safeParse(block.data).data)
    .find(Boolean);
  // The API rejects reasoning that is not followed by the text or call that it led to.
  const blocks = content.slice(0, content.findLastIndex(({ type }) => type !== "opaque") + 1);
  return blocks.flatMap((block): Item | Item[] => {
    switch (block.type) {
      case "text":
        return { type: "message", role: "assistant", content: block.text, ...label };
      case "tool_call":
        return { type: "function_call", call_id: block.id, name: block.name, arguments: block.arguments };
      default:
        return (withReasoning && wellFormedDeep(reasoningSchema.safeParse(block.data).data)) || [];
    }
  });
}
