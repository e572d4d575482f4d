// Finds what was said while the bot was away, where the platform keeps a history and does not repeat events.

import { backoffMs, retrying } from "../../base/flow/async.js";
import type { Place } from "../../base/place.js";
import { DAY, HOUR, MINUTE } from "../../base/time/clock.js";
import type { Incoming } from "../../platforms/message.js";
import type { ReadPosition } from "../../store/tables/read-positions.js";
import { sourceOf } from "../../turn/quotes.js";
import type { Bot, FollowedChannel } from "../bot.js";
import { turnIdOf } from "./admission.js";
import type { Arrivals } from "./arrivals.js";
import { attentionTo } from "./attention.js";
import { takeMessage, takeMissedMessage } from "./messages.js";

const QUESTIONS = { reachMs: 15 * MINUTE, activeWithinMs: DAY, channels: 200 };
/** What was missed in a followed channel before that is reported as a gap. */
const FOLLOWED_REACH_MS = HOUR;
/** About four minutes. The outage that made the bot miss messages is often not quite over. */
const ATTEMPTS = 10;

interface Followed {
  place: Place;
  since: number;
  onGap(after: number): Promise<void>;
  /** Set until what was missed has been offered. */
  reading?: Promise<void> | undefined;
  /** What has been edited during that reading, by id. The page that was read may have the old text. */
  edits: Map<string, Incoming>;
}

export class CatchUp {
  readonly #followed = new Map<string, Followed>();
  /** The channels in which questions have been looked for since the connection began. */
  readonly #searched = new Set<string>();

  constructor(
    private readonly bot: Bot,
    private readonly arrivals: Arrivals,
  ) {}

