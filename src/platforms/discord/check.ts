import {
  type APIApplication,
  PermissionsBitField,
  REST,
  Routes,
  type RESTAPIPartialCurrentUserGuild as Server,
} from "discord.js";
import type { Finding } from "../../base/errors.js";
import { oneLine } from "../../base/text/clip.js";
import { type Access, Api, restOptions } from "./api.js";
import {
  diagnose,
  hasMessageContent,
  inviteUrl,
  missingPermissions,
  PORTAL,
  permissionNames,
} from "./setup.js";

/** One page of Discord's list. */
const MOST_SERVERS = 200;

function checkApplication(application: APIApplication): Finding[] {
  const findings: Finding[] = [
    { status: "ok", detail: `The token belongs to ${application.bot?.username ?? application.name}.` },
    {
      status: "ok",
      detail: hasMessageContent(application)
        ? "The Message Content intent is on."
        : `The Message Content intent is off, so the bot reads only mentions, replies that ping it and DMs. It can be turned on under Bot at ${PORTAL}.`,
    },
  ];
  if (application.interactions_endpoint_url) {
    findings.push({
      status: "failure",
      detail: "Discord sends this application's commands to a web address, not to the bot.",
      fix: `Clear Interactions Endpoint URL under General Information at ${PORTAL}.`,
    });
  }
  if (application.bot_require_code_grant) {
    findings.push({
      status: "warning",
      detail: "The invite link will not work, as the application requires a code grant.",
      fix: `Turn off Requires OAuth2 Code Grant under Bot at ${PORTAL}.`,
    });
  }
  return findings;
}

function checkServers(servers: Server[], invite: string): Finding[] {
  if (servers.length === 0) {
    return [{ status: "warning", detail: "The bot is in no server yet.", fix: `Invite it: ${invite}` }];
  }
  const findings = servers.flatMap<Finding>((server) => {
    const missing = missingPermissions(new PermissionsBitField(BigInt(server.permissions)));
    if (missing.length === 0) return [];
    return {
      status: missing.includes("ViewChannel") || missing.includes("SendMessages") ? "failure" : "warning",
      detail: `In "${oneLine(server.name)}" the bot lacks: ${permissionNames(missing)}.`,
      fix: `Allow that for the bot's role under Server Settings, Roles, or invite it again: ${invite}`,
    };
  });
  const fine = servers.length - findings.length;
  const scope = servers.length === MOST_SERVERS ? `the first ${MOST_SERVERS}` : String(servers.length);
  if (fine > 0)
    findings.unshift({ status: "ok", detail: `The bot has its permissions in ${fine} of ${scope} servers.` });
  return findings;
}

/** Uses REST only, so it costs no login and can run beside the bot. */
export async function checkDiscord(access: Access): Promise<{ findings: Finding[]; inviteUrl?: string }> {
  const api = new Api(new REST(restOptions(access)).setToken(access.token));
  const result: { findings: Finding[]; inviteUrl?: string } = { findings: [] };
  try {
    const application = await api.get<APIApplication>(Routes.currentApplication());
    result.inviteUrl = inviteUrl(application.id);
    result.findings.push(...checkApplication(application));
    const servers = await api.get<Server[]>(Routes.userGuilds(), { limit: String(MOST_SERVERS) });
    result.findings.push(...checkServers(servers, result.inviteUrl));
  } catch (error) {
    result.findings.push({ status: "failure", ...diagnose(error) });
  }
  return result;
}
