import { Serial, sleep } from "../base/flow/async.js";
import type { Place } from "../base/place.js";
import { type Clock, SECOND } from "../base/time/clock.js";
import type { PlatformLimits } from "../platforms/platform.js";

/** Left free in every window, for the final text and a trace. */
const RESERVED_WRITES = 2;
/** The part of the overall rate beyond which nothing optional is sent. */
const OPTIONAL_UP_TO = 0.6;
/** One streaming answer is always allowed, however small this process's part of the rate. */
const MIN_DEMAND = 2;
/** The part of a channel's rate that reminders and the replies to commands may take. */
const ASIDES_UP_TO = 0.75;
/** The part that messages passed on from elsewhere may take. */
const RELAYS_UP_TO = 0.5;
const RECHECK_MS = 100;

type Kind = "write" | "aside" | "relay";

/** Tracks our use of a platform's rate limits, so that drafts and typing take only what answers leave. */
export class Pace {
  #requests: number[] = [];
  /** By kind and scope. Asides and relays are counted as writes too, once they are sent. */
  readonly #log = new Map<string, { times: number[]; forgetAt: number }>();
  readonly #waiting = new Serial();

  /** @param answersOwed how many turns are under way, each of which will need a request */
  constructor(
    private readonly limits: PlatformLimits,
    private readonly answersOwed: () => number,
    private readonly now: Clock,
  ) {}

  hasSpare(place: Place): boolean {
    const now = this.now();
    const demand = this.#requests.filter((time) => isWithin(SECOND, time, now)).length + this.answersOwed();
    if (demand > Math.max(MIN_DEMAND, this.limits.requestsPerSecond * OPTIONAL_UP_TO)) return false;
    return this.limits
      .writeWindows(place)
      .every(({ writes, ms }) => this.#timesIn(ms, "write", place).length < spareOf(writes));
  }

  /** The shortest interval between drafts that never exhausts the rate limit. */
  draftIntervalMs(place: Place): number {
    return Math.max(0, ...this.limits.writeWindows(place).map(({ writes, ms }) => ms / spareOf(writes)));
  }

  countRequest(): void {
    const now = this.now();
    this.#requests = [...this.#requests.filter((time) => isWithin(SECOND, time, now)), now];
  }

  write<T>(place: Place, request: () => Promise<T>): Promise<T> {
    this.#note("write", place);
    this.countRequest();
    return request();
  }

  /**
   * Resolves when a reminder or a command's reply may be sent and still leave room for an answer. If answers
   * fill the channel's rate, it waits for one window at most.
   */
  awaitAside(place: Place, signal: AbortSignal): Promise<void> {
    return this.#awaitRoom("aside", ASIDES_UP_TO, place, signal);
  }

  /** Like `awaitAside`, with a queue of its own, since mirrored messages may keep coming. */
  awaitRelay(place: Place, signal: AbortSignal): Promise<void> {
    return this.#awaitRoom("relay", RELAYS_UP_TO, place, signal);
  }

  #awaitRoom(kind: Kind, part: number, place: Place, signal: AbortSignal): Promise<void> {
    const hasRoom = ({ writes, ms }: { writes: number; ms: number }): boolean =>
      this.#timesIn(ms, kind, place).length < writes * part &&
      this.#timesIn(ms, "write", place).length < Math.max(1, writes - 1);
    const windows = this.limits.writeWindows(place);
    return this.#waiting.run(this.#keyOf(kind, place), async () => {
      for (let ms = 0; ms < this.#longestWindowMs(place) && !windows.every(hasRoom); ms += RECHECK_MS)
        await sleep(RECHECK_MS, signal);
      this.#note(kind, place);
    });
  }

  #timesIn(ms: number, kind: Kind, place: Place): number[] {
    const now = this.now();
    return this.#log.get(this.#keyOf(kind, place))?.times.filter((time) => isWithin(ms, time, now)) ?? [];
  }

  #note(kind: Kind, place: Place): void {
    const now = this.now();
    const key = this.#keyOf(kind, place);
    const longest = this.#longestWindowMs(place);
    const times = this.#timesIn(longest, kind, place);
    // Deleting first moves the channel to the end, which leaves the idle ones at the start.
    this.#log.delete(key);
    for (const [idle, { forgetAt }] of this.#log) {
      if (forgetAt > now) break;
      this.#log.delete(idle);
    }
    this.#log.set(key, { times: [...times, now], forgetAt: now + longest });
  }

  #longestWindowMs(place: Place): number {
    return Math.max(0, ...this.limits.writeWindows(place).map(({ ms }) => ms));
  }

  #keyOf(kind: Kind, place: Place): string {
    return `${kind} ${this.limits.writeScope?.(place) ?? place.channel}`;
  }
}

function spareOf(writes: number): number {
  return Math.max(1, writes - RESERVED_WRITES);
}

/** A time in the future is from before the clock was set back. */
function isWithin(ms: number, time: number, now: number): boolean {
  return time > now - ms && time <= now;
}
