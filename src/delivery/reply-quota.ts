import { z } from "zod";
import { Serial, waitAtMost } from "../base/flow/async.js";
import { conversationKey, type Place } from "../base/place.js";
import { shortId } from "../base/text/short-id.js";
import { type Clock, DAY, HOUR } from "../base/time/clock.js";
import type { ReplyLimit, SendKey } from "../platforms/platform.js";
import type { Cache } from "../store/tables/keyv.js";

/** QQ allows few replies to one message, so each send has a priority. The answer comes first. */
export type Priority = "answer" | "question" | "notice" | "afterword";

export interface Claim {
  place: Place;
  key: string;
  /** The id of the member's message or command that caused this send. */
  trigger?: string | undefined;
  /** By default, an answer. */
  priority?: Priority | undefined;
}

interface Needs {
  limitOf(place: Place): ReplyLimit;
  /** Whether a turn has yet to answer the trigger. */
  isOwed(place: Place, trigger: string): boolean;
  cache: Cache;
  now: Clock;
}

/** Of one trigger. A reply's number is its key's position, and a key that was given back is left empty. */
const usedSchema = z.object({ keys: z.array(z.string()), isSpent: z.boolean().optional() });
type Used = z.infer<typeof usedSchema>;

interface Trigger {
  id: string;
  endsAt: number;
  isBeingHandled: boolean;
}

/** Left for an answer that is still to come. A long one takes two: its opening and its file. */
const KEPT_FOR_ANSWER: Record<Priority, number> = { answer: 0, question: 1, notice: 2, afterword: 0 };
/** Longer than an answer is held. A number that was given out twice would pass for a repeat, and its text be lost. */
const REMEMBERED_MS = 8 * DAY;
const TRIGGERS_PER_CHAT = 20;
/** The chat may have been opened to unprompted messages, and no platform reports that. */
const TRY_UNPROMPTED_AFTER_MS = HOUR;

/**
 * Shares out replies where a member's message, the trigger, allows only a few. What a trigger's own answer
 * leaves is spare, for reminders and whatever else has none. Who got which reply is stored before it is sent.
 */
export class ReplyQuota {
  /** By conversation, the least recently active first. */
  readonly #heard = new Map<string, Trigger[]>();
  readonly #waiting = new Map<string, Set<() => void>>();
  readonly #changes = new Serial();

  constructor(private readonly needs: Needs) {}

  /** Notes a trigger. Nothing else may use its replies until `handled` settles. */
  hear(place: Place, id: string, handled: Promise<unknown>): void {
    const chat = conversationKey(place);
    const now = this.needs.now();
    const earlier = this.#heard.get(chat) ?? [];
    if (earlier.some((other) => other.id === id)) return;
    const heard = { id, endsAt: now + this.needs.limitOf(place).withinMs, isBeingHandled: true };
    this.#heard.delete(chat);
    for (const [idle, [latest]] of this.#heard) {
      if (latest && latest.endsAt > now) break;
      this.#heard.delete(idle);
    }
    this.#heard.set(chat, [heard, ...earlier].slice(0, TRIGGERS_PER_CHAT));
    void Promise.allSettled([handled]).then(() => {
      heard.isBeingHandled = false;
      for (const wake of this.#waiting.get(chat) ?? []) wake();
    });
  }

  /** The reply to send a message as: always the same for one key. Undefined if it must go unprompted. */
  take({ place, key, trigger, priority = "answer" }: Claim): Promise<SendKey["reply"]> {
    const { cache } = this.needs;
    const digest = shortId(key, 10);
    const loan = entryFor("borrowed", place, key);
    return this.#changes.run(conversationKey(place), async () => {
      const lender = z.string().safeParse(await cache.get(loan)).data;
      for (const to of [trigger ?? [], lender ?? []].flat()) {
        const number = (await this.#read(place, to)).keys.indexOf(digest) + 1;
        if (number > 0) return { to, number };
      }
      const to = await this.#choose(place, trigger, priority);
      if (to === undefined) return undefined;
      if (to !== trigger) await cache.set(loan, to, REMEMBERED_MS);
      const used = await this.#read(place, to);
      const number = used.keys.push(digest);
      await this.#write(place, to, used);
      return { to, number };
    });
  }

  /** Frees a reply that the platform refused. If that is because its trigger `isSpent`, none is given again. */
  giveBack(place: Place, { to, number }: NonNullable<SendKey["reply"]>, isSpent: boolean): Promise<void> {
    return this.#changes.run(conversationKey(place), async () => {
      const used = await this.#read(place, to);
      const keys = used.keys.map((key, index) => (index === number - 1 ? "" : key));
      await this.#write(place, to, { keys, isSpent: isSpent || used.isSpent });
    });
  }

  async repliesLeft(place: Place, trigger: string | undefined): Promise<number | undefined> {
    return trigger === undefined ? undefined : this.#left(place, trigger);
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
      if ((await this.#spare(place)) === undefined) await waitAtMost(TRY_UNPROMPTED_AFTER_MS, woken, signal);
      signal.throwIfAborted();
    } finally {
      waiting.delete(wake);
      if (waiting.size === 0) this.#waiting.delete(chat);
    }
  }

  async #choose(place: Place, trigger: string | undefined, priority: Priority): Promise<string | undefined> {
    // Otherwise a trace after each answer could keep a reminder waiting for ever.
    if (priority === "afterword" && this.#waiting.has(conversationKey(place))) return undefined;
    if (trigger !== undefined) {
      const kept = this.needs.isOwed(place, trigger) ? KEPT_FOR_ANSWER[priority] : 0;
      if ((await this.#left(place, trigger)) > kept) return trigger;
    }
    return this.#spare(place);
  }

  /** An earlier trigger that has been answered, and still has a reply to lend. */
  async #spare(place: Place): Promise<string | undefined> {
    const { now, isOwed } = this.needs;
    for (const { id, endsAt, isBeingHandled } of this.#heard.get(conversationKey(place)) ?? []) {
      if (!isBeingHandled && !isOwed(place, id) && endsAt > now() && (await this.#left(place, id)) > 0)
        return id;
    }
    return undefined;
  }

  async #left(place: Place, trigger: string): Promise<number> {
    const { keys, isSpent } = await this.#read(place, trigger);
    return isSpent ? 0 : this.needs.limitOf(place).count - keys.filter(Boolean).length;
  }

  async #read(place: Place, trigger: string): Promise<Used> {
    return usedSchema.parse(
      (await this.needs.cache.get(entryFor("replies", place, trigger))) ?? { keys: [] },
    );
  }

  #write(place: Place, trigger: string, used: Used): Promise<unknown> {
    return this.needs.cache.set(entryFor("replies", place, trigger), used, REMEMBERED_MS);
  }
}

/** A digest, since a direct chat's id is its member's, and the entry outlasts `/forget`. */
function entryFor(kind: "replies" | "borrowed", place: Place, id: string): string {
  return `${kind}:${shortId(`${conversationKey(place)} ${id}`, 20)}`;
}
