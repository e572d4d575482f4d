import { isObject } from "../base/json.js";
import { parseRetryAfter } from "../base/net/retry-after.js";
import { ModelError, type ModelFault } from "./model.js";
import { type Confidential, redact } from "./redact.js";

/** What the errors of both SDKs have. One in mid-stream has no status, and a network error has no body. */
interface SdkError {
  status?: number;
  headers?: Headers;
  error?: unknown;
}

/** How to recognise a kind of error. Any one of the conditions is enough. */
interface ErrorPattern {
  kind: ModelFault;
  statuses?: readonly number[];
  /** The provider's own number, given as the code or in brackets in the message. */
  codes?: RegExp;
  words?: RegExp;
}

/** The first match wins. HTTP statuses are unreliable, so codes and messages are tried first. */
const PATTERNS: readonly ErrorPattern[] = [
  { kind: "no_workspace", words: /anthropic-workspace-id/i },
  // Qwen reports its rate limit with the code that OpenAI uses for an empty account.
  {
    kind: "unavailable",
    codes: /^(1002|1302|1305)$/,
    words: /#token-limit|Throttling|allocated quota exceeded/,
  },
  {
    kind: "no_credit",
    statuses: [402],
    codes: /^(1008|1113|130[89]|131\d|132[01]|2056|30001)$/,
    words:
      /spend.limit|usage limits?|credit.balance|insufficient.(user.)?(quota|balance|credits)|balance is insufficient|arrearage|billing_hard_limit|FreeTierOnly|exceeded_current_quota|AccountOverdue|SetLimitExceeded|(余额|餘額|额度|額度)(不足|已用[尽完])|欠费/i,
  },
  {
    kind: "account_disabled",
    words:
      /organization_(on_hold|disabled)|account_deactivated|access_terminated|(organization|account) (has been|is|was) (disabled|deactivated|suspended|banned)|[账帳][号户號戶].{0,4}(封禁|停用|禁用|冻结)/i,
  },
  // "Request not allowed" is all that Anthropic says to a region that it does not serve.
  {
    kind: "region_blocked",
    words:
      /unsupported.countr|territory not supported|location is not supported|(not (available|supported)|unavailable) in your (region|country|location)|^(forbidden|permission_error): Request not allowed/i,
  },
  {
    kind: "bad_key",
    statuses: [401],
    codes: /^(1004|2049)$/,
    words: /api.key.(not.valid|invalid|expired)|(invalid|incorrect|valid).api.key/i,
  },
  { kind: "unavailable", statuses: [429] },
  {
    kind: "too_long",
    statuses: [413],
    codes: /^1261$/,
    words:
      /(prompt|input)( is| token length)? too long|context.(length|window|size|limit)|range of input length|request.too.large|exceeded model token limit|exceeds max length|exceed max message tokens|max_prompt_tokens|max_seq_len|input token count.{0,40}exceeds|(上下文|输入|提示词|prompt).{0,6}(过长|超长|太长|超[过出])/i,
  },
  // The filter has stopped the answer, so a shorter prompt would only be paid for and stopped again.
  { kind: "refusal", words: /output blocked by content filter|output data may contain|OutputTextSensitive/i },
  {
    kind: "filtered",
    codes: /^(1026|1027|1301)$/,
    words:
      /data_?inspection_?failed|content_filter|content.(management.|filtering.)?policy|content exists risk|moderation|flagged|new_sensitive|sensitive.?(content|words)|inappropriate content|prohibited_content|敏感/i,
  },
  {
    kind: "unknown_model",
    statuses: [404],
    words: /model.(does.)?not.?(found|exist|open)|not a valid model|supported (api )?model names|模型不存在/i,
  },
  // Relays report a request that they cannot convert as a server error.
  {
    kind: "rejected",
    codes: /^2013$/,
    words:
      /convert_request_failed|mime type|(decode|process|load|invalid|unsupported) image|image: unknown format/i,
  },
  // A firewall has turned the request away before any key was looked at.
  { kind: "unavailable", words: /request was blocked|cloudflare|just a moment/i },
  { kind: "bad_key", statuses: [403] },
];

const STATUS_OF_TYPE = new Map<unknown, number>([
  ["invalid_request_error", 400],
  ["authentication_error", 401],
  ["billing_error", 402],
  ["permission_error", 403],
  ["not_found_error", 404],
  ["request_too_large", 413],
]);

