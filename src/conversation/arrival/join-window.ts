import { pause } from "../../base/flow/async.js";

/** Parts that are sent in one action come within this of each other, and share one model call. */
const SETTLE_MS = 400;

/** The start of a turn, until it has shown a word or finished a step: the time in which it can be taken over. */
export class JoinWindow {
  #hasProgressed: (() => boolean) | undefined;
  #hold: Promise<unknown> | undefined;
  readonly #settledAt: number;

  /** How often work on this request has been thrown away. */
  readonly restarts: number;

  /** @param earlier the window of the turn that this one has taken over */
  constructor(earlier?: JoinWindow) {
    this.restarts = earlier ? earlier.restarts + Number(earlier.hasBegun) : 0;
    this.#settledAt = earlier ? performance.now() + SETTLE_MS : 0;
  }

  get hasBegun(): boolean {
    return this.#hasProgressed !== undefined;
  }

  get isOver(): boolean {
    return this.#hasProgressed?.() ?? false;
  }

  /** Nothing may be shown meanwhile, as the turn may be about to be taken over. */
  get isHeld(): boolean {
    return this.#hold !== undefined;
  }

  begin(hasProgressed: () => boolean): void {
    this.#hasProgressed = hasProgressed;
  }

  /** Call it before work that must not be done twice, as a takeover would start the turn again. */
  end(): void {
    this.#hasProgressed = (): boolean => true;
  }

  holdDuring<T>(work: () => Promise<T>): Promise<T> {
    const result = work().finally(() => {
      this.#hold = undefined;
    });
    this.#hold = result.catch(() => undefined);
    return result;
  }

  /** Resolves when no further part is expected or being stored. At once, for a turn of one message. */
  async settled(signal: AbortSignal): Promise<void> {
    const waitMs = this.#settledAt - performance.now();
    if (waitMs > 0) await pause(waitMs, signal);
    while (this.#hold) await this.#hold;
  }
}
