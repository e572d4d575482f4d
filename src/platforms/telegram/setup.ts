// What an operator is told when Telegram cannot be served.

import { messageOf, SetupError, StartError } from "../../base/errors.js";
import { type Diagnosis, sentence } from "../diagnosis.js";
import { NO_VALID_ANSWER, statusOf } from "./api.js";
import { telegramTexts } from "./setup-texts.js";

export const webhookIsSet = (): Diagnosis => ({
  detail: telegramTexts().webhook,
  fix: telegramTexts().deleteWebhook,
});

export const privacyIsOn = (): Diagnosis => ({
  detail: telegramTexts().privacyOn,
  fix: telegramTexts().turnPrivacyOff,
});

/** Telegram answers 404 to a token of the wrong shape. */
export function isBadToken(error: unknown): boolean {
  return statusOf(error) === 401 || statusOf(error) === 404;
}

export function isWebhookConflict(error: unknown): boolean {
  return statusOf(error) === 409 && /webhook/i.test(messageOf(error));
}

export function diagnose(error: unknown): Diagnosis {
  if (isBadToken(error)) {
    return { detail: telegramTexts().badToken, fix: telegramTexts().copyToken };
  }
  if (isWebhookConflict(error)) return webhookIsSet();
  if (statusOf(error) === 409) {
    return { detail: telegramTexts().conflict, fix: telegramTexts().stopOther };
  }
  const reason = String(statusOf(error) ?? messageOf(error));
  return {
    detail: telegramTexts().unreachable(reason === NO_VALID_ANSWER ? telegramTexts().noValidAnswer : reason),
    fix: telegramTexts().checkNetwork,
  };
}

/** A SetupError, unless trying again may help. */
export function startError(error: unknown): Error {
  const word = (): string => sentence(diagnose(error));
  if (isBadToken(error)) return new SetupError(word());
  return statusOf(error) === 409 ? new SetupError(word(), 1) : new StartError(word);
}

export function chatUrl(username: string): string {
  return `https://t.me/${username}`;
}
