import type { DeliveryFault } from "../platform.js";

/** Replaces every other error. It holds codes only, since Feishu's error text may quote what was sent. */
export class FeishuError extends Error {
  override readonly name = "FeishuError";

  /**
   * @param code Feishu's own, or that of a network fault such as ECONNREFUSED
   * @param status absent if Feishu did not answer
   */
  constructor(
    readonly code: number | string | undefined,
    readonly status?: number,
  ) {
    super(`Feishu: ${code ?? status ?? "no valid answer"}`);
  }
}

const CODES = {
  badLogin: [10003, 10014, 10015, 514, 1000040345],
  noBot: [11205, 230006],
  staleToken: [99991661, 99991663, 99991664],
  scopeMissing: [99991672],
  /** The route is allowed, but not for this message, as for a group's without `im:message.group_msg`. */
  messageDenied: [230027],
  externalGroup: [234009],
  allowanceSpent: [99991403],
  busy: [230020, 230049, 99991400],
  closed: [230002, 230006, 230013, 230018, 230035, 230053, 232009],
  /** The message or its thread is recalled, or the card is past its 14 days. */
  gone: [230011, 230019, 230031, 230110, 231003],
  /** The message is hidden from the bot, is about to destroy itself, or is of a kind that takes no such reply. */
  unusable: [230050, 230054, 230071, 230072, 230111],
  filtered: [230022, 230028],
  /** The organisation's own filter, which commonly looks for contact details. */
  failedAudit: [230028],
  /** The same text may be accepted in a simpler format. */
  badForm: [230001, 230025, 230054, 230099],
} as const;

export function is(kind: keyof typeof CODES, error: unknown): error is FeishuError {
  return error instanceof FeishuError && CODES[kind].some((code) => code === error.code);
}

/** The service lacks the route, as a private deployment or a gateway in between may. */
export function isMissingRoute(error: unknown): boolean {
  return error instanceof FeishuError && [404, 405, 501].includes(error.status ?? 0);
}

/** Whether Feishu refused the request, so that a retry would fail too. */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof FeishuError) || typeof error.code !== "number") return false;
  const transient = ["busy", "allowanceSpent", "staleToken", "badLogin"] as const;
  return [400, 403, 404].includes(error.status ?? 0) && !transient.some((kind) => is(kind, error));
}

export function faultOf(error: unknown): DeliveryFault {
  if (is("closed", error) || is("scopeMissing", error)) return "unreachable";
  if (is("gone", error) || is("unusable", error)) return "message_gone";
  return is("filtered", error) || isRefusal(error) ? "blocked" : "unavailable";
}
