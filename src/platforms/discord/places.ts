import type { APIUser, Client, GuildBasedChannel } from "discord.js";
import type { Member, Place } from "../../base/place.js";
import type { PlaceNames } from "../message.js";
import { missingPermissions, type Permission } from "./setup.js";

export const PLATFORM = "discord";

export function cachedChannel(client: Client, id: string): GuildBasedChannel | undefined {
  const channel = client.channels.cache.get(id);
  return channel && !channel.isDMBased() ? channel : undefined;
}

export function directChat(channel: string): Place {
  return { platform: PLATFORM, channel, parents: [], route: 0 };
}

/** `parentId` stands in for the cache, which lacks threads that were archived. */
export function placeOf(client: Client, channel: string, server?: string, parentId?: string | null): Place {
  if (server === undefined) return directChat(channel);
  const parent = cachedChannel(client, channel)?.parentId ?? parentId;
  const category = parent && cachedChannel(client, parent)?.parentId;
  const parents = [parent, category].filter((id) => typeof id === "string");
  return { platform: PLATFORM, channel, parents, server, route: Number(BigInt(server) >> 22n) };
}

export function forumOf(client: Client, { channel, server }: Place): Place | undefined {
  const parent = cachedChannel(client, channel)?.parent;
  return parent?.isThreadOnly() ? placeOf(client, parent.id, server) : undefined;
}

/** Each new connection is told of every active thread, so this needs no request. */
export function threadsSince(client: Client, since: number): Place[] {
  // A thread that was opened on an old message has that message's id, so only its own time tells.
  return [...client.channels.cache.values()]
    .flatMap((channel) => (channel.isThread() && (channel.createdTimestamp ?? 0) >= since ? channel : []))
    .sort((a, b) => (b.createdTimestamp ?? 0) - (a.createdTimestamp ?? 0))
    .map(({ id, guildId }) => placeOf(client, id, guildId));
}

/** From the cache, which the gateway keeps current. */
export function namesOf(
  client: Client,
  { channel: id, server }: Pick<Place, "channel" | "server">,
): PlaceNames | undefined {
  if (server === undefined) return undefined;
  const here = cachedChannel(client, id);
  const channel = here?.isThread() ? here.parent : here;
  return {
    server: client.guilds.cache.get(server)?.name,
    channel: channel?.name,
    topic: (channel && "topic" in channel && channel.topic) || undefined,
    thread: here?.isThread() ? here.name : undefined,
  };
}

const CDN = "https://cdn.discordapp.com";

export interface Membership {
  nick?: string | null | undefined;
  avatar?: string | null | undefined;
  roles: string[];
}

export function nameOf(user: APIUser, membership?: Membership): string {
  return membership?.nick ?? user.global_name ?? user.username;
}

export function memberOf(user: APIUser, membership?: Membership): Member {
  return { id: user.id, name: nameOf(user, membership), roles: membership?.roles ?? [] };
}

/** The picture that they have in this server, or else their own, or else the one that Discord gives them. */
export function avatarOf(
  { id, avatar }: APIUser,
  server: string | undefined,
  membership?: Membership,
): string {
  if (server && membership?.avatar)
    return `${CDN}/guilds/${server}/users/${id}/avatars/${membership.avatar}.png`;
  return avatar
    ? `${CDN}/avatars/${id}/${avatar}.png`
    : `${CDN}/embed/avatars/${(BigInt(id) >> 22n) % 6n}.png`;
}

/** The permissions that the bot needs here and is known to lack. */
export function lackingIn(client: Client, place: Place): Permission[] {
  const channel = cachedChannel(client, place.channel);
  const me = channel?.guild.members.me;
  const held = me && channel.permissionsFor(me);
  if (!held) return [];
  const irrelevant = channel.isThread() ? "SendMessages" : "SendMessagesInThreads";
  return missingPermissions(held).filter((permission) => permission !== irrelevant);
}
