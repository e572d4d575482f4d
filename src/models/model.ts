import type { AssistantBlock, Message, Source, StopReason, Usage } from "./messages.js";

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema of type "object". */
  inputSchema: Record<string, unknown>;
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
  onText(delta: string): void;
}

export interface Model {
  /** "provider/name". */
  readonly id: string;
  readonly can: { readonly seeImages: boolean; readonly searchWeb: boolean };
  /** One attempt, with no retries. Rejects with a ModelError, or with the signal's reason. */
  generate(request: ModelRequest, listener: StreamListener): Promise<ModelResponse>;
}

export type ModelFault =
  /** Overload, rate limit, network trouble or a broken stream: worth another attempt. */
  | "unavailable"
  | "bad_key"
  | "unknown_model"
  | "no_credit"
  | "too_long"
  /** The provider refuses something in this request, and would again. */
  | "rejected";

export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly kind: ModelFault;
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(kind: ModelFault, details: { status?: number; retryAfterMs?: number; cause?: unknown } = {}) {
    super(`The model call failed: ${kind}`, { cause: details.cause });
    this.kind = kind;
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
  }
}
