import { MINUTE } from "../time/clock.js";

const JOBS_REMEMBERED = 256;

/** How long a queue will take, by how long its latest jobs took. In doubt it says too little. */
export class Forecast {
  #durations: number[] = [];
  #sum = 0;

  constructor(
    private readonly concurrency: number,
    private readonly perMinute: number,
  ) {}

  note(ms: number): void {
    this.#sum += ms;
    if (this.#durations.push(ms) > JOBS_REMEMBERED) this.#sum -= this.#durations.shift() ?? 0;
  }

  clear(): void {
    this.#durations = [];
    this.#sum = 0;
  }

  waitMs(jobsAhead: number): number {
    // The first jobs of a burst are slowed by its arrival, so it takes two rounds to be believed in full.
    const meanMs =
      this.#sum / Math.max(this.#durations.length, Math.min(2 * this.concurrency, JOBS_REMEMBERED));
    const forSlots = (jobsAhead * meanMs) / this.concurrency;
    return Math.max(forSlots, (jobsAhead / this.perMinute - 1) * MINUTE);
  }
}
