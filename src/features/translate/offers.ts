import { randomUUID } from "node:crypto";
import type { Place } from "../../base/place.js";
import { MINUTE } from "../../base/time/clock.js";

export const HELD_MINUTES = 15;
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
  readonly #held = new Map<string, { offer: Offer; expiry: NodeJS.Timeout }>();

  /** Returns the id for its button. Past a limit, the oldest goes. */
  add(offer: Offer): string {
    const own = [...this.#held].filter(([, held]) => held.offer.member === offer.member);
    if (own.length >= MOST_PER_MEMBER) this.#drop(own[0]?.[0]);
    if (this.#held.size >= MOST_IN_ALL) this.#drop(this.#held.keys().next().value);
    const id = randomUUID();
    this.#held.set(id, { offer, expiry: setTimeout(() => this.#drop(id), HELD_MINUTES * MINUTE).unref() });
    return id;
  }

  get(id: string, owner: string, now: number): Offer | undefined {
    const offer = this.#held.get(id)?.offer;
    return offer?.owner === owner && now - offer.madeAt < HELD_MINUTES * MINUTE ? offer : undefined;
  }

  dropWhere(isGone: (offer: Offer) => boolean): void {
    for (const [id, { offer }] of this.#held) if (isGone(offer)) this.#drop(id);
  }

  #drop(id = ""): void {
    clearTimeout(this.#held.get(id)?.expiry);
    this.#held.delete(id);
  }
}
