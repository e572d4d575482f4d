/** A provider's error, in one shape. */
interface ErrorBody {
  message: string;
  code: string | undefined;
  type: string | undefined;
}

/** Reads an error however it is wrapped: in `error`, in an array, in MiniMax's `base_resp`, or not at all. */
export function readErrorBody(body: unknown): ErrorBody {
  if (Array.isArray(body)) return readErrorBody(body[0]);
  if (!isRecord(body)) return { message: textOf(body) ?? "", code: undefined, type: undefined };
  if (isRecord(body.error)) return readErrorBody(body.error);
  const base = isRecord(body.base_resp) ? body.base_resp : {};
  const details = isRecord(body.details) ? body.details : {};
  const metadata = isRecord(body.metadata) ? body.metadata : {};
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
  if (!isRecord(body)) return false;
  const isFlat = Boolean(body.code && (body.message ?? body.msg)) && !body.choices && !body.data;
  return Boolean(body.error) || isFlat || (isRecord(body.base_resp) && Boolean(body.base_resp.status_code));
}

function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  // A validator's report repeats the request under `input`.
  const withoutInput = (key: string, inner: unknown): unknown => (key === "input" ? undefined : inner);
  return typeof value === "object" ? JSON.stringify(value, withoutInput) : String(value);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
