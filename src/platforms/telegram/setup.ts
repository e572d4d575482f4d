// What an operator is told when Telegram cannot be served.
import { messageOf, SetupError } from "../../base/errors.js";
import { statusOf } from "./api.js";

interface Diagnosis {
  detail: string;
  fix: string;
}

export const WEBHOOK: Diagnosis = {
  detail: "Telegram sends this bot's messages to a webhook, so they cannot be polled.",
  fix: "If no other program needs it, open https://api.telegram.org/bot<token>/deleteWebhook with your token in place. Otherwise make a new bot with @BotFather.",
};

export const PRIVACY: Diagnosis = {
  detail:
    "Privacy mode is on: in a group where the bot is no administrator, Telegram passes on commands and replies to it, but not @mentions.",
  fix: "Make the bot an administrator, or send /setprivacy to @BotFather, choose Disable, and add the bot to the group again.",
};

/** Telegram answers 404 to a token of the wrong shape. */
export function isBadToken(error: unknown): boolean {
  return statusOf(error) === 401 || statusOf(error) === 404;
}

export function isWebhookConflict(error: unknown): boolean {
  return statusOf(error) === 409 && /webhook/i.test(messageOf(error));
}

export function diagnose(error: unknown): Diagnosis {
  if (isBadToken(error)) {
    return {
      detail: "Telegram does not accept TELEGRAM_TOKEN.",
      fix: "Copy it again from @BotFather (/mybots, API Token). It looks like 123456:ABC-DEF.",
    };
  }
  if (isWebhookConflict(error)) return WEBHOOK;
  if (statusOf(error) === 409) {
    return {
      detail: "Another program is polling Telegram with the same TELEGRAM_TOKEN (409 Conflict).",
      fix: "Stop it, or give each its own bot. Copies of liaobot take turns only if they share a PostgreSQL database.",
    };
  }
  return {
    detail: `Telegram cannot be reached (${statusOf(error) ?? messageOf(error)}).`,
    fix: "Check the network and TELEGRAM_API_URL. Where Telegram is blocked, set HTTPS_PROXY.",
  };
}

/** A SetupError, unless trying again may help. */
export function startError(error: unknown): Error {
  const { detail, fix } = diagnose(error);
  const message = `${detail} ${fix}`;
  if (isBadToken(error)) return new SetupError(message);
  return statusOf(error) === 409 ? new SetupError(message, 1) : new Error(message);
}

export function chatUrl(username: string): string {
  return `https://t.me/${username}`;
}
