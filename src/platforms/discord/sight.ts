// Who can see a channel.
import type {
  Guild,
  GuildBasedChannel,
  PermissionsBitField as Held,
  NonThreadGuildBasedChannel,
  Role,
} from "discord.js";
import type { Member, Place } from "../../base/place.js";
import type { Sight } from "../platform.js";
import { isRefusal } from "./api.js";
import { ChannelType, type Client, OverwriteType, PermissionsBitField, Routes } from "./library.js";
import { cachedChannel } from "./places.js";
import type { Session } from "./session.js";

type Viewer = Pick<Member, "id" | "roles">;

const NEEDED = ["ViewChannel", "ReadMessageHistory"] as const;
/** Bounds the work. A channel whose permissions distinguish more combinations than this counts as private. */
const MOST_KINDS_OF_MEMBER = 2000;

export async function sightOf(
  session: Session,
  place: Place,
  member: Member,
  isThere: boolean,
): Promise<Sight> {
  const { client, api } = session;
  try {
    const here = cachedChannel(client, place.channel) ?? (await findThread(client, place, isThere));
    const channel = permissionSourceOf(here);
    if (!channel?.guild.available) throw new Error("The server is not available");
    const held = permissionsIn(channel, member);
    if (isThere) return held.has("ReadMessageHistory") ? "history" : "live";
    const sight = sightWith(held);
    // Refused for someone who is not in the thread.
    if (sight !== "none" && here?.type === ChannelType.PrivateThread && !held.has("ManageThreads"))
      await api.get(Routes.threadMembers(place.channel, member.id));
    return sight;
  } catch (error) {
    if (isRefusal(error)) return "none";
    throw error;
  }
}

/** Tries every combination of roles and members that the two channels' permissions distinguish. */
export function leastSightOf(client: Client, place: Place, from: Place | undefined): Sight {
  const here = cachedChannel(client, place.channel);
  const [source, target] = [
    permissionSourceOf(here),
    from && permissionSourceOf(cachedChannel(client, from.channel)),
  ];
  if (!source || (from && !target) || here?.type === ChannelType.PrivateThread) return "none";

  const overwrites = [source, target].flatMap((channel) => [
    ...(channel?.permissionOverwrites.cache.values() ?? []),
  ]);
  const { everyone } = source.guild.roles;
  const isRelevant = ({ id, permissions }: Role): boolean =>
    overwrites.some((overwrite) => overwrite.id === id) ||
    (permissions.any(NEEDED, false) && !everyone.permissions.has(NEEDED));
  const roles = [...source.guild.roles.cache.filter((role) => role !== everyone && isRelevant(role)).keys()];
  const denying = roles.filter((id) => source.permissionOverwrites.cache.get(id)?.deny.any(NEEDED, false));
  // Pairs of roles are enough: one that lets a member into `from`, and one that shuts them out of `place`.
  const roleSets = [[], ...roles.map((id) => [id])].flatMap((set) => [
    set,
    ...denying.map((id) => [...set, id]),
  ]);
  const ids = ["", ...overwrites.filter(({ type }) => type === OverwriteType.Member).map(({ id }) => id)];
  if (ids.length * roleSets.length > MOST_KINDS_OF_MEMBER) return "none";
  let least: Sight = "history";
  for (const id of ids.filter((one) => one !== client.user?.id)) {
    for (const set of roleSets) {
      const viewer = { id, roles: set };
      if (target && !permissionsIn(target, viewer).has("ViewChannel")) continue;
      const sight = sightWith(permissionsIn(source, viewer));
      if (sight === "none") return sight;
      if (sight === "live") least = sight;
    }
  }
  return least;
}

function sightWith(held: Held): Sight {
  return held.has(NEEDED) ? "history" : held.has("ViewChannel") ? "live" : "none";
}

/** Only an archived thread is missing from the cache. For someone who is in it, its channel's permissions decide. */
async function findThread(
  client: Client,
  place: Place,
  isThere: boolean,
): Promise<GuildBasedChannel | undefined> {
  const parent = cachedChannel(client, place.parents[0] ?? "");
  if (isThere && parent && parent.type !== ChannelType.GuildCategory) return parent;
  const thread = await client.channels.fetch(place.channel);
  return thread && !thread.isDMBased() ? thread : undefined;
}

/** A thread has the permissions of its channel. */
function permissionSourceOf(channel: GuildBasedChannel | undefined): NonThreadGuildBasedChannel | undefined {
  if (!channel) return undefined;
  return channel.isThread() ? (channel.parent ?? undefined) : channel;
}

/** discord.js works this out only for members that it caches. The order is Discord's: everyone, roles, member. */
export function permissionsIn(channel: NonThreadGuildBasedChannel, { id, roles }: Viewer): Held {
  const held = permissionsInServer(channel.guild, { id, roles });
  if (held.has("Administrator")) return held;
  for (const targets of [[channel.guild.id], roles, [id]]) {
    const overwrites = targets.flatMap((target) => channel.permissionOverwrites.cache.get(target) ?? []);
    held.remove(overwrites.map(({ deny }) => deny)).add(overwrites.map(({ allow }) => allow));
  }
  return held;
}

export function permissionsInServer(guild: Guild, { id, roles }: Viewer): Held {
  const held = new PermissionsBitField(
    [guild.id, ...roles].flatMap((role) => guild.roles.cache.get(role)?.permissions ?? []),
  );
  return guild.ownerId === id || held.has("Administrator")
    ? new PermissionsBitField(PermissionsBitField.All)
    : held;
}
