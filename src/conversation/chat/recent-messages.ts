import { HOUR } from "../../base/time/clock.js";
import type { FileRef, PlaceNames, Quote } from "../../platforms/message.js";

/** A message as the bot heard it. */
export interface Heard {
  id: string;
  author: string;
  authorId: string;
  roles: string[];
  text: string;
  files: FileRef[];
  sentAt: number;
  /** By the bot's own clock, which is the one that times an erasure. */
  heardAt: number;
  addressed: boolean;
}

interface Channel {
  names: PlaceNames;
  /** Oldest first. */
  messages: Heard[];
  /** What the thread was opened on. Undefined until it is known. */
  starter: Quote[] | undefined;
  /** When its conversation last began anew. What was heard before that is no context for a question. */
  freshAt?: number;
}

export const KEPT = {
  ms: 24 * HOUR,
  messages: 1000,
  characters: 2000,
  channels: 10_000,
  /** In UTF-16 units, counting each message's own overhead. */
  sizeOfOne: 500_000,
  sizeOfAll: 12_000_000,
};
const OVERHEAD = 200;

function sizeOf({ text, roles, files }: Pick<Heard, "text" | "files"> & Partial<Heard>): number {
  const names = files.reduce((sum, { name, ref }) => sum + name.length + ref.length, 0);
  return OVERHEAD + text.length + names + (roles?.length ?? 0) * 24;
}

/** The recent messages of one platform's channels. They are kept in memory only, so they are gone after a restart. */
export class RecentMessages {
  /** The least recently active first. */
  readonly #channels = new Map<string, Channel & { size: number }>();
  #size = 0;

  constructor(private readonly limits: typeof KEPT = KEPT) {}

  get size(): number {
    return this.#size;
  }

  get(channel: string): Readonly<Channel> | undefined {
    return this.#channels.get(channel);
  }

  change(channel: string, changes: Partial<Channel>): void {
    const kept = { names: {}, messages: [], starter: undefined, ...this.#take(channel), ...changes, size: 0 };
    this.#put(channel, kept, this.limits.sizeOfOne);
    const [quietest] = this.#channels.keys();
    if (quietest !== undefined && this.#channels.size > this.limits.channels) this.#take(quietest);
    // The fullest channels give way, so that a flood in a few cannot empty the others.
    for (let most = this.limits.sizeOfOne / 2; this.#size > this.limits.sizeOfAll; most /= 2) {
      for (const other of [...this.#channels.keys()]) this.#shrink(other, most);
    }
  }

  /** A message that comes again keeps its place. */
  add(channel: string, message: Heard, names: PlaceNames): void {
    const { messages = [], names: known } = this.get(channel) ?? {};
    if (messages.some(({ id }) => id === message.id)) return;
    this.change(channel, {
      messages: [...messages, message].slice(-this.limits.messages),
      names: { ...names, thread: names.thread ?? known?.thread },
    });
  }

  remove(channel: string, isGone: (message: Heard) => boolean): void {
    const messages = this.get(channel)?.messages;
    if (messages?.some(isGone)) this.change(channel, { messages: messages.filter((one) => !isGone(one)) });
  }

  removeAuthor(id: string | undefined): void {
    for (const channel of [...this.#channels.keys()]) this.remove(channel, ({ authorId }) => authorId === id);
  }

  /** A thread's starter message may lie in another channel. */
  removeStarters(ids: readonly string[]): void {
    for (const kept of this.#channels.values()) {
      if (kept.starter?.length) kept.starter = kept.starter.filter(({ id = "" }) => !ids.includes(id));
    }
  }

  expire(now: number): void {
    for (const [channel, { messages }] of [...this.#channels]) {
      const isOld = ({ heardAt }: Heard): boolean => heardAt < now - this.limits.ms;
      if (messages.every(isOld)) this.#take(channel);
      else this.remove(channel, isOld);
    }
  }

  move(from: string, to: string): void {
    const kept = this.#take(from);
    if (kept) this.change(to, { messages: [...kept.messages, ...(this.get(to)?.messages ?? [])] });
  }

  #take(channel: string): Channel | undefined {
    const kept = this.#channels.get(channel);
    this.#channels.delete(channel);
    this.#size -= kept?.size ?? 0;
    return kept;
  }

  #put(channel: string, kept: Channel, most: number): void {
    let size = [...(kept.starter ?? []), ...kept.messages].reduce((sum, one) => sum + sizeOf(one), 0);
    let first = 0;
    for (const message of kept.messages) {
      if (size <= most) break;
      size -= sizeOf(message);
      first++;
    }
    if (size > most) return;
    this.#channels.set(channel, { ...kept, messages: kept.messages.slice(first), size });
    this.#size += size;
  }

  #shrink(channel: string, most: number): void {
    const kept = (this.#channels.get(channel)?.size ?? 0) > most && this.#take(channel);
    if (kept) this.#put(channel, kept, most);
  }
}
