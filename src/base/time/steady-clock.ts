import { pause } from "../flow/async.js";
import { DAY, MINUTE } from "./clock.js";

/** A smaller step forward may be true: the bot was stopped for that long, or its machine slept. */
const LEAP_MS = DAY;
/** A message may take this long to arrive, so a smaller error cannot be measured. */
const TOLERANCE_MS = MINUTE;
/** With a clock that is far off, no certificate is valid. So a connection that lasts this long shows that it is right. */
const TRUSTED_AFTER_MINUTES = 10;

/** A service tells its time exactly. A message may come late, and one from a backlog very late. */
export type TimeSource = "service" | "message" | "backlog";

/**
 * The system's time, unless that leaps ahead by over a day, goes back, or differs from a platform's. The bot then
 * counts on from the last time that it trusted, until a platform's clock settles the matter. So a wrong date
 * expires nothing, and an erasure or a block is never dated before the messages that it covers.
 */
export class SteadyClock {
  /** What is added to the system's time. */
  #offset = 0;
  #isSettled = true;
  /** The system's time when `performance.now()` was zero. It changes only if the clock is set. */
  #origin = Date.now() - performance.now();

  /** @param lastSeen when the bot last ran */
  constructor(
    lastSeen: number | undefined,
    private readonly onChange: (offsetMs: number) => void,
  ) {
    const offset = (lastSeen ?? Date.now()) - Date.now();
    if (Math.abs(offset) > LEAP_MS) this.#correctBy(offset, false);
  }

  readonly now = (): number => {
    const system = Date.now();
    const origin = system - performance.now();
    const leap = origin - this.#origin;
    this.#origin = origin;
    // After a long stop, counting on is itself behind, so a clock that has come within a day of it is right.
    const isSetRight =
      Math.abs(leap) > LEAP_MS && Math.abs(this.#offset - leap) <= LEAP_MS && !this.#isSettled;
    if (leap < -TOLERANCE_MS || leap > (this.#offset > 0 ? TOLERANCE_MS : LEAP_MS))
      this.#correctBy(isSetRight ? 0 : this.#offset - leap, false);
    return system + this.#offset;
  };

  compareWith(epochMs: number, source: TimeSource): void {
    const ahead = epochMs - this.now();
    const isLater = ahead > TOLERANCE_MS;
    const isOnlyLate = source === "message" && ahead < 0 && ahead >= -TOLERANCE_MS;
    const offset = isOnlyLate ? this.#offset : epochMs - Date.now();
    if (source === "backlog") {
      if (isLater && offset > -LEAP_MS) this.#correctBy(Math.max(offset, 0), true);
    } else if (source === "service" || isLater || this.#offset !== 0) this.#correctBy(offset, true);
  }

  /** Where no platform tells the time, the system's is trusted after a while: the bot may have been off for days. */
  async settleUntil(signal: AbortSignal, isConnected: () => boolean): Promise<void> {
    for (let minutes = 0; !signal.aborted; await pause(MINUTE, signal)) {
      this.now();
      minutes = this.#isSettled ? 0 : minutes + Number(isConnected());
      if (minutes >= TRUSTED_AFTER_MINUTES) this.#correctBy(0, true);
    }
  }

  #correctBy(offset: number, isSettled: boolean): void {
    const before = this.#offset;
    this.#offset = Math.abs(offset) > TOLERANCE_MS ? Math.round(offset) : 0;
    this.#isSettled = isSettled || this.#offset === 0;
    if (Math.abs(this.#offset - before) > TOLERANCE_MS) this.onChange(this.#offset);
  }
}
