import { once, setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";

/** For work that nothing stops but the end of the process. */
export const NEVER: AbortSignal = new AbortController().signal;

/** Rejects with the signal's reason as soon as it aborts, even if `work` goes on. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Ends early, without an error, on abort. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return delay(ms, undefined, { signal }).catch(() => undefined);
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  await pause(ms, signal);
  signal.throwIfAborted();
}

/** Stops a deadline's clock until `wait` is over. For one wait at a time. */
export type OffTheClock = <T>(wait: Promise<T>) => Promise<T>;

/**
 * Runs `work` with a signal that aborts with `parent`, or after `ms`. AbortSignal.any and .timeout
 * would be shorter, but on Node 20 the first leaks and the second can be collected before it fires.
 */
export async function withDeadline<T>(
  ms: number,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal, offTheClock: OffTheClock) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(parent?.reason);
  const expire = (): void => controller.abort(new DOMException("The time ran out.", "TimeoutError"));
  let timer: NodeJS.Timeout | undefined;
  let endsAt = 0;
  const startClock = (leftMs: number): void => {
    endsAt = performance.now() + leftMs;
    if (leftMs < 2 ** 31) timer = setTimeout(expire, Math.max(0, leftMs));
  };
  const offTheClock: OffTheClock = (wait) => {
    const leftMs = endsAt - performance.now();
    clearTimeout(timer);
    return wait.finally(() => startClock(leftMs));
  };
  startClock(ms);
  if (parent?.aborted) follow();
  parent?.addEventListener("abort", follow, { once: true });
  try {
    return await work(controller.signal, offTheClock);
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener("abort", follow);
  }
}

/** Whether an error is the one with which `withDeadline` aborts. */
export function isTimeout(error: unknown): boolean {
  return error instanceof DOMException && error.name === "TimeoutError";
}

/** Resolves to undefined if `work` fails, takes longer than `ms`, or the signal aborts. It is not stopped. */
export function waitAtMost<T>(ms: number, work: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  return withDeadline(ms, signal, (waiting) => abortable(work, waiting)).catch(() => undefined);
}

/** Half a second, doubling up to `maxMs`, with jitter so that callers do not all retry at once. */
export function backoffMs(failures: number, maxMs: number): number {
  return Math.min(maxMs, 500 * 2 ** (failures - 1)) * (0.75 + Math.random() / 4);
}

/** Tries until `waitMs` returns undefined for a failure, which is then thrown. */
export async function retrying<T>(
  attempt: (failures: number) => Promise<T>,
  waitMs: (error: unknown, failures: number) => number | undefined,
  signal: AbortSignal,
): Promise<T> {
  for (let failures = 0; ; ) {
    signal.throwIfAborted();
    try {
      return await attempt(failures);
    } catch (error) {
      const wait = waitMs(error, ++failures);
      if (wait === undefined) throw error;
      await sleep(wait, signal);
    }
  }
}

/** Runs `work` now and again `ms` after each run, until the signal aborts. */
export async function repeat(
  ms: number,
  signal: AbortSignal,
  work: () => Promise<void>,
  onError: (error: unknown) => void,
): Promise<void> {
  while (!signal.aborted) {
    await work().catch(onError);
    await pause(ms, signal);
  }
}

/** Runs work with the same key one after another, in the order it was handed in. */
export class Serial {
  readonly #tails = new Map<string, Promise<unknown>>();

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = this.#tails.get(key)?.then(work) ?? work();
    const tail: Promise<unknown> = result
      .catch(() => undefined)
      .then(() => this.#tails.get(key) === tail && this.#tails.delete(key));
    this.#tails.set(key, tail);
    return result;
  }

  /** Like `run`, for work that only has to begin in order: the next does not wait for `rest`, but the caller does. */
  async begin(key: string, work: () => Promise<{ rest: Promise<void> } | undefined>): Promise<void> {
    await (await this.run(key, work))?.rest;
  }
}

/** Resolves to whichever signal aborts first, and leaves no listener on the others. */
export async function firstAborted(signals: readonly AbortSignal[]): Promise<AbortSignal> {
  const done = new AbortController();
  const aborted = async (signal: AbortSignal): Promise<AbortSignal> => {
    if (!signal.aborted) await once(signal, "abort", { signal: done.signal });
    return signal;
  };
  return Promise.race(signals.map(aborted)).finally(() => done.abort());
}

/** Like `Promise.all` over a map, with at most `limit` at work. After a failure, no further item is begun. */
export async function mapAtMost<Item, Result>(
  limit: number,
  items: readonly Item[],
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const waiting = [...items.entries()];
  const worker = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift())
      results[next[0]] = await work(next[1], next[0]);
  };
  await Promise.all(Array.from({ length: limit }, worker)).finally(() => waiting.splice(0));
  return results;
}

/** Like `Promise.all`, but a failure is thrown only once the others have ended too. */
export async function allEnded<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Loads a value once, however many ask for it meanwhile. A failure is not kept. */
export function cached<T>(
  cache: {
    get(key: string): Promise<T> | undefined;
    set(key: string, value: Promise<T>): unknown;
    delete(key: string): unknown;
  },
  key: string,
  load: () => Promise<T>,
): Promise<T> {
  const known = cache.get(key);
  if (known) return known;
  const loading = load();
  cache.set(key, loading);
  loading.catch(() => cache.delete(key));
  return loading;
}
