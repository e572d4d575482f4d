// Facts that the access lists need, and that an event or a stored record may lack.
import type { APIGuildMember, Guild } from "discord.js";
import type { Place } from "../../base/place.js";
import { codeOf, isRefusal } from "./api.js";
import { RESTJSONErrorCodes as Code, Routes } from "./library.js";
import { cachedChannel } from "./places.js";
import type { Session } from "./session.js";
import { permissionsIn, permissionsInServer } from "./sight.js";

const NO_MEMBER: readonly unknown[] = [Code.UnknownMember, Code.UnknownUser];
/** Any other failure does not show whether the thing exists. */
const GONE: readonly unknown[] = [...NO_MEMBER, Code.UnknownChannel, Code.UnknownGuild, Code.MissingAccess];

function undefinedIfGone(error: unknown): undefined {
  if (GONE.includes(codeOf(error))) return undefined;
  throw error;
}

/** Undefined for someone who has left the server. */
export function fetchMembership(
  { api }: Session,
  server: string,
  id: string,
): Promise<APIGuildMember | undefined> {
  return api.get<APIGuildMember>(Routes.guildMember(server, id)).catch(undefinedIfGone);
}

/** One member can be asked for without the privileged intent that lists them all. */
export async function isMember(session: Session, server: string, id: string): Promise<boolean | undefined> {
  try {
    return (await fetchRoles(session, server, id)) !== undefined;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

function availableGuild({ client }: Session, server: string): Guild {
  const guild = client.guilds.cache.get(server);
  if (!guild?.available) throw new Error("The server is not available");
  return guild;
}

/** As they are now. Undefined for someone who is not in the server. */
async function fetchRoles(
  { api, freshRoles }: Session,
  server: string,
  id: string,
): Promise<string[] | undefined> {
  try {
    const { roles } = await api.get<APIGuildMember>(Routes.guildMember(server, id));
    freshRoles.set(`${server}:${id}`, roles);
    return roles;
  } catch (error) {
    if (!NO_MEMBER.includes(codeOf(error))) throw error;
    return undefined;
  }
}

export async function isManager(session: Session, server: string, id: string): Promise<boolean> {
  if (session.client.guilds.cache.get(server)?.ownerId === id) return true;
  const guild = availableGuild(session, server);
  const roles = await fetchRoles(session, server, id);
  return roles !== undefined && permissionsInServer(guild, { id, roles }).has("ManageGuild");
}

export async function isModerator(session: Session, { server = "" }: Place, id: string): Promise<boolean> {
  const guild = availableGuild(session, server);
  const roles = session.freshRoles.get(`${server}:${id}`) ?? (await fetchRoles(session, server, id));
  if (!roles) return false;
  // A permission in one channel lets a member use moderators' commands, so it also protects them from those.
  return (
    permissionsInServer(guild, { id, roles }).any(["ManageMessages", "ManageGuild"]) ||
    guild.channels.cache.some(
      (channel) => !channel.isThread() && permissionsIn(channel, { id, roles }).has("ManageMessages"),
    )
  );
}

export function mayPingRole(session: Session, place: Place, roleId: string): boolean | undefined {
  const guild = availableGuild(session, place.server ?? "");
  const role = guild.roles.cache.get(roleId);
  if (!role) return undefined;
  if (role === guild.roles.everyone) return false;
  if (role.mentionable) return true;
  // An archived thread is not cached, and has the permissions of its channel.
  const channel = guild.channels.cache.get(place.channel) ?? guild.channels.cache.get(place.parents[0] ?? "");
  const held = guild.members.me && channel?.permissionsFor(guild.members.me);
  if (!held) throw new Error("The bot's permissions in the channel are not known");
  return held.has("MentionEveryone");
}

/** The gateway keeps the cache current, so only an archived thread costs a request. */
export async function fetchParents({ client, api }: Session, place: Place): Promise<string[] | undefined> {
  if (place.server === undefined) return [];
  const parentOf = async (id: string): Promise<string | null | undefined> => {
    const cached = cachedChannel(client, id);
    if (cached) return cached.parentId;
    return (await api.get<{ parent_id?: string | null }>(Routes.channel(id))).parent_id;
  };
  try {
    const parent = await parentOf(place.channel);
    return [parent, parent && (await parentOf(parent))].filter((id) => typeof id === "string");
  } catch (error) {
    return undefinedIfGone(error);
  }
}
