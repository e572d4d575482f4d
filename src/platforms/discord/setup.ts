// What the bot needs from its Discord application, and what to tell an operator who lacks it.

import type {
  APIApplication,
  PermissionsBitField as Permissions,
  RESTAPIPartialCurrentUserGuild as Server,
} from "discord.js";
import { type Finding, failure, ok, SetupError, StartError, warning } from "../../base/errors.js";
import { networkFault } from "../../base/net/check.js";
import { oneLine } from "../../base/text/clip.js";
import { type Checkup, type Diagnosis, runCheckup, sentence } from "../diagnosis.js";
import { type Credentials, standaloneApi } from "./api.js";
import {
  ApplicationFlags,
  DiscordAPIError,
  GatewayCloseCodes,
  HTTPError,
  PermissionsBitField,
  RateLimitError,
  Routes,
} from "./library.js";
import { discordTexts } from "./setup-texts.js";

const PORTAL = "https://discord.com/developers/applications";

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

const badToken = (): Diagnosis => failure(discordTexts().badToken, discordTexts().resetToken(PORTAL));

export function badTokenError(): SetupError {
  return new SetupError(sentence(badToken()));
}

/** For a close code after which logging in again is useless. */
export function finalCloseError(code: number): SetupError {
  const texts = discordTexts();
  const known: Record<number, Diagnosis> = {
    [GatewayCloseCodes.AuthenticationFailed]: badToken(),
    [GatewayCloseCodes.DisallowedIntents]: failure(texts.intentRefused, texts.turnIntentOn(PORTAL)),
    [GatewayCloseCodes.InvalidShard]: failure(texts.shardsRefused, texts.correctShards),
    [GatewayCloseCodes.ShardingRequired]: failure(texts.tooFewShards, texts.addShards),
  };
  return new SetupError(sentence(known[code] ?? failure(texts.closed(code), texts.update)));
}

function unreachable(reason: string): Diagnosis {
  return failure(discordTexts().unreachable(reason), discordTexts().checkNetwork);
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
function diagnose(error: unknown): Diagnosis {
  const status = statusOf(error);
  if (isBadToken(error)) return badToken();
  if (error instanceof RateLimitError) return failure(discordTexts().rateLimited, discordTexts().wait);
  return unreachable(status ? `HTTP ${status}` : networkFault(error));
}

export function startError(error: unknown): Error {
  return isBadToken(error)
    ? badTokenError()
    : new StartError(() => sentence(diagnose(error)), { cause: error });
}

/** One page of Discord's list. */
const MOST_SERVERS = 200;

function checkApplication(application: APIApplication): Finding[] {
  const texts = discordTexts();
  const findings = [
    ok(texts.belongsTo(application.bot?.username ?? application.name)),
    hasMessageContent(application)
      ? ok(texts.intentOn)
      : warning(texts.intentOff, texts.allowContent(PORTAL)),
  ];
  if (application.interactions_endpoint_url)
    findings.push(failure(texts.hasEndpoint, texts.clearEndpoint(PORTAL)));
  if (application.bot_require_code_grant)
    findings.push(warning(texts.needsGrant, texts.turnGrantOff(PORTAL)));
  return findings;
}

function checkServers(servers: Server[], invite: string): Finding[] {
  const texts = discordTexts();
  if (servers.length === 0) return [warning(texts.noServer, texts.inviteIt(invite))];
  const findings = servers.flatMap<Finding>((server) => {
    const missing = missingPermissions(new PermissionsBitField(BigInt(server.permissions)));
    if (missing.length === 0) return [];
    const report = missing.includes("ViewChannel") || missing.includes("SendMessages") ? failure : warning;
    return report(texts.lacks(oneLine(server.name), permissionNames(missing)), texts.allow(invite));
  });
  const fine = servers.length - findings.length;
  const scope = servers.length === MOST_SERVERS ? texts.theFirst(MOST_SERVERS) : String(servers.length);
  if (fine > 0) findings.unshift(ok(texts.permitted(fine, scope)));
  return findings;
}

/** Uses REST only, so it costs no login and can run beside the bot. */
export function checkDiscord(credentials: Credentials): Promise<Checkup> {
  const api = standaloneApi(credentials);
  return runCheckup(diagnose, async (result) => {
    const application = await api.get<APIApplication>(Routes.currentApplication());
    result.inviteUrl = inviteUrl(application.id);
    result.findings.push(...checkApplication(application));
    const servers = await api.get<Server[]>(Routes.userGuilds(), { limit: String(MOST_SERVERS) });
    result.findings.push(...checkServers(servers, result.inviteUrl));
  });
}
