import type { APIGuildMember, APIMessage } from "discord.js";
import { ToolError } from "../../base/errors.js";
import type { Place } from "../../base/place.js";
import type { Incoming, Quote } from "../message.js";
import type { Span } from "../platform.js";
import { isRefusal } from "./api.js";
import { fetchReference } from "./inbox.js";
import { isBlank, isChat, isFromPerson, readableQuote, toIncoming } from "./incoming.js";
import { Routes, SnowflakeUtil } from "./library.js";
import { fetchMembership, fetchParents } from "./look-up.js";
import { cachedChannel, forumOf, lackingIn, memberOf } from "./places.js";
import type { Session } from "./session.js";

const PAGE = 100;
const MOST_MESSAGES = 300;
const MOST_RECENT = 1000;
const MOST_NAMES_LOOKED_UP = 20;
const NO_HISTORY = "The bot lacks the Read Message History permission in this channel.";

/** Without the permission Discord answers with an empty list, and no error. */
export function lacksHistory({ client }: Session, place: Place): boolean {
  return lackingIn(client, place).includes("ReadMessageHistory");
}

/** Oldest first. Discord sends each page newest first. */
async function page({ api }: Session, place: Place, query: Record<string, string>): Promise<APIMessage[]> {
  return (await api.get<APIMessage[]>(Routes.channelMessages(place.channel), query)).reverse();
}

/** The id just before the first that a message sent at this time could have. */
export function idBefore(time: number): bigint {
  const firstId = (BigInt(Math.floor(time)) - SnowflakeUtil.epoch) << 22n;
  return firstId > 0n ? firstId - 1n : 0n;
}

/** The first or the last of the messages from a time on, oldest first. None where the bot may not look. */
export async function readSince(
  session: Session,
  place: Place,
  since: number,
  which: "first" | "last",
  onIncomplete?: () => void,
): Promise<APIMessage[]> {
  const start = idBefore(since);
  let messages: APIMessage[] = [];
  const onwards = (): Record<string, string> => {
    if (which === "first") return { after: messages.at(-1)?.id ?? String(start) };
    return messages[0] ? { before: messages[0].id } : {};
  };
  try {
    while (messages.length < MOST_MESSAGES) {
      const found = await page(session, place, { ...onwards(), limit: String(PAGE) });
      const next = found.filter(({ id }) => BigInt(id) > start);
      messages = which === "first" ? [...messages, ...next] : [...next, ...messages];
      if (next.length < PAGE) return messages;
    }
  } catch (err) {
    if (!isRefusal(err)) throw err;
    session.log.info({ err, channel: place.channel }, "A channel's history is closed to the bot");
  }
  onIncomplete?.();
  return messages;
}

export async function messagesSince(
  session: Session,
  stored: Place,
  since: number,
  isWanted: (message: Incoming) => Promise<boolean> = async (): Promise<boolean> => true,
  onIncomplete?: () => void,
): Promise<Incoming[]> {
  if (lacksHistory(session, stored)) {
    session.log.warn({ channel: stored.channel }, `${NO_HISTORY} Missed messages cannot be found.`);
    onIncomplete?.();
    return [];
  }
  // History carries no roles, and access lists need them.
  const memberships = new Map<string, APIGuildMember | undefined>();
  const { server } = stored;
  let parents: Place["parents"] | undefined;
  const found: Incoming[] = [];
  // In a busy channel, the last messages are the ones that were missed.
  const messages = await readSince(session, stored, since, "last", onIncomplete);
  for (const message of messages.filter(isFromPerson)) {
    await fetchReference(session, message);
    const incoming = toIncoming(session, message, stored, undefined);
    if (!incoming || !(await isWanted({ ...incoming, backlog: true }))) continue;
    parents ??= await fetchParents(session, stored);
    if (!parents) return [];
    const { author } = message;
    if (server !== undefined && !memberships.has(author.id)) {
      memberships.set(author.id, await fetchMembership(session, server, author.id));
    }
    const membership = memberships.get(author.id);
    if (!membership && server !== undefined) continue;
    found.push({
      ...incoming,
      place: { ...stored, parents },
      member: memberOf(author, membership),
      backlog: true,
    });
  }
  return found;
}

/** History carries no nicknames. Those that no event has told are looked up once, the latest speakers' first. */
async function withNicknames(session: Session, place: Place, messages: APIMessage[]): Promise<Quote[]> {
  const { server } = place;
  const { nicknames } = session;
  const said = messages.filter((message) => isChat(message) && !isBlank(message));
  if (server !== undefined) {
    const speakers = said.filter(isFromPerson).reverse();
    const people = new Map(speakers.map(({ author }) => [author.id, author]));
    const unknown = [...people.values()].filter((user) => !nicknames.knows(server, user));
    for (const user of unknown.slice(0, MOST_NAMES_LOOKED_UP))
      nicknames.learn(server, user, (await fetchMembership(session, server, user.id)) ?? {});
  }
  return said.map((message) => readableQuote(session, message, place));
}

export async function recentMessages(
  session: Session,
  place: Place,
  count: number,
  { since = 0, until, before }: Span = {},
): Promise<Quote[]> {
  if (lacksHistory(session, place)) throw new ToolError(`${NO_HISTORY} A manager can grant it.`);
  if (before !== undefined && !/^\d{1,19}$/.test(before)) throw new ToolError("That is not a message's id.");
  const wanted = Math.min(Math.floor(count), MOST_RECENT);
  const start = idBefore(since);
  const end =
    before ?? (until === undefined || until > session.now() ? undefined : String(idBefore(until) + 1n));
  const messages: APIMessage[] = [];
  try {
    while (messages.length < wanted) {
      const limit = String(Math.min(PAGE, wanted - messages.length));
      const cursor = messages[0]?.id ?? end;
      const found = await page(session, place, cursor ? { limit, before: cursor } : { limit });
      const older = found.filter(({ id }) => BigInt(id) > start);
      messages.unshift(...older);
      if (older.length < PAGE) break;
    }
  } catch (error) {
    throw isRefusal(error) ? new ToolError("Discord does not let the bot read this channel.") : error;
  }
  return withNicknames(session, place, messages);
}

/** A thread has the id of its opening message, which lies in the thread only if that is a forum's post. */
export async function starterOf(session: Session, place: Place): Promise<Quote[]> {
  const thread = cachedChannel(session.client, place.channel);
  if (!thread?.isThread() || !thread.parentId) return [];
  const channel = forumOf(session.client, place) ? thread.id : thread.parentId;
  try {
    const opening = await session.api.get<APIMessage>(Routes.channelMessage(channel, thread.id));
    const answered = opening.referenced_message;
    return await withNicknames(session, place, answered ? [opening, answered] : [opening]);
  } catch (error) {
    // A thread need not be opened on a message.
    if (isRefusal(error)) return [];
    throw error;
  }
}