const WORKSPACE_ADVICE = "Set ANTHROPIC_WORKSPACE_ID to the id of the key's workspace.";

export function toModelError(cause: unknown, confidential: Confidential = {}): ModelError {
  if (cause instanceof ModelError) return cause;
  const { status: httpStatus, headers, error: body } = (cause ?? {}) as SdkError;
  const { code = "", type, message } = readErrorBody(body);
  const status = httpStatus ?? (/^[45]\d\d$/.test(code) ? Number(code) : undefined);
  const codes = [code, /\((\d{4})\)/.exec(message)?.[1] ?? ""];
  const words = providerMessageOf(cause);
  const kind = classify(status ?? STATUS_OF_TYPE.get(type), codes, words);
  const said = redact(words, confidential) || networkCodeOf(cause);
  const reason = kind === "no_workspace" ? `${WORKSPACE_ADVICE} ${said}` : said;
  return new ModelError(kind, { status, reason, retryAfterMs: retryAfterMs(headers), cause });
}

/** All that the provider said, which may quote the key or the prompt. */
export function providerMessageOf(cause: unknown): string {
  const { code, type, message } = readErrorBody((cause as SdkError | undefined)?.error);
  const labels = [...new Set([type, code])].filter(Boolean).join(" ");
  return [labels, message].filter(Boolean).join(": ");
}

/** For an error that a stream reports in a way that its SDK overlooks. */
export function reportedError(body: unknown): Error {
  return Object.assign(new Error("The provider reported an error."), { error: body });
}

function classify(status: number | undefined, codes: string[], words: string): ModelFault {
  const pattern = PATTERNS.find(
    (each) =>
      (status !== undefined && each.statuses?.includes(status)) ||
      codes.some((code) => each.codes?.test(code)) ||
      each.words?.test(words),
  );
  if (pattern) return pattern.kind;
  return status === undefined || status === 408 || status === 409 || status >= 500
    ? "unavailable"
    : "rejected";
}

/** Such as ECONNREFUSED. The message is left out, since a parse error quotes the response. */
function networkCodeOf(error: unknown): string | undefined {
  if (!(error instanceof Error) || (error as SdkError).status !== undefined) return undefined;
  const { code } = error as { code?: unknown };
  return typeof code === "string" ? code : (networkCodeOf(error.cause) ?? error.constructor.name);
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const exact = Number(headers?.get("retry-after-ms") || Number.NaN);
  return Number.isFinite(exact) ? Math.max(0, exact) : parseRetryAfter(headers?.get("retry-after"));
}

/** A provider's error, in one shape. */
interface ErrorBody {
  message: string;
  code: string | undefined;
  type: string | undefined;
}

/** Reads an error however it is wrapped: in `error`, in an array, in MiniMax's `base_resp`, or not at all. */
export function readErrorBody(body: unknown): ErrorBody {
  if (Array.isArray(body)) return readErrorBody(body[0]);
  if (!isObject(body)) return { message: textOf(body) ?? "", code: undefined, type: undefined };
  if (isObject(body.error) || Array.isArray(body.error)) return readErrorBody(body.error);
  const base = isObject(body.base_resp) ? body.base_resp : {};
  const details = isObject(body.details) ? body.details : {};
  const metadata = isObject(body.metadata) ? body.metadata : {};
  // MiMo explains in `param`, and OpenRouter passes the upstream's words on in `metadata.raw`.
  const parts = [body.message, body.msg, body.error, body.detail, base.status_msg, body.param, metadata.raw];
  return {
    message: parts.flatMap((part) => textOf(part) || []).join(": "),
    code: textOf(details.error_code ?? body.code ?? base.status_code),
    type: textOf(body.type ?? body.status),
  };
}

/** Whether what came under HTTP 200, whole or as a chunk of a stream, is an error after all. */
export function isErrorBody(body: unknown): boolean {
  if (Array.isArray(body)) return isErrorBody(body[0]);
  if (!isObject(body)) return false;
  const isFlat = Boolean(body.code && (body.message ?? body.msg)) && !body.choices && !body.data;
  return Boolean(body.error) || isFlat || (isObject(body.base_resp) && Boolean(body.base_resp.status_code));
}

function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  // A validator's report repeats the request under `input`.
  const withoutInput = (key: string, inner: unknown): unknown => (key === "input" ? undefined : inner);
  return typeof value === "object" ? JSON.stringify(value, withoutInput) : String(value);
}
