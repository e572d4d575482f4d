// What the bot needs from its Discord application, and what to tell an operator who lacks it.

import type { APIApplication, PermissionsBitField as Permissions } from "discord.js";
import { SetupError, StartError } from "../../base/errors.js";
import { networkFault } from "../../base/net/check.js";
import { type Diagnosis, sentence } from "../diagnosis.js";
import {
  ApplicationFlags,
  DiscordAPIError,
  GatewayCloseCodes,
  HTTPError,
  PermissionsBitField,
  RateLimitError,
} from "./library.js";
import { discordTexts } from "./setup-texts.js";

export const PORTAL = "https://discord.com/developers/applications";

/** Each with its name in Discord's settings. */
const NEEDED_PERMISSIONS = {
  ViewChannel: "View Channels",
  SendMessages: "Send Messages",
  SendMessagesInThreads: "Send Messages in Threads",
  ReadMessageHistory: "Read Message History",
  AttachFiles: "Attach Files",
} as const;

export type Permission = keyof typeof NEEDED_PERMISSIONS;
const PERMISSIONS = Object.keys(NEEDED_PERMISSIONS) as Permission[];

export function missingPermissions(held: Readonly<Permissions>): Permission[] {
  return PERMISSIONS.filter((permission) => !held.has(permission));
}

export function permissionNames(permissions: readonly Permission[]): string {
  return permissions.map((permission) => NEEDED_PERMISSIONS[permission]).join(", ");
}

export function inviteUrl(applicationId: string): string {
  const permissions = PermissionsBitField.resolve(PERMISSIONS);
  return `https://discord.com/oauth2/authorize?client_id=${applicationId}&scope=bot+applications.commands&permissions=${permissions}`;
}

export function hasMessageContent(application: APIApplication): boolean {
  const either = ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;
  return (application.flags & either) !== 0;
}

const badToken = (): Diagnosis => ({
  detail: discordTexts().badToken,
  fix: discordTexts().resetToken(PORTAL),
});

const finalCloses = (): Record<number, Diagnosis> => ({
  [GatewayCloseCodes.AuthenticationFailed]: badToken(),
  [GatewayCloseCodes.DisallowedIntents]: {
    detail: discordTexts().intentRefused,
    fix: discordTexts().turnIntentOn(PORTAL),
  },
  [GatewayCloseCodes.InvalidShard]: {
    detail: discordTexts().shardsRefused,
    fix: discordTexts().correctShards,
  },
  [GatewayCloseCodes.ShardingRequired]: {
    detail: discordTexts().tooFewShards,
    fix: discordTexts().addShards,
  },
});

export function badTokenError(): SetupError {
  return new SetupError(sentence(badToken()));
}

/** For a close code after which logging in again is useless. */
export function finalCloseError(code: number): SetupError {
  const outdated = { detail: discordTexts().closed(code), fix: discordTexts().update };
  return new SetupError(sentence(finalCloses()[code] ?? outdated));
}

function unreachable(reason: string): Diagnosis {
  return { detail: discordTexts().unreachable(reason), fix: discordTexts().checkNetwork };
}

export function unreachableError(reason: () => string): Error {
  return new StartError(() => sentence(unreachable(reason())));
}

function statusOf(error: unknown): number | undefined {
  return error instanceof DiscordAPIError || error instanceof HTTPError ? error.status : undefined;
}

function isBadToken(error: unknown): boolean {
  // A character that no header can carry, such as a full-width one pasted with the token.
  return statusOf(error) === 401 || networkFault(error) === "UND_ERR_INVALID_ARG";
}

/** Why one of the first requests to Discord failed. */
export function diagnose(error: unknown): Diagnosis {
  const status = statusOf(error);
  if (isBadToken(error)) return badToken();
  if (error instanceof RateLimitError) {
    return { detail: discordTexts().rateLimited, fix: discordTexts().wait };
  }
  return unreachable(status ? `HTTP ${status}` : networkFault(error));
}

export function startError(error: unknown): Error {
  return isBadToken(error)
    ? badTokenError()
    : new StartError(() => sentence(diagnose(error)), { cause: error });
}
