export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The true time at which every history begins. */
export const START = Date.parse("2050-06-27T09:00:00Z");

const POLL_INTERVALS_MS = [500, 1000, 2000];
const realImmediate = setImmediate;

export interface Timer {
  at: number;
  run(): void;
  /** Set on the world's own timers. The bot's may fire late, as on a real machine. */
  isExact: boolean;
}

/** What a clock must know of real work that it cannot hurry, such as a query to a server. */
export interface RealWork {
  /** Resolves when some of it has ended. Undefined if none is under way. */
  progress(): Promise<void> | undefined;
  /** The latest that a timer may fire without the server's connection timing out. */
  readonly maxLatenessMs: number;
}

/** Simulated time. It stands still until the bot has nothing left to do, then jumps to the next timer. */
export class Clock {
  /** Milliseconds since the history began. Timers go by this, so no jump of the wall clock moves them. */
  elapsed = 0;
  /** How far the host's wall clock is ahead of the true time. */
  offset = 0;
  #timers: Timer[] = [];
  #immediates: (() => void)[] = [];
  #lastActivity = 0;
  #lastMoment = 0;
  #isWindingDown = false;

  constructor(private readonly realWork: RealWork) {}

  get wallTime(): number {
    return START + this.elapsed + this.offset;
  }

  get idleMs(): number {
    return this.elapsed - this.#lastActivity;
  }

  /** Like `elapsed`, but never the same twice, so that the checks can tell what came first. */
  moment(): number {
    this.#lastMoment = Math.max(this.#isWindingDown ? 0 : this.elapsed, this.#lastMoment + 1e-5);
    return this.#lastMoment;
  }

  /** The bot has written to its database, or called a platform or the model, or been given something to do. */
  noteActivity(): void {
    this.#lastActivity = this.elapsed;
  }

  addTimer(ms: number, run: () => void, isExact = false): Timer {
    // Polling is most of what a history would cost, so timers with a poll's round interval fire a second late.
    const lateMs = !isExact && POLL_INTERVALS_MS.includes(ms) ? SECOND : 0;
    const timer = { at: this.elapsed + Math.max(1, Math.ceil(ms) || 1) + lateMs, run, isExact };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    return timer;
  }

  removeTimer(timer: Timer): void {
    const index = this.#timers.indexOf(timer);
    if (index >= 0) this.#timers.splice(index, 1);
  }

  addImmediate(run: () => void): void {
    this.#immediates.push(run);
  }

  /** Resolves early if the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      signal?.addEventListener("abort", () => resolve(), { once: true });
      this.addTimer(ms, resolve, true);
    });
  }

  /** Runs all that needs no time to pass. */
  async drain(): Promise<void> {
    for (;;) {
      await new Promise((resolve) => realImmediate(resolve));
      // A file operation ends when it likes, so nothing else runs beside it, or a seed would not replay.
      if (process.getActiveResourcesInfo().some((name) => name.startsWith("FSReq"))) continue;
      const next = this.#immediates.shift();
      const progress = next ? undefined : this.realWork.progress();
      if (!next && !progress) return;
      next?.();
      if (progress) await progress;
    }
  }

  /**
   * Fires the next timer, or moves on to `limit` if that comes first, and says whether one fired. The longer
   * the bot has been idle, the later its timers fire, so an idle minute costs few rounds of polling.
   */
  async step(limit: number): Promise<boolean> {
    const [next] = this.#timers;
    if (!next || next.at > Math.max(limit, this.elapsed)) {
      this.elapsed = Math.max(limit, this.elapsed);
      return false;
    }
    if (next.at > this.elapsed) {
      const exact = this.#timers.find(({ isExact }) => isExact)?.at ?? Infinity;
      this.elapsed = Math.min(next.at + Math.min(2 * this.idleMs, this.realWork.maxLatenessMs), exact, limit);
    }
    this.#timers.shift();
    next.run();
    await this.drain();
    return true;
  }

  /** Fires a dead process's timers until it has let go of its resources, and drops the rest. No time passes. */
  async windDown(hasEnded: () => boolean): Promise<void> {
    const { elapsed } = this;
    const lastActivity = this.#lastActivity;
    this.#isWindingDown = true;
    await this.drain();
    while (!hasEnded() && this.elapsed < elapsed + MINUTE) await this.step(elapsed + MINUTE);
    // Calls that were under way must fail, or they would keep whatever they hold.
    while (this.#timers.some(({ isExact }) => isExact) && this.elapsed < elapsed + 2 * MINUTE)
      await this.step(elapsed + 2 * MINUTE);
    this.#timers = [];
    this.#isWindingDown = false;
    this.elapsed = elapsed;
    this.#lastActivity = lastActivity;
  }
}
