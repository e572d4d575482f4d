import Bottleneck from "bottleneck";
import { abortable } from "./async.js";
import { MINUTE } from "./clock.js";

export interface Rate {
  concurrency: number;
  perMinute: number;
}

const LOWEST_PRIORITY = 9;

/** A concurrency and rate limit that members share fairly. */
export class Limiter {
  readonly #bottleneck: Bottleneck;
  readonly #jobsByMember = new Map<string, number>();

  constructor({ concurrency, perMinute }: Rate) {
    this.#bottleneck = new Bottleneck({
      maxConcurrent: Number.isFinite(concurrency) ? concurrency : null,
      ...(Number.isFinite(perMinute) && {
        reservoir: perMinute,
        reservoirRefreshAmount: perMinute,
        reservoirRefreshInterval: MINUTE,
      }),
    });
  }

  /** The more jobs a member already has here, the further back the next one queues. */
  async run<T>(member: string, signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    const earlier = this.#count(member, +1) - 1;
    // Bottleneck takes a timer tick to free the slot, and the caller need not wait for that.
    const result = new Promise<T>((resolve, reject) => {
      const start = async (): Promise<void> => {
        signal.throwIfAborted();
        resolve(await job());
      };
      this.#bottleneck.schedule({ priority: Math.min(earlier, LOWEST_PRIORITY) }, start).catch(reject);
    });
    try {
      return await abortable(result, signal);
    } finally {
      this.#count(member, -1);
    }
  }

  #count(member: string, change: number): number {
    const jobs = (this.#jobsByMember.get(member) ?? 0) + change;
    if (jobs === 0) this.#jobsByMember.delete(member);
    else this.#jobsByMember.set(member, jobs);
    return jobs;
  }
}
