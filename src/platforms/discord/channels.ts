// Finds channels by their mentions, and the threads in them.
import type { APIThreadChannel, GuildBasedChannel } from "discord.js";
import { ToolError } from "../../base/errors.js";
import type { Place } from "../../base/place.js";
import type { NamedPlace } from "../platform.js";
import { isRefusal } from "./api.js";
import { idBefore, lacksHistory } from "./history.js";
import { ChannelType, Routes } from "./library.js";
import { cachedChannel, placeOf } from "./places.js";
import type { Session } from "./session.js";

const MENTION = /<#(\d{1,19})>|^(\d{1,19})$|#(?=(.{1,100}))/g;
const MOST_MENTIONS = 50;

export async function channelsNamedIn(session: Session, text: string, from: Place): Promise<NamedPlace[]> {
  const { client } = session;
  const guild = client.guilds.cache.get(from.server ?? "");
  if (!guild) return [];
  if (!guild.available) throw new Error("The server is not available");
  const channels = [...guild.channels.cache.values()].filter(hasMessages);
  const found: NamedPlace[] = [];
  for (const [, mentioned, id = mentioned, rest = ""] of [...text.matchAll(MENTION)].slice(
    0,
    MOST_MENTIONS,
  )) {
    const channel = id ? await channelWithId(session, id) : longestNameAt(rest, channels);
    if (channel && channel.guildId === from.server && hasMessages(channel))
      found.push({ place: placeOf(client, channel.id, from.server), name: channel.name });
  }
  return found;
}

function hasMessages({ type }: GuildBasedChannel): boolean {
  return type !== ChannelType.GuildCategory;
}

/** Chinese puts no space after a name, so only the list of names tells where one ends. */
function longestNameAt(text: string, channels: GuildBasedChannel[]): GuildBasedChannel | undefined {
  return channels
    .filter(({ name }) => text.startsWith(name) && !/^[\w-]/.test(text.slice(name.length)))
    .sort((a, b) => b.name.length - a.name.length)[0];
}

/** Fetching an archived thread also caches it, which `leastSightOf` needs. */
async function channelWithId({ client }: Session, id: string): Promise<GuildBasedChannel | undefined> {
  await client.channels.fetch(id).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
  });
  return cachedChannel(client, id);
}

export async function conversationsIn(
  session: Session,
  place: Place,
  since: number,
  most: number,
): Promise<NamedPlace[]> {
  const { client } = session;
  const channel = cachedChannel(client, place.channel);
  const closed = new ToolError("Discord does not let the bot read this channel.");
  if (!channel || lacksHistory(session, place)) throw closed;
  const itself = channel.isThreadOnly() ? [] : [{ place, name: channel.name }];
  if (!("threads" in channel)) return itself;
  const threads = await threadsIn(session, place, since, most).catch((error: unknown) => {
    throw isRefusal(error) ? closed : error;
  });
  const named = threads.map(({ id, name }) => ({
    place: placeOf(client, id, place.server, channel.id),
    name,
  }));
  return [...itself, ...named].slice(0, most);
}

/** The public threads with a message since a time, the last active first. */
async function threadsIn(
  { api }: Session,
  place: Place,
  since: number,
  most: number,
): Promise<APIThreadChannel[]> {
  const lastOf = (thread: APIThreadChannel): bigint => BigInt(thread.last_message_id ?? 0);
  const found = new Map<string, APIThreadChannel>();
  const add = (threads: APIThreadChannel[]): void => {
    for (const thread of threads) {
      const isPublic = thread.parent_id === place.channel && thread.type !== ChannelType.PrivateThread;
      if (isPublic && lastOf(thread) > idBefore(since)) found.set(thread.id, thread);
    }
  };
  add((await api.get<ThreadList>(Routes.guildActiveThreads(place.server ?? ""))).threads);
  // These come by the time of their archiving, latest first, which is after their last message.
  for (let before: string | undefined; found.size < most; ) {
    const query = { limit: "100", ...(before && { before }) };
    const { threads, has_more } = await api.get<ThreadList>(
      Routes.channelThreads(place.channel, "public"),
      query,
    );
    add(threads);
    before = threads.at(-1)?.thread_metadata?.archive_timestamp;
    if (!has_more || !before || Date.parse(before) < since) break;
  }
  return [...found.values()].sort((a, b) => Number(lastOf(b) - lastOf(a)));
}

interface ThreadList {
  threads: APIThreadChannel[];
  has_more?: boolean;
}
