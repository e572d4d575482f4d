import { isDeepStrictEqual } from "node:util";
import { hasImages } from "./images.js";
import { type ModelRequest, messagesOf } from "./model.js";
import { effortFor, type Quirks, SKIP_SIGNATURE, UNRECORDED_REASONING } from "./quirks.js";
import { EFFORTS, type Effort } from "./settings.js";

/** A refused request: how it was made, and what the provider said. */
export interface Refused {
  request: ModelRequest;
  quirks: Quirks;
  effort: Effort | undefined;
  words: string;
}

/** Undefined or false if this request cannot have caused that error. */
type Change = Partial<Quirks> | undefined | false;

/** How to change a request that was rejected with a certain message. */
interface Workaround {
  /** For the log. */
  says: string;
  refusal: RegExp;
  change(refused: Refused): Change;
  /** The change applies to this request only. */
  isTemporary?: boolean;
}

const EFFORT_WITH_TOOLS = /tools with reasoning.effort/i;
const REASONING_WANTED =
  /(reasoning|thinking).{0,80}(must be passed back|is missing|is required)|missing.{0,20}reasoning_content/i;
const SIGNATURE_WANTED = /missing.{0,10}thought.?signature/i;
const NO_IMAGES =
  /(not support|n't support|takes no|that support) (image|vision|multi-?modal)|(image(_url| inputs?|s)?|vision) (is|are) (not|only) supported|unknown variant .image_url|not an? (multi-?modal|vision|VLM)|required for image input|不支持.{0,6}(图片|图像|视觉|多模态)/i;
const ONE_BAD_IMAGE = /mime|format|image\/|animated|\bgif\b|webp|格式/i;
const OUTPUT_CAP = /(?:\[ ?1 ?, ?|at most |\d > |<= ?|less than or equal to `?)(\d{3,})/;

/** The first that matches and changes something is used. */
const WORKAROUNDS: readonly Workaround[] = [
  {
    says: "takes tools only with reasoning off",
    refusal: EFFORT_WITH_TOOLS,
    change: ({ quirks }) => quirks.effortWithTools === "chosen" && { effortWithTools: "none" },
  },
  {
    says: "cannot turn reasoning off",
    refusal: /effort.*\bnone\b|\bnone\b.*(effort|not supported)/is,
    change: ({ quirks, words }) =>
      quirks.effortWithTools === "none" && !EFFORT_WITH_TOOLS.test(words) && { effortWithTools: "omitted" },
  },
  {
    says: "takes no tools over chat completions: set the provider's PROTOCOL to responses",
    refusal: EFFORT_WITH_TOOLS,
    change: () => ({ tools: false }),
  },
  {
    says: "takes no effort whose thinking would fill the limit on output",
    refusal: /greater than thinking_budget/,
    change: () => ({ thinkingBudget: true }),
  },
  {
    says: "takes no tool_choice",
    refusal: /tool_choice/,
    change: ({ request }) => request.toolChoice === "none" && { obeysToolChoice: false },
  },
  {
    says: "cannot search the web",
    refusal: /web_search_20|web.search.{0,30}not (enabled|supported)/i,
    change: ({ request }) => request.maxSearches > 0 && { search: false },
  },
  {
    says: "takes no tools",
    refusal:
      /(not support|n't support|that support) (tool|function.call)|(tools?( use| calling)?|function.call\w*).? (is|are) not (supported|enabled)|--enable-auto-tool-choice|tools param requires|不支持.{0,6}(工具|函数调用|function)/i,
    change: ({ request }) => request.tools.length > 0 && { tools: false },
  },
  {
    says: "sees no images",
    refusal: NO_IMAGES,
    change: ({ request, words }) => hasImages(request) && !ONE_BAD_IMAGE.test(words) && { images: false },
  },
  {
    says: "wants its reasoning back on every turn",
    refusal: REASONING_WANTED,
    change: () => ({ reasoning: "always" }),
  },
  {
    says: "takes no call with empty reasoning",
    refusal: REASONING_WANTED,
    change: () => ({ missingReasoning: UNRECORDED_REASONING }),
  },
  {
    says: "wants a signature on every call",
    refusal: SIGNATURE_WANTED,
    change: () => ({ missingSignature: SKIP_SIGNATURE }),
  },
  {
    says: "takes no reasoning back",
    refusal:
      /^(?=.*\breasoning(_content|_details)?\b)(?=.*(not permitted|not allowed|unsupported|unknown field|unrecognized))/is,
    change: ({ words }) => !/effort/i.test(words) && { reasoning: "never" },
  },
  {
    says: "takes other levels of effort, or none",
    refusal: /effort|output_config|not support (thinking|reasoning)|think value/i,
    change({ quirks, effort, words }): Change {
      const sent = effortFor(quirks, effort);
      const named = EFFORTS.filter((level) => level !== sent && new RegExp(`\\b${level}\\b`).test(words));
      return sent && { efforts: named };
    },
  },
  {
    says: "has no reasoning to send back",
    refusal: /encrypted content is not supported/i,
    change: () => ({ reasoning: "never" }),
  },
  {
    says: "refused the reasoning of an earlier step",
    refusal:
      /different conversation|thinking|signature|server_tool_use|encrypted.content|encrypted_|\brs_\w/i,
    change: ({ request }) => hasReasoning(request) && { reasoning: "never" },
    isTemporary: true,
  },
  {
    says: "limits its output lower",
    refusal: /max_(completion_|output_)?tokens/,
    change({ request, words }): Change {
      const cap = Number(OUTPUT_CAP.exec(words)?.[1]);
      return cap < request.maxOutputTokens && { maxOutputTokens: cap };
    },
  },
  {
    says: "names the output limit otherwise",
    refusal: /max_completion_tokens/,
    change: ({ quirks }) => ({
      outputLimitField: quirks.outputLimitField === "max_tokens" ? "max_completion_tokens" : "max_tokens",
    }),
  },
  {
    says: "refuses its own call ids",
    refusal: /tool_use(\.|_)id.{0,40}pattern|tool.?call.{0,10}id.{0,40}(too long|pattern|must be a-z)/i,
    change: () => ({ ownCallIds: false, callIdShape: "portable" }),
  },
  {
    says: "takes no system prompt",
    refusal: /developer instruction is not enabled|system role (is )?not supported|not support 'system'/i,
    change: () => ({ systemPrompt: false }),
  },
  { says: "takes no stream_options", refusal: /stream_options/, change: () => ({ streamUsage: false }) },
  {
    says: "caches for five minutes only",
    refusal: /\bttl\b|must not come after/,
    change: () => ({ hourCache: false }),
  },
  { says: "takes no cache marks", refusal: /cache_control/, change: () => ({ cacheMarks: false }) },
  {
    says: "takes no cache breakpoints",
    refusal: /prompt_cache_breakpoint/,
    change: () => ({ cacheBreakpoints: false }),
  },
];

export interface Adaptation {
  workaround: Workaround;
  change: Partial<Quirks>;
}

/** Each workaround is tried once for a request, so the retries end. */
export function adaptationTo(refused: Refused, tried: readonly Adaptation[]): Adaptation | undefined {
  for (const workaround of WORKAROUNDS) {
    if (tried.some((earlier) => earlier.workaround === workaround) || !workaround.refusal.test(refused.words))
      continue;
    const change = workaround.change(refused);
    if (change && !isDeepStrictEqual({ ...refused.quirks, ...change }, refused.quirks))
      return { workaround, change };
  }
  return undefined;
}

function hasReasoning(request: ModelRequest): boolean {
  return messagesOf(request).some(
    (message) => message.role === "assistant" && message.content.some(({ type }) => type === "opaque"),
  );
}
