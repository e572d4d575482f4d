import type { Place } from "../base/place.js";
import { type Clock, SECOND } from "../base/time/clock.js";
import type { PlatformLimits } from "../platforms/platform.js";

/** Left free in every window, for the final text and a trace. */
const RESERVED_WRITES = 2;
/** The part of the overall rate beyond which nothing optional is sent. */
const OPTIONAL_UP_TO = 0.6;
/** One streaming answer is always allowed, however small this process's part of the rate. */
const MIN_DEMAND = 2;

/** Tracks our use of a platform's rate limits, so that drafts and typing take only what answers leave. */
export class Pace {
  #requests: number[] = [];
  readonly #writes = new Map<string, { times: number[]; forgetAt: number }>();

  /** @param answersOwed how many turns are under way, each of which will need a request */
  constructor(
    private readonly limits: PlatformLimits,
    private readonly answersOwed: () => number,
    private readonly now: Clock,
  ) {}

  hasSpare(place: Place): boolean {
    const now = this.now();
    const demand = this.#requests.filter((time) => time > now - SECOND).length + this.answersOwed();
    if (demand > Math.max(MIN_DEMAND, this.limits.requestsPerSecond * OPTIONAL_UP_TO)) return false;
    const times = this.#writes.get(this.#scopeOf(place))?.times ?? [];
    return this.limits
      .writeWindows(place)
      .every(({ writes, ms }) => times.filter((time) => time > now - ms).length < spareOf(writes));
  }

  /** The gap at which drafts can go on for ever. */
  draftIntervalMs(place: Place): number {
    return Math.max(0, ...this.limits.writeWindows(place).map(({ writes, ms }) => ms / spareOf(writes)));
  }

  countRequest(): void {
    const now = this.now();
    this.#requests = [...this.#requests.filter((time) => time > now - SECOND), now];
  }

  write<T>(place: Place, request: () => Promise<T>): Promise<T> {
    const now = this.now();
    const longest = Math.max(0, ...this.limits.writeWindows(place).map(({ ms }) => ms));
    const times = this.#writes.get(this.#scopeOf(place))?.times.filter((time) => time > now - longest) ?? [];
    // Deleting first moves the channel to the end, which leaves the idle ones at the start.
    this.#writes.delete(this.#scopeOf(place));
    for (const [channel, { forgetAt }] of this.#writes) {
      if (forgetAt > now) break;
      this.#writes.delete(channel);
    }
    this.#writes.set(this.#scopeOf(place), { times: [...times, now], forgetAt: now + longest });
    this.countRequest();
    return request();
  }

  #scopeOf(place: Place): string {
    return this.limits.writeScope?.(place) ?? place.channel;
  }
}

function spareOf(writes: number): number {
  return Math.max(1, writes - RESERVED_WRITES);
}
