import { z } from "zod";
import { Serial, waitAtMost } from "../base/flow/async.js";
import { conversationKey, type Place } from "../base/place.js";
import { shortId } from "../base/text/short-id.js";
import { type Clock, HOUR } from "../base/time/clock.js";
import type { ReplyLimit, SendKey } from "../platforms/platform.js";
import type { Cache } from "../store/cache.js";

/** What a message is to the answer that shares its prompt: that itself, needed for it, before it, or after it. */
export type Rank = "answer" | "question" | "notice" | "afterword";

export interface Claim {
  place: Place;
  key: string;
  /** The id of the member's message or command that this comes of. */
  prompt?: string | undefined;
  /** By default, an answer. */
  rank?: Rank | undefined;
}

interface Needs {
  limitOf(place: Place): ReplyLimit;
  /** Whether a turn has yet to answer the prompt. */
  isOwed(place: Place, prompt: string): boolean;
  cache: Cache;
  now: Clock;
}

/** By prompt. A reply's number is its key's position, and a key that was given back is left empty. */
const usedSchema = z.record(
  z.string(),
  z.object({ keys: z.array(z.string()), at: z.number(), isSpent: z.boolean().optional() }),
);
type Used = z.infer<typeof usedSchema>;

interface Heard {
  id: string;
  endsAt: number;
  isInHand: boolean;
}

/** Left for an answer that is still to come. A long one takes two: its opening and its file. */
const KEPT_FOR_ANSWER: Record<Rank, number> = { answer: 0, question: 1, notice: 2, afterword: 0 };
/** Longer than any platform takes replies, so that no number is given out twice. */
const REMEMBERED_MS = 2 * HOUR;
const HEARD_PER_CHAT = 20;
/** The chat may have been opened to unprompted messages, of which no platform tells. */
const TRY_UNPROMPTED_AFTER_MS = HOUR;

/**
 * Shares out replies where a member's message, a prompt, allows only a few. What a prompt's own answer
 * leaves is spare, for reminders and whatever else has none. Who got which reply is stored before it is sent.
 */
export class Prompts {
  /** By conversation, the least recently active first. */
  readonly #heard = new Map<string, Heard[]>();
  readonly #waiting = new Map<string, Set<() => void>>();
  readonly #changes = new Serial();

  constructor(private readonly needs: Needs) {}

  /** Notes a prompt. Its replies are its own until `handled` settles. */
  hear(place: Place, id: string, handled: Promise<unknown>): void {
    const chat = conversationKey(place);
    const now = this.needs.now();
    const earlier = this.#heard.get(chat) ?? [];
    if (earlier.some((other) => other.id === id)) return;
    const heard = { id, endsAt: now + this.needs.limitOf(place).withinMs, isInHand: true };
    this.#heard.delete(chat);
    for (const [idle, [latest]] of this.#heard) {
      if (latest && latest.endsAt > now) break;
      this.#heard.delete(idle);
    }
    this.#heard.set(chat, [heard, ...earlier].slice(0, HEARD_PER_CHAT));
    void Promise.allSettled([handled]).then(() => {
      heard.isInHand = false;
      for (const wake of this.#waiting.get(chat) ?? []) wake();
    });
  }

  /** The reply to send a message as: always the same for one key. Undefined if it must go unprompted. */
  take({ place, key, prompt, rank = "answer" }: Claim): Promise<SendKey["reply"]> {
    const digest = shortId(key, 10);
    return this.#change(place, (used) => {
      const given = Object.keys(used).find((id) => used[id]?.keys.includes(digest));
      const to = given ?? this.#choose(place, used, prompt, rank);
      if (to === undefined) return undefined;
      const { keys = [] } = used[to] ?? {};
      if (!given) used[to] = { keys: [...keys, digest], at: this.needs.now() };
      return { to, number: (given ? keys.indexOf(digest) : keys.length) + 1 };
    });
  }

  /** Frees a reply that the platform refused. If that is because its prompt `isSpent`, none is given again. */
  giveBack(place: Place, { to, number }: NonNullable<SendKey["reply"]>, isSpent: boolean): Promise<void> {
    return this.#change(place, (used) => {
      const entry = used[to];
      if (!entry) return;
      entry.keys[number - 1] = "";
      if (isSpent) entry.isSpent = true;
    });
  }

  async repliesLeft(place: Place, prompt: string | undefined): Promise<number | undefined> {
    return prompt === undefined ? undefined : this.#left(place, await this.#read(place), prompt);
  }

  /** Resolves when it is worth trying again to write in a chat that took nothing unprompted. */
  async awaitSpare(place: Place, signal: AbortSignal): Promise<void> {
    const chat = conversationKey(place);
    const waiting = this.#waiting.get(chat) ?? new Set();
    let wake = (): void => undefined;
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    this.#waiting.set(chat, waiting.add(wake));
    try {
      // One may have come while the refusal was on its way.
      if (this.#spare(place, await this.#read(place)) === undefined)
        await waitAtMost(TRY_UNPROMPTED_AFTER_MS, woken, signal);
      signal.throwIfAborted();
    } finally {
      waiting.delete(wake);
      if (waiting.size === 0) this.#waiting.delete(chat);
    }
  }

  #choose(place: Place, used: Used, prompt: string | undefined, rank: Rank): string | undefined {
    // Otherwise a trace after each answer could keep a reminder waiting for ever.
    if (rank === "afterword" && this.#waiting.has(conversationKey(place))) return undefined;
    if (prompt !== undefined) {
      const kept = this.needs.isOwed(place, prompt) ? KEPT_FOR_ANSWER[rank] : 0;
      if (this.#left(place, used, prompt) > kept) return prompt;
    }
    return this.#spare(place, used);
  }

  #spare(place: Place, used: Used): string | undefined {
    const { now, isOwed } = this.needs;
    const isSpare = ({ id, endsAt, isInHand }: Heard): boolean =>
      !isInHand && !isOwed(place, id) && endsAt > now() && this.#left(place, used, id) > 0;
    return this.#heard.get(conversationKey(place))?.find(isSpare)?.id;
  }

  #left(place: Place, used: Used, prompt: string): number {
    const { keys = [], isSpent } = used[prompt] ?? {};
    return isSpent ? 0 : this.needs.limitOf(place).count - keys.filter(Boolean).length;
  }

  async #read(place: Place): Promise<Used> {
    const { cache, now } = this.needs;
    const stored = usedSchema.parse((await cache.get(`replies:${conversationKey(place)}`)) ?? {});
    return Object.fromEntries(Object.entries(stored).filter(([, { at }]) => now() - at < REMEMBERED_MS));
  }

  #change<T>(place: Place, change: (used: Used) => T): Promise<T> {
    const chat = conversationKey(place);
    return this.#changes.run(chat, async () => {
      const used = await this.#read(place);
      const before = JSON.stringify(used);
      const result = change(used);
      if (JSON.stringify(used) !== before) await this.needs.cache.set(`replies:${chat}`, used, REMEMBERED_MS);
      return result;
    });
  }
}