  follow(place: Place, since: number, onGap: Followed["onGap"]): FollowedChannel {
    const channel: Followed = { place, since, onGap, edits: new Map() };
    this.#followed.set(place.channel, channel);
    this.#readAgain(channel);
    this.findQuestions([place]);
    return {
      async caughtUp(): Promise<void> {
        while (channel.reading) await channel.reading;
      },
      unfollow: (): void => {
        if (this.#followed.get(place.channel) === channel) this.#followed.delete(place.channel);
      },
    };
  }

  /** The connection is new, and messages may have been missed anywhere. */
  reconnected(): void {
    for (const channel of this.#followed.values()) this.#readAgain(channel);
    this.#searched.clear();
    this.findQuestions();
    this.findQuestions([...this.#followed.values()].map(({ place }) => place));
  }

  /** By default, in the channels that have had a turn lately, and in new threads, which cannot have had one. */
  findQuestions(places?: readonly Place[]): void {
    const { log, stopping } = this.bot;
    this.#findQuestions(places).catch((err: unknown) => {
      if (!stopping.aborted) log.error({ err }, "could not catch up");
    });
  }

  /** A live message is stored. It moves the read position only if nothing before it is still missing. */
  async stored(message: Incoming): Promise<void> {
    const { platform, store } = this.bot;
    const channel = this.#followed.get(message.place.channel);
    if (platform.messagesSince && channel && !channel.reading)
      await store.readPositions.advance(channel.place, message);
  }

  edited(message: Incoming): void {
    const channel = this.#followed.get(message.place.channel);
    if (channel?.reading) channel.edits.set(message.id, { ...message, backlog: true });
  }

  /** A live message has been given up. */
  lost(message: Incoming): void {
    const channel = this.#followed.get(message.place.channel);
    if (!channel) return;
    if (this.bot.platform.messagesSince) this.#readAgain(channel);
    else this.#reportGap(channel, message.sentAt - (message.sentAt % HOUR)).catch(() => undefined);
  }

  #readAgain(channel: Followed): void {
    const { platform, log, stopping } = this.bot;
    if (!platform.messagesSince) return;
    const reading: Promise<void> = Promise.resolve(channel.reading)
      // Of several that wait, the last reads for all.
      .then(() => (channel.reading === reading ? this.#readFollowed(channel) : undefined))
      .catch((err: unknown) => {
        if (!stopping.aborted) log.error({ err, channel: channel.place.channel }, "could not report a gap");
      })
      .then(() => {
        // After a stop the channel is not read, and its position must stay.
        if (channel.reading === reading) Object.assign(channel, { reading: undefined, edits: new Map() });
        if (stopping.aborted) this.#followed.delete(channel.place.channel);
      });
    channel.reading = reading;
  }

  async #readFollowed(channel: Followed): Promise<void> {
    const { platform, store, log, stopping, now } = this.bot;
    const { place } = channel;
    const position = await store.untilStored(() => store.readPositions.get(place), stopping);
    const since = Math.max(channel.since, position?.sentAt ?? 0);
    const read = async (): Promise<void> => {
      let hasGap = false;
      let last: ReadPosition | undefined;
      const isWanted = async (message: Incoming): Promise<boolean> => {
        if (message.id === position?.id) return false;
        last = message;
        const isInReach = message.sentAt > now() - FOLLOWED_REACH_MS;
        // The position that an upgrade leaves has a time and no id.
        if (!isInReach && message.sentAt > since) hasGap = true;
        return isInReach;
      };
      const missed = await platform.messagesSince?.(place, since, isWanted, () => {
        hasGap = true;
      });
      if (hasGap) await this.#reportGap(channel, since);
      for (const message of missed ?? [])
        await this.#offer(message, (current) => takeMissedMessage(this.bot, current));
      await store.untilStored(async () => last && store.readPositions.advance(place, last), stopping);
    };
    await retrying(read, waitMs, stopping).catch((err: unknown) => {
      stopping.throwIfAborted();
      log.warn({ channel: place.channel, err }, "could not look for missed messages");
      return this.#reportGap(channel, since);
    });
  }

  #reportGap({ onGap }: Followed, after: number): Promise<void> {
    return this.bot.store.untilStored(() => onGap(after), this.bot.stopping);
  }

  /** Messages that the bot has seen are recognised by their ids. */
  async #findQuestions(places?: readonly Place[]): Promise<void> {
    const { bot } = this;
    const { platform, store, share, log, stopping } = bot;
    if (!platform.messagesSince) return;
    const now = bot.now();
    const active = (): Promise<Place[]> =>
      store.turns.activePlaces(share, now - QUESTIONS.activeWithinMs, QUESTIONS.channels);
    const opened = (): Place[] =>
      platform.threadsSince?.(now - QUESTIONS.reachMs).slice(0, QUESTIONS.channels) ?? [];
    const all = places ?? [...(await store.untilStored(active, stopping)), ...opened()];
    const distinct = [...new Map(all.map((place) => [place.channel, place])).values()];
    const unread = new Set(distinct.filter(({ channel }) => !this.#searched.has(channel)));
    for (const { channel } of unread) this.#searched.add(channel);

    const read = async (place: Place): Promise<void> => {
      // Whether a message adds to a missed question shows only once that question is queued.
      const askers = new Set<string>();
      // Asking first costs no write, and so cannot fail for a message that was answered long ago.
      const isMissed = async (message: Incoming): Promise<boolean> => {
        const mayBeForBot =
          askers.has(message.member.id) ||
          (await bot.hooks.attention(message)) ||
          (await attentionTo(bot, message));
        if (!mayBeForBot || (await store.turns.has(turnIdOf(message)))) return false;
        askers.add(message.member.id);
        return true;
      };
      const missed = await platform.messagesSince?.(place, now - QUESTIONS.reachMs, isMissed);
      for (const message of missed ?? [])
        await this.#offer(message, async (current, resetUntil) => {
          if (message.sentAt > resetUntil) await takeMessage(bot, current);
        });
      unread.delete(place);
    };

    const readAll = async (): Promise<void> => {
      for (const place of unread) {
        if (stopping.aborted) return;
        await read(place).catch((err: unknown) =>
          log.warn({ channel: place.channel, err }, "could not look for missed messages"),
        );
      }
      if (unread.size > 0) throw new Error("Some channels could not be read.");
    };
    await retrying(readAll, waitMs, stopping);
  }

  /** What a member wrote before their `/forget` is not taken in afterwards. */
  #offer(message: Incoming, take: (current: Incoming, resetUntil: number) => Promise<void>): Promise<void> {
    const { id, place, member, sentAt } = message;
    const source = sourceOf(place, { id, authorId: member.id });
    return this.arrivals.offer(place, async () => {
      const marks = await this.bot.store.erasures.marksOn(place, [source]);
      const current = this.#followed.get(place.channel)?.edits.get(id) ?? message;
      if (sentAt > marks.forgottenUntil(source)) await take(current, marks.resetUntil(source));
    });
  }
}

function waitMs(_error: unknown, failures: number): number | undefined {
  return failures < ATTEMPTS ? backoffMs(failures, MINUTE) : undefined;
}
