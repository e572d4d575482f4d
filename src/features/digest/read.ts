import { ToolError } from "../../base/errors.js";
import { abortable } from "../../base/flow/async.js";
import type { Place } from "../../base/place.js";
import { maySee } from "../../conversation/access/visibility.js";
import type { Bot } from "../../conversation/bot.js";
import { withCopiesMarked } from "../../conversation/chat/copies.js";
import { fromAllowed, notErased, type Words } from "../../conversation/chat/permitted.js";
import type { NamedPlace } from "../../platforms/platform.js";
import { giveWay } from "../../store/give-way.js";
import { sourceOf } from "../../turn/quotes.js";
import { type Digest, LIMITS, pieceTokens, type Running } from "./digest.js";
import { type Conversation, type DigestMessage, inGroups, wordsOf } from "./message.js";
import { KeptMessages } from "./messages-table.js";
import { tokensOf } from "./prompt.js";

/** The messages of a run's period, and what could not be read. */
export interface Reading {
  channels: NamedPlace[];
  /** Oldest first. */
  messages: DigestMessage[];
  /** How many channels are gone, or closed to the bot or to some who read the digest. */
  closed: number;
  /** How many were left out because their author had written more than their share. */
  overShare: number;
  hasMoreMessages: boolean;
  hasMoreThreads: boolean;
}

const PAGE = 1000;

/** Whether the bot is let in there, and everyone who can see the digest may read there too. */
export async function mayDrawOn({ access, platform }: Bot, target: Place, channel: Place): Promise<boolean> {
  return (await access.isOpen(channel)) && maySee(platform, { place: target }, channel);
}

/** Those of a digest's channels that it may draw on now. Undefined if its own place is gone. */
export async function openChannels(
  bot: Bot,
  { place, channels }: Pick<Digest, "place" | "channels">,
): Promise<NamedPlace[] | undefined> {
  const find = async (id: string): Promise<NamedPlace[]> =>
    (await bot.platform.channelsNamedIn?.(id, place)) ?? [{ place }];
  if ((await find(place.channel)).length === 0) return undefined;
  const open: NamedPlace[] = [];
  for (const id of channels)
    for (const channel of await find(id)) if (await mayDrawOn(bot, place, channel.place)) open.push(channel);
  return open;
}

/** Reading costs nothing, so a run that is taken up again reads afresh. Undefined if the digest's place is gone. */
export async function read(bot: Bot, digest: Running, signal: AbortSignal): Promise<Reading | undefined> {
  const channels = await openChannels(bot, digest);
  if (!channels) return undefined;
  const closed = digest.channels.length - channels.length;
  const reading: Reading = {
    channels,
    messages: [],
    closed,
    overShare: 0,
    hasMoreMessages: false,
    hasMoreThreads: false,
  };
  await (bot.platform.recentMessages ? readHistory : readKept)(bot, digest, reading, signal);
  // A mirror's copy adds nothing where its original, or another copy, is read too.
  const bySource = new Map<string, DigestMessage>();
  for (const message of reading.messages) {
    const source = sourceOf(message.where.place, message).message;
    if (!bySource.has(source)) bySource.set(source, message);
  }
  return { ...reading, messages: [...bySource.values()] };
}

async function readKept(
  bot: Bot,
  { place: target }: Running,
  reading: Reading,
  signal: AbortSignal,
): Promise<void> {
  const kept = await bot.store.of(KeptMessages).due(target, LIMITS.messages + 1);
  const places = new Map<string, Conversation>();
  const messages = kept.slice(0, LIMITS.messages).map(({ thread, ...message }): DigestMessage => {
    const place = thread ? { ...target, channel: thread.id, parents: [target.channel] } : target;
    const where = places.get(place.channel) ?? { place, name: thread?.name, channel: target };
    places.set(place.channel, where);
    return { ...message, files: [], where };
  });
  reading.hasMoreMessages = kept.length > LIMITS.messages;
  for (const group of inGroups(messages)) {
    for (let at = 0; at < group.length; at += PAGE)
      add(bot, reading, await permitted(bot, group[0].where.place, group.slice(at, at + PAGE), signal));
  }
}

