// What the bot needs from its Discord application, and what to tell an operator who lacks it.
import {
  type APIApplication,
  ApplicationFlags,
  DiscordAPIError,
  GatewayCloseCodes,
  HTTPError,
  type PermissionsBitField as Permissions,
  PermissionsBitField,
  RateLimitError,
} from "discord.js";
import { SetupError } from "../../base/errors.js";
import { networkFault } from "../../base/net/check.js";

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

export interface Problem {
  detail: string;
  fix: string;
}

const BAD_TOKEN: Problem = {
  detail: "Discord does not accept DISCORD_TOKEN.",
  fix: `Open your application at ${PORTAL}, choose Bot, then Reset Token, and copy the new token into DISCORD_TOKEN.`,
};

const FINAL_CLOSES: Record<number, Problem> = {
  [GatewayCloseCodes.AuthenticationFailed]: BAD_TOKEN,
  [GatewayCloseCodes.DisallowedIntents]: {
    detail: "Discord refused the Message Content intent.",
    fix: `Turn it on under Bot at ${PORTAL}, or start the bot again to run without it.`,
  },
  [GatewayCloseCodes.InvalidShard]: {
    detail: "Discord refused the shard settings.",
    fix: "Correct SHARD_IDS and SHARD_COUNT, or unset both.",
  },
  [GatewayCloseCodes.ShardingRequired]: {
    detail: "The bot is in too many servers for its number of shards.",
    fix: "Raise SHARD_COUNT, or unset it and start the bot again.",
  },
};

function sentence({ detail, fix }: Problem): string {
  return `${detail} ${fix}`;
}

export function badTokenError(): SetupError {
  return new SetupError(sentence(BAD_TOKEN));
}

/** For a close code after which logging in again is useless. */
export function finalCloseError(code: number): SetupError {
  const outdated = { detail: `Discord closed the connection with code ${code}.`, fix: "Update liaobot." };
  return new SetupError(sentence(FINAL_CLOSES[code] ?? outdated));
}

function unreachable(reason: string): Problem {
  return {
    detail: `Discord cannot be reached (${reason}).`,
    fix: "Check the network and DISCORD_API_URL. Where Discord is blocked, set HTTPS_PROXY to a working HTTP proxy.",
  };
}

export function unreachableError(reason: string): Error {
  return new Error(sentence(unreachable(reason)));
}

/** Why one of the first requests to Discord failed. */
export function diagnose(error: unknown): Problem {
  const status = error instanceof DiscordAPIError || error instanceof HTTPError ? error.status : undefined;
  // A character that no header can carry, such as a full-width one pasted with the token.
  if (status === 401 || networkFault(error) === "UND_ERR_INVALID_ARG") return BAD_TOKEN;
  if (error instanceof RateLimitError) {
    return { detail: "Discord is rate limiting this address.", fix: "Wait a few minutes and try again." };
  }
  return unreachable(status ? `HTTP ${status}` : networkFault(error));
}

export function startError(error: unknown): Error {
  const problem = diagnose(error);
  return problem === BAD_TOKEN ? badTokenError() : new Error(sentence(problem), { cause: error });
}
