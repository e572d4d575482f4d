import type { AssistantBlock, Message, Source, StopReason, Usage } from "./messages.js";

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema of type "object". */
  inputSchema: Record<string, unknown>;
  /** The operator has added it, so a provider may not take its schema. */
  isExternal?: boolean;
}

export interface ModelRequest {
  system: string;
  tools: readonly ToolSpec[];
  /** "none" keeps the tools in the prompt but asks for text. */
  toolChoice: "auto" | "none";
  /** Finished turns, oldest first, one list of messages each. The summary counts as one. */
  history: readonly (readonly Message[])[];
  /** The running turn, which starts with a user message. */
  current: readonly Message[];
  maxOutputTokens: number;
  /** How many server-side web searches the model may make in this call, where it can. */
  maxSearches: number;
  /**
   * When the calls that share this prompt's start were made, ending with this one: the cache's lifetime is
   * chosen from that. Empty if no later call will share it.
   */
  calledAt?: readonly number[];
}

export function messagesOf({ history, current }: Pick<ModelRequest, "history" | "current">): Message[] {
  return [...history.flat(), ...current];
}

export interface ModelResponse {
  content: AssistantBlock[];
  stop: StopReason;
  usage: Usage;
  /** Pages that a server-side search cited. */
  sources: Source[];
}

export interface StreamListener {
  signal: AbortSignal;
  /** The provider has taken the request and bills it from here on, with the usage known so far. */
  onAccepted(usage: Usage | undefined): void;
  /** The model has begun to write thinking or a tool call. For text, `onText` is enough. */
  onOutput?(): void;
  onText(delta: string): void;
  /** The text so far has turned out to be thinking. The answer starts again from nothing. */
  onRetract?(): void;
  /** The provider's final usage. It is billed even if the call fails after this. */
  onBilled?(usage: Usage): void;
}

export interface Model {
  /** "provider/name". */
  readonly id: string;
  /** As known so far. A rejected request may change it. */
  readonly can: {
    readonly seeImages: boolean;
    readonly useTools: boolean;
    readonly searchWeb: boolean;
    readonly cacheForAnHour?: boolean;
  };
  /** One billed attempt at most. Rejects with a ModelError, or with the signal's reason. */
  generate(request: ModelRequest, listener: StreamListener): Promise<ModelResponse>;
}

export type ModelFault =
  /** Overload, rate limit, network trouble or a broken stream: worth another attempt. */
  | "unavailable"
  | "bad_key"
  /** The key works only with the id of a workspace. */
  | "no_workspace"
  | "unknown_model"
  | "no_credit"
  /** The provider does not serve the country that the request comes from. */
  | "region_blocked"
  | "account_disabled"
  | "too_long"
  /** A content filter objects to the prompt. */
  | "filtered"
  /** The model or a filter has stopped the answer. */
  | "refusal"
  /** The provider refuses something else in this request, and would again. */
  | "rejected";

/** What the operator can set in place of a model that is gone. */
export interface Alternatives {
  setting: string;
  /** As the setting takes them, the nearest name first. Empty if the server lists none. */
  models: readonly string[];
}

export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly status: number | undefined;
  /** What the provider said, for the operator. It holds no secret and nothing of the conversation. */
  readonly reason: string | undefined;
  readonly retryAfterMs: number | undefined;
  readonly alternatives: Alternatives | undefined;

  constructor(
    readonly kind: ModelFault,
    details: Partial<Pick<ModelError, "status" | "reason" | "retryAfterMs" | "alternatives" | "cause">> = {},
  ) {
    super(`The model call failed: ${kind}`, { cause: details.cause });
    this.status = details.status;
    this.reason = details.reason;
    this.retryAfterMs = details.retryAfterMs;
    this.alternatives = details.alternatives;
  }
}
