import Bottleneck from "bottleneck";
import { MINUTE } from "../time/clock.js";
import { abortable } from "./async.js";

export interface Rate {
  concurrency: number;
  perMinute: number;
}

const LOWEST_PRIORITY = 9;

/** A concurrency and rate limit that members share fairly. */
export class Limiter {
  readonly #bottleneck: Bottleneck;
  readonly #jobsByMember = new Map<string, number>();
  /** Running jobs that Bottleneck has not been told of. */
  readonly #unscheduled = new Set<Promise<unknown>>();
  #scheduled = 0;

  constructor(private readonly rate: Rate) {
    const { concurrency, perMinute } = rate;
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
    const priority = Math.min(this.#count(member, +1) - 1, LOWEST_PRIORITY);
    const start = async (): Promise<T> => {
      signal.throwIfAborted();
      return job();
    };
    try {
      return await abortable(
        this.#isUncontended() ? this.#startNow(start) : this.#queue(priority, start),
        signal,
      );
    } finally {
      this.#count(member, -1);
    }
  }

  /** Bottleneck takes several timer ticks to start a job, which is wasted while nothing could hold it back. */
  #isUncontended(): boolean {
    const { concurrency, perMinute } = this.rate;
    return perMinute === Infinity && this.#scheduled === 0 && this.#unscheduled.size < concurrency;
  }

  #startNow<T>(job: () => Promise<T>): Promise<T> {
    const running: Promise<T> = job().finally(() => this.#unscheduled.delete(running));
    this.#unscheduled.add(running);
    return running;
  }

  #queue<T>(priority: number, job: () => Promise<T>): Promise<T> {
    // The jobs that are running already take their slots first.
    for (const running of this.#unscheduled) this.#schedule(0, () => running);
    this.#unscheduled.clear();
    return new Promise((resolve, reject) => this.#schedule(priority, () => job().then(resolve, reject)));
  }

  #schedule(priority: number, job: () => Promise<unknown>): void {
    const done = (): number => this.#scheduled--;
    this.#scheduled++;
    this.#bottleneck.schedule({ priority }, job).then(done, done);
  }

  #count(member: string, change: number): number {
    const jobs = (this.#jobsByMember.get(member) ?? 0) + change;
    if (jobs === 0) this.#jobsByMember.delete(member);
    else this.#jobsByMember.set(member, jobs);
    return jobs;
  }
}
