import { backoffMs, repeat, retrying, sleep } from "../base/flow/async.js";
import { MINUTE, SECOND } from "../base/time/clock.js";
import type { Services } from "./bot.js";

/** Stored entries that fall due, and what to do then. */
export interface Schedule<Entry extends { dueAt: number }> {
  /** What the log calls an entry. */
  name: string;
  due(now: number, limit: number): Promise<Entry[]>;
  /** The same for every occurrence of one entry. */
  idOf(entry: Entry): string;
  /**
   * Resolves to the write that moves the entry on. A crash before that write repeats the action, so it must
   * use the occurrence's `key` to have one effect.
   */
  act(entry: Entry, occurrence: Occurrence): Promise<() => Promise<void>>;
}

export interface Occurrence {
  key: string;
  isLate: boolean;
  signal: AbortSignal;
}

/** One indexed query a tick. Unlike a timer each, it is blind to how many are pending and to clock jumps. */
const TICK_MS = 500;
const MAX_IN_FLIGHT = 200;
const LATE_AFTER_MS = MINUTE;
const PAUSE_AFTER_FAILURE_MS = 5 * SECOND;

export async function runSchedule<Entry extends { dueAt: number }>(
  schedule: Schedule<Entry>,
  { log, now }: Pick<Services, "log" | "now">,
  signal: AbortSignal,
): Promise<void> {
  const startedAt = now();
  const inFlight = new Map<string, Promise<unknown>>();
  const onError = async (err: unknown): Promise<void> => {
    if (signal.aborted) return;
    log.error({ err }, `${schedule.name}s are held up`);
    await sleep(PAUSE_AFTER_FAILURE_MS, signal).catch(() => undefined);
  };

  const fire = async (entry: Entry, key: string): Promise<void> => {
    const isLate = entry.dueAt < startedAt || now() - entry.dueAt > LATE_AFTER_MS;
    const moveOn = await schedule.act(entry, { key, isLate, signal });
    // While storage fails, only the write is repeated: not every platform can absorb a repeated send.
    const waitMs = (err: unknown, failures: number): number => {
      log.error({ [schedule.name]: key, err }, `could not record a ${schedule.name} as sent`);
      return backoffMs(failures, MINUTE);
    };
    await moveOn().catch(() => retrying(moveOn, waitMs, signal));
  };

  const tick = async (): Promise<void> => {
    // One that finishes while the query runs is still in the result, and must not run again.
    const busy = new Set(inFlight.keys());
    for (const entry of await schedule.due(now(), MAX_IN_FLIGHT)) {
      const id = schedule.idOf(entry);
      if (busy.has(id) || inFlight.size >= MAX_IN_FLIGHT) continue;
      const firing = fire(entry, `${id}:${entry.dueAt}`).catch(onError);
      inFlight.set(
        id,
        firing.finally(() => inFlight.delete(id)),
      );
    }
  };
  await repeat(TICK_MS, signal, tick, onError);
  await Promise.all(inFlight.values());
}
