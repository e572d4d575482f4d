import { head } from "../base/text/clip.js";
import { type Message, promptTokens, type Usage } from "./messages.js";
import { type ModelRequest, messagesOf, type ToolSpec } from "./model.js";

/** Providers scale large images down; this is about what the largest then costs. */
export const IMAGE_TOKENS = 1600;
const MESSAGE_OVERHEAD = 8;

/** Length / 4 would undercount Chinese about threefold, so each script has its own weight. */
function tokensOfUnit(code: number): number {
  if (code < 0x80) return 0.3;
  return code < 0x2e80 ? 0.6 : 1.1;
}

/** Not rounded, so that the pieces of a stream can be added up. */
export function weightOf(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += tokensOfUnit(text.charCodeAt(index));
  return tokens;
}

export function estimateTokens(text: string): number {
  return Math.ceil(weightOf(text));
}

/** The longest start of `text` that is estimated at no more than `limit` tokens. */
export function headTokens(text: string, limit: number): string {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) {
    tokens += tokensOfUnit(text.charCodeAt(index));
    if (tokens > limit) return head(text, index);
  }
  return text;
}

/** A way to size prompts. */
interface Scale {
  text(text: string): number;
  image: number;
}

const ESTIMATE: Scale = { text: estimateTokens, image: IMAGE_TOKENS };

/** No tokenizer makes more than one token of a byte, nor more than this of an image. */
export const CEILING: Scale = { text: (text: string): number => Buffer.byteLength(text), image: 4800 };

export function sizeOfMessages(messages: readonly Message[], scale: Scale = ESTIMATE): number {
  let size = 0;
  for (const message of messages) {
    size += MESSAGE_OVERHEAD;
    if (message.role === "tool") {
      for (const answer of message.answers) size += MESSAGE_OVERHEAD + scale.text(answer.content);
      continue;
    }
    for (const block of message.content) {
      if (block.type === "text") size += scale.text(block.text);
      if (block.type === "opaque" && block.lasting) size += scale.text(JSON.stringify(block.data));
      if (block.type === "image") size += scale.image;
      if (block.type === "tool_call") size += MESSAGE_OVERHEAD + scale.text(block.name + block.arguments);
    }
  }
  return size;
}

// Tools are the larger part of a short prompt, and never change.
const toolSizes = new WeakMap<ToolSpec, Map<Scale, number>>();
const lastSystem = new Map<Scale, { system: string; size: number }>();

/** The part of a prompt that is the same on every turn. */
export function sizeOfPreamble(system: string, tools: readonly ToolSpec[], scale: Scale = ESTIMATE): number {
  const last = lastSystem.get(scale);
  let size = last?.system === system ? last.size : scale.text(system);
  lastSystem.set(scale, { system, size });
  for (const tool of tools) {
    const sizes = toolSizes.get(tool) ?? new Map<Scale, number>();
    const own =
      sizes.get(scale) ?? scale.text(tool.name + tool.description + JSON.stringify(tool.inputSchema));
    toolSizes.set(tool, sizes.set(scale, own));
    size += own;
  }
  return size;
}

/** A missing count is estimated: counting it as zero would let spending pass its cap. */
export function withEstimates(reported: Usage, request: ModelRequest, written: string): Usage {
  const estimatePrompt = (): number =>
    sizeOfPreamble(request.system, request.tools) + sizeOfMessages(messagesOf(request));
  return {
    ...reported,
    input: promptTokens(reported) > 0 ? reported.input : estimatePrompt(),
    output: reported.output || Math.max(1, estimateTokens(written)),
    ...((promptTokens(reported) === 0 || reported.output === 0) && { isEstimated: true }),
  };
}
