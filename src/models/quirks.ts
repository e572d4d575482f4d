import { EFFORTS, type Effort, type ModelSettings, type Protocol } from "./settings.js";

/** What one model on one server accepts. Adapters look at this, never at the model's name. */
export interface Quirks {
  tools: boolean;
  images: boolean;
  /** Anthropic's server-side web search. */
  search: boolean;
  systemPrompt: boolean;
  /** Where `tool_choice` is ignored, the only sure way to get text is to offer no tools. */
  obeysToolChoice: boolean;
  /** The levels that it takes. With none, no effort is sent. */
  efforts: readonly Effort[];
  /** Sent when MODEL_EFFORT is unset, to a model that would otherwise think as hard as it can. */
  defaultEffort?: Effort;
  effortWithTools: "chosen" | "none" | "omitted";
  outputLimitField: "max_tokens" | "max_completion_tokens";
  maxOutputTokens: number;
  /** Qwen's `thinking_budget` is sent in place of an effort, whose thinking may not fit the limit on output. */
  thinkingBudget: boolean;
  /** How long its reasoning is sent back. */
  reasoning: "never" | "turn" | "always";
  /** Placeholder reasoning for a tool call that had none, or was made by another model. */
  missingReasoning: string;
  /** Placeholder signature for a tool call that another model made. */
  missingSignature?: string;
  /** Whether its own call ids go back unchanged. */
  ownCallIds: boolean;
  /** The shape given to any other id: `call_N`, or `functions.NAME:N`. */
  callIdShape: "portable" | "named";
  /** Its chat template opens the thinking tag, so the text starts inside the thinking. */
  startsThinking: boolean;
  /** Whether a stream may be asked to report its usage. */
  streamUsage: boolean;
  /** Anthropic's `cache_control`. */
  cacheMarks: boolean;
  /** OpenAI's `prompt_cache_breakpoint`. */
  cacheBreakpoints: boolean;
  /** Whether the prompt can be cached for an hour rather than five minutes. */
  hourCache: boolean;
}

/** What Ollama and most other servers agree on. A model is tried with tools and images until it refuses. */
const USUAL: Quirks = {
  tools: true,
  images: true,
  search: false,
  systemPrompt: true,
  obeysToolChoice: false,
  efforts: ["low", "medium", "high"],
  effortWithTools: "chosen",
  outputLimitField: "max_tokens",
  maxOutputTokens: Infinity,
  thinkingBudget: false,
  reasoning: "turn",
  missingReasoning: "",
  ownCallIds: true,
  callIdShape: "portable",
  startsThinking: false,
  streamUsage: true,
  cacheMarks: false,
  cacheBreakpoints: false,
  hourCache: false,
};

/** A row applies where all of its conditions hold. */
interface Row {
  protocol?: Protocol;
  /** Matches the provider's name or the host of its address. */
  at?: RegExp;
  /** Matches the model's name. Relays pass names on unchanged, and Ollama's have a ":" and a tag. */
  model?: RegExp;
  quirks: Partial<Quirks>;
}

const OPENAI: Partial<Quirks> = {
  obeysToolChoice: true,
  efforts: EFFORTS,
  outputLimitField: "max_completion_tokens",
};
const DEEPSEEK: Partial<Quirks> = {
  obeysToolChoice: true,
  efforts: ["low", "high", "max"],
  reasoning: "always",
};
const DASHSCOPE = /^dashscope$|\.aliyuncs\.com$/;
/** At DashScope and Ark, `max_tokens` bounds only the answer, and the thinking would pass the budget. */
const BOUNDS_THINKING: Partial<Quirks> = { outputLimitField: "max_completion_tokens" };

export const SKIP_SIGNATURE = "skip_thought_signature_validator";
export const UNRECORDED_REASONING = "(not recorded)";