async function readHistory(bot: Bot, digest: Running, reading: Reading, signal: AbortSignal): Promise<void> {
  const { platform, access } = bot;
  const seen = new Set<string>();
  for (const channel of reading.channels) {
    try {
      const listing = platform.conversationsIn?.(channel.place, digest.since, LIMITS.conversations + 1);
      for (const [index, one] of (listing ? await abortable(listing, signal) : [channel]).entries()) {
        if (seen.has(one.place.channel) || !(await access.isOpen(one.place))) continue;
        // Each channel's first conversation is read, however many threads the earlier ones had.
        if (index > 0 && seen.size >= LIMITS.conversations) reading.hasMoreThreads = true;
        else await readConversation(bot, digest, { ...one, channel: channel.place }, reading, signal);
        seen.add(one.place.channel);
      }
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      reading.closed++;
    }
  }
}

async function readConversation(
  bot: Bot,
  { since, run: { until } }: Running,
  where: Conversation,
  reading: Reading,
  signal: AbortSignal,
): Promise<void> {
  const { platform } = bot;
  const { place } = where;
  let before: string | undefined;
  // Bots' messages do not count towards the limit, so the pages have one of their own.
  for (let pages = 0; pages <= (2 * LIMITS.messages) / PAGE; pages++) {
    // Once the limit is reached, nothing older than the oldest message can get in.
    const from = reading.hasMoreMessages ? (reading.messages[0]?.sentAt ?? since) : since;
    const span = { since: from, until: until + 1, before };
    const page = await abortable(Promise.resolve(platform.recentMessages?.(place, PAGE, span) ?? []), signal);
    // A short page need not be the last, as the platform leaves out its own notices.
    if (page[0] === undefined || page[0].id === before) return;
    before = page[0].id;
    const said = (await withCopiesMarked(bot, place, page)).flatMap((message): DigestMessage[] => {
      const { id, sentAt = 0, isOwn, isByBot, origin } = message;
      // The bot's answers and earlier digests hold members' words where no erasure can tell.
      const isBots = origin ? origin.isAnswer : isOwn || isByBot;
      if (id === undefined || sentAt <= since || sentAt > until || isBots) return [];
      const text = wordsOf(message);
      return text ? [{ ...message, id, sentAt, text, where, link: platform.linkToMessage?.(place, id) }] : [];
    });
    add(bot, reading, await permitted(bot, place, said, signal));
  }
  reading.hasMoreMessages = true;
}

async function permitted<Some extends Words>(
  bot: Bot,
  place: Place,
  messages: Some[],
  signal: AbortSignal,
): Promise<Some[]> {
  await giveWay();
  return notErased(bot, bot.store, place, await fromAllowed(bot, place, messages, signal));
}

function add({ memory }: Bot, reading: Reading, messages: readonly DigestMessage[]): void {
  // Some platforms give times in whole seconds, and number their messages.
  const byTime = (a: DigestMessage, b: DigestMessage): number =>
    a.sentAt - b.sentAt || a.id.length - b.id.length || (a.id < b.id ? -1 : 1);
  const sorted = [...reading.messages, ...messages].sort(byTime);
  const all = withinShares(sorted, LIMITS.pieces * pieceTokens(memory.capacity));
  reading.overShare += sorted.length - all.length;
  reading.hasMoreMessages ||= all.length > LIMITS.messages;
  reading.messages = all.slice(-LIMITS.messages);
}

/** One member's newest messages may fill half of a run, so that a flood cannot push everyone else's out. */
function withinShares(messages: readonly DigestMessage[], runTokens: number): DigestMessage[] {
  const used = new Map<string, { count: number; tokens: number }>();
  const fits = (message: DigestMessage): boolean => {
    const author = message.origin?.member ?? message.authorId ?? "";
    const before = used.get(author) ?? { count: 0, tokens: 0 };
    const after = { count: before.count + 1, tokens: before.tokens + tokensOf(message) };
    used.set(author, after);
    return after.count <= LIMITS.messages / 2 && after.tokens <= runTokens / 2;
  };
  return messages.toReversed().filter(fits).reverse();
}
