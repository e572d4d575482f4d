import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { conversationKey, memberKey, type Place } from "../../base/place.js";
import { plain, withoutMaskedLinks } from "../../base/text/markdown.js";
import { MINUTE } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Answer, Call } from "../../conversation/commands/command.js";
import { faultOf } from "../../delivery/outbox.js";
import { splitMarkdown } from "../../delivery/split.js";
import type { Outgoing } from "../../platforms/message.js";
import { TRANSLATE } from "./texts.js";

const HELD_MINUTES = 15;
const MOST_PER_MEMBER = 10;
const MOST_IN_ALL = 1000;

/** A translation that its member may still share. */
export interface Offer {
  /** The bot that made it. */
  owner: string;
  /** The key of the member who asked. */
  member: string;
  place: Place;
  /** The message that was translated, and its author's id, as far as the platform tells. */
  source: { id?: string | undefined; authorId?: string | undefined };
  text: string;
  madeAt: number;
  isTaken?: boolean;
  /** Set once sending has been tried, which may have got through. */
  triedAt?: number;
}

/** Translations are never stored, so these live in memory, and not for long. */
export class Offers {
  readonly #held = new LRUCache<string, Offer>({
    max: MOST_IN_ALL,
    ttl: HELD_MINUTES * MINUTE,
    ttlAutopurge: true,
  });

  /** Returns the id for its button. Past a limit, the oldest goes. */
  add(offer: Offer): string {
    const own = [...this.#held].filter(([, held]) => held.member === offer.member);
    for (const [id] of own.slice(MOST_PER_MEMBER - 1)) this.#held.delete(id);
    const id = randomUUID();
    this.#held.set(id, offer);
    return id;
  }

  get(id: string, owner: string, now: number): Offer | undefined {
    const offer = this.#held.peek(id);
    return offer?.owner === owner && now - offer.madeAt < HELD_MINUTES * MINUTE ? offer : undefined;
  }

  dropWhere(isGone: (offer: Offer) => boolean): void {
    for (const [id, offer] of [...this.#held]) if (isGone(offer)) this.#held.delete(id);
  }
}

/** Answers a press of the button under a translation. */
export async function share(offers: Offers, id: string, call: Call, bot: Bot): Promise<Answer> {
  const { place, member, locale } = call;
  const texts = TRANSLATE[locale].share;
  const offer = offers.get(id, bot.owner, bot.now());
  if (!offer || conversationKey(offer.place) !== conversationKey(place))
    return { text: texts.expired(HELD_MINUTES) };
  if (offer.member !== memberKey(place, member)) return { text: texts.notYours };
  const { authorId } = offer.source;
  if (call.isMuted || (authorId && (await bot.access.isBlockedByName(place, authorId))))
    return { text: texts.notAllowed };
  if (offer.isTaken) return { text: texts.already };

  offer.isTaken = true;
  const maybeSentSince = offer.triedAt;
  offer.triedAt ??= bot.now();
  try {
    const message = messageOf(offer, call, bot.platform.limits.messageLength);
    await bot.outbox.put({ place, message, locale, key: `share:${id}`, maybeSentSince });
  } catch (err) {
    offer.isTaken = false;
    const fault = faultOf(err);
    if (!fault) throw err;
    bot.log.warn({ err, channel: place.channel }, "a translation was not shared");
    return { text: fault === "unavailable" ? texts.tryAgain : texts.refused };
  }
  offer.text = "";
  return { text: texts.done, replaces: true };
}

/** Always one message, so that sharing cannot fill a channel, and no part of it lacks the member's name. */
function messageOf({ text, source }: Offer, { member, locale }: Call, limit: number): Outgoing {
  const whole = `${TRANSLATE[locale].share.by(plain(member.name, 80))}\n${withoutMaskedLinks(text)}`;
  const [start = "", rest] = splitMarkdown(whole, limit, 2);
  const file = rest === undefined ? undefined : { name: "translation.md", content: text };
  return { text: start, replyTo: source.id, file };
}