/** Later rows win. What an error message reveals needs no row: see workarounds.ts. */
const ROWS: readonly Row[] = [
  { protocol: "anthropic", quirks: { obeysToolChoice: true, efforts: EFFORTS, cacheMarks: true } },
  { protocol: "anthropic", model: /claude/, quirks: { search: true, hourCache: true } },
  { model: /claude-haiku-4/, quirks: { efforts: [] } },
  { at: /^openrouter(\.ai)?$/, model: /claude/, quirks: { cacheMarks: true } },

  { at: /^api\.openai\.com$/, quirks: OPENAI },
  { model: /^(gpt-\d|o\d)[^:]*$/, quirks: OPENAI },
  { model: /(^|\/)gpt-(5\.[6-9]|[6-9])[^:]*$/, quirks: { cacheBreakpoints: true } },

  { at: /^(deepseek|api\.deepseek\.com)$/, quirks: DEEPSEEK },
  { model: /^deepseek-(?!r1|coder)[^:]+$/, quirks: DEEPSEEK },
  { model: /^mimo-/, quirks: { reasoning: "always" } },

  { at: /^(gemini|generativelanguage\.googleapis\.com)$/, quirks: { missingSignature: SKIP_SIGNATURE } },

  {
    at: /^(moonshot|api\.moonshot\.(cn|ai))$/,
    protocol: "openai",
    quirks: { reasoning: "always", missingReasoning: UNRECORDED_REASONING },
  },
  { protocol: "openai", model: /kimi/, quirks: { callIdShape: "named" } },
  {
    protocol: "openai",
    model: /^(kimi-k3|glm-5\.3)[^:]*$/,
    quirks: { efforts: ["low", "high", "max"], defaultEffort: "high" },
  },
  { model: /r1-distill|qwq/, quirks: { startsThinking: true } },

  { at: /^ark$|\.(volces|bytepluses)\.com$/, quirks: BOUNDS_THINKING },
  { model: /^doubao-seed/, quirks: BOUNDS_THINKING },
  // DashScope's older and open-weight models are not listed as taking that field.
  { model: /^qwen(3\.[5-9]|[4-9][\d.]*)-(max|plus|flash)[^:]*$/, quirks: BOUNDS_THINKING },
  { at: DASHSCOPE, model: /^(kimi-|glm-5|zhipu\/|minimax-|deepseek-v[4-9])/, quirks: BOUNDS_THINKING },
  { at: DASHSCOPE, model: /^qwen3\.[5-7]-/, quirks: { thinkingBudget: true } },
  {
    model: /(^|\/)qwen(3\.8|4)[^:]*$/,
    quirks: { efforts: ["low", "medium", "xhigh"], defaultEffort: "low" },
  },

  // Some servers drop images silently, so the models known to take none are listed.
  {
    model: /(^|\/)(deepseek-(v4-pro|chat|reasoner|r1|v3)|qwen3\.7-max|glm-5\.3$|minimax-m2)/,
    quirks: { images: false },
  },
];

export function quirksOf({ provider, protocol, baseUrl, name, seesImages }: ModelSettings): Quirks {
  const places = [provider, new URL(baseUrl).hostname];
  const rows = ROWS.filter(
    (row) =>
      (row.protocol ?? protocol) === protocol &&
      places.some((place) => row.at?.test(place) ?? true) &&
      (row.model?.test(name.toLowerCase()) ?? true),
  );
  const quirks: Quirks = Object.assign({}, USUAL, ...rows.map((row) => row.quirks));
  return { ...quirks, images: seesImages ?? quirks.images };
}

/** The level nearest to the operator's that the model takes; of two as near, the higher. */
export function effortFor(quirks: Quirks, chosen: Effort | undefined): Effort | undefined {
  const wanted = chosen ?? quirks.defaultEffort;
  if (!wanted) return undefined;
  const distance = (level: Effort): number => Math.abs(EFFORTS.indexOf(level) - EFFORTS.indexOf(wanted));
  return quirks.efforts.toReversed().sort((a, b) => distance(a) - distance(b))[0];
}
