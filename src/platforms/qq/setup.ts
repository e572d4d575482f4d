// Checks the bot's settings with QQ, and tells the operator what is wrong with them.

import { z } from "zod";
import { ok, SetupError, StartError } from "../../base/errors.js";
import { networkFault } from "../../base/net/check.js";
import { clip, oneLine } from "../../base/text/clip.js";
import { type Checkup, type Diagnosis, runCheckup, sentence } from "../diagnosis.js";
import { Api, type Credentials, gatewayUrl, hasCode, isRateLimit, QqError } from "./api.js";
import { qqTexts } from "./setup-texts.js";
import { SocketClosed } from "./socket.js";

type Cause = keyof ReturnType<typeof qqTexts>["causes"];

const NAME_LENGTH = 64;
const FATAL_CLOSES: Record<number, Cause> = {
  4013: "noIntent",
  4014: "noIntent",
  4914: "offline",
  4915: "banned",
};

function causeOf(error: unknown): Cause | undefined {
  if (error instanceof SocketClosed) return FATAL_CLOSES[error.code];
  if (hasCode(error, "badCredentials")) return "badCredentials";
  if (hasCode(error, "banned")) return "banned";
  return hasCode(error, "addressNotListed") ? "addressNotListed" : undefined;
}

/** Whether it has a cause that the operator can be told. */
export function isExplained(error: unknown): boolean {
  return causeOf(error) !== undefined;
}

/** An address that is not on QQ's allow list is not fatal: a home connection's changes, and can be added. */
export function isFatal(error: unknown): boolean {
  return isExplained(error) && causeOf(error) !== "addressNotListed";
}

export function diagnose(error: unknown): Diagnosis {
  const texts = qqTexts();
  const cause = causeOf(error);
  if (cause) return texts.causes[cause];
  if (error instanceof QqError && isRateLimit(error)) return texts.rateLimited(error.message);
  const hasAnswered = error instanceof QqError || (error instanceof SocketClosed && !error.cause);
  const detail = hasAnswered ? texts.unexpected(error.message) : texts.unreachable(networkFault(error));
  return { detail, fix: texts.checkNetwork };
}

/** A SetupError, unless trying again may help. */
export function startError(error: unknown): Error {
  const describe = (): string => sentence(diagnose(error));
  const cause = causeOf(error);
  return cause ? new SetupError(describe(), cause === "badCredentials" ? 2 : 1) : new StartError(describe);
}

/** Opens no socket, and QQ gives it the token that the bot already has, so it can run beside the bot. */
export function checkQq(credentials: Credentials): Promise<Checkup> {
  return runCheckup(diagnose, async ({ findings }, signal) => {
    try {
      findings.push(ok(qqTexts().accepted((await logIn(new Api(credentials, signal))) || "QQ_APP_ID")));
    } catch (error) {
      if (!isRateLimit(error)) throw error;
      findings.push({ status: "warning", ...diagnose(error) });
    }
  });
}

/** Resolves to the bot's name, if QQ tells it. */
async function logIn(api: Api): Promise<string | undefined> {
  try {
    const { username } = await api.call("GET", "/users/@me", z.object({ username: z.string() }));
    return clip(oneLine(username), NAME_LENGTH);
  } catch {
    // The bot works without that route. This one is the last resort, as a start needs one of its two calls a minute.
    await gatewayUrl(api);
    return undefined;
  }
}
