import type { IncomingHttpHeaders } from "node:http";
import type { Source, StopReason, Usage } from "../../../src/models/messages.js";

export interface ScriptedCall {
  name: string;
  input?: unknown;
  /** Sent in place of `input` as it stands, so it may be malformed. */
  arguments?: string;
  id?: string;
  /** Gemini's. Relay only. */
  signature?: string;
}

export interface HttpError {
  status: number;
  message?: string;
  /** Seconds, or a header value as it stands. */
  retryAfter?: number | string;
  code?: string;
  /** Sent in place of the protocol's own shape: a string as a web page, anything else as JSON. */
  body?: unknown;
  /** The field of the request that is at fault. */
  param?: string;
}

export interface Reply {
  /** A list gives the exact chunks; a string is cut into chunks of `chunkSize` characters. */
  text?: string | string[];
  calls?: ScriptedCall[];
  /** The model thinks unless this is false. */
  thinking?: string | false;
  /** Follows from `calls` if absent. "paused" leaves `search` without its results until the next reply. */
  stop?: StopReason;
  /** A server-side search, whose results the text cites. Anthropic only. */
  search?: { query: string; results?: Source[] };
  /** Replaces the counted usage. False leaves it out, as some OpenAI-compatible servers do. */
  usage?: Partial<Usage> | false;
  firstTokenMs?: number;
  chunkMs?: number;
  chunkSize?: number;
  /** The stream stays open until this settles: after `holdAfter` chunks of text, or all of them. */
  hold?: Promise<unknown>;
  holdAfter?: number;
  /** Answers with this instead of a stream. */
  error?: HttpError;
  /** Sent after the text as it stands, in place of the events that would end the stream. */
  closing?: string;
  /**
   * After the text: an overload error event, a reset connection, or a clean end with no stop reason.
   * Before any reply: "close" ends the connection, and "drop" resets it.
   */
  breakOff?: "error" | "reset" | "end" | "close" | "drop";
}

/** What a request says, whatever its protocol. */
export interface RequestView {
  model: string;
  system: string;
  /** The names of the tools on offer. */
  tools: string[];
  toolChoice: "auto" | "none";
  maxTokens: number;
  /** The last text block from the user, and on the OpenAI protocol the last user message. */
  lastUserText: string;
  /** The results that answer the model's last message. Empty at the start of a turn. */
  toolResults: { callId: string; name: string; content: string; isError: boolean }[];
  /** The system prompt, every text, every call's arguments and every result. */
  allText: string;
  images: number;
}

/** Times are milliseconds since the epoch, with fractions. */
export interface RecordedRequest<Body = unknown> extends RequestView {
  body: Body;
  headers: IncomingHttpHeaders;
  /** The HTTP status of the answer, once it has begun. */
  status?: number;
  /** All zero for a refused request. `output` is set once the reply is known. */
  usage: Usage;
  arrivedAt: number;
  firstTokenAt?: number;
  lastTokenAt?: number;
  /** The connection closed before the reply was complete. */
  aborted: boolean;
}

/** A string is short for `{ text }`. */
export type Responder<Body = unknown> = (
  request: RecordedRequest<Body>,
) => Reply | string | Promise<Reply | string>;

export interface ServerOptions {
  apiKey?: string;
  /** The models that exist, in place of the stand-in's own list. */
  models?: string[];
  contextTokens?: number;
  /** False keeps `requests` empty, for long runs. */
  record?: boolean;
  /** Moves the cache's time. */
  now?: () => number;
  /** What every reply has unless it says otherwise, such as delays. */
  defaults?: Reply;
}

export interface ModelServer<Body = unknown> {
  /** The value for the provider's BASE_URL setting. */
  url: string;
  apiKey: string;
  requests: RecordedRequest<Body>[];
  /** Invalid and unscripted requests. A wrong key, an unknown model or a long prompt is only refused. */
  violations: string[];
  /** Queues one reply for each coming request. */
  script(...replies: (Reply | string | Responder<Body>)[]): void;
  /** Answers whenever the script is empty. */
  respondWith(responder: Responder<Body>): void;
  close(): Promise<void>;
}
