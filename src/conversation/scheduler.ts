import { setImmediate as nextTick } from "node:timers/promises";
import { pause, repeat, Serial } from "../base/flow/async.js";
import { Lanes } from "../base/flow/lanes.js";
import { conversationKey, type Member, type Place } from "../base/place.js";
import { MINUTE, SECOND } from "../base/time/clock.js";
import type { Services } from "./bot.js";

interface Due {
  dueAt: number;
  place: Place;
  member: Member;
}

/** Stored entries that fall due, and what to do then. */
export interface Schedule<Entry extends Due> {
  /** What the log calls an entry. */
  name: string;
  /** Oldest first, without those whose ids are `known`. */
  due(now: number, known: ReadonlySet<string>): Promise<Entry[]>;
  /** Corrects the due dates of "china workdays" before any is acted on: at the start, and when the holidays change. */
  followHolidays?(): Promise<void>;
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
const LATE_AFTER_MS = MINUTE;
const PAUSE_AFTER_FAILURE_MS = 5 * SECOND;

/** Acts on one entry at a time in each conversation, its members in rotation, and conversations in parallel. */
export async function runSchedule<Entry extends Due>(
  schedule: Schedule<Entry>,
  { store, holidays, log, now }: Services,
  signal: AbortSignal,
): Promise<void> {
  const startedAt = now();
  // One start for each pass of the event loop, however many fall due together.
  const starts = new Serial();
  const taken = new Set<string>();
  const lanes = new Lanes();
  const onError = async (err: unknown): Promise<void> => {
    if (signal.aborted) return;
    log.error({ err }, `${schedule.name}s are held up`);
    await pause(PAUSE_AFTER_FAILURE_MS, signal);
  };

  const fire = async (entry: Entry, key: string): Promise<void> => {
    const isLate = entry.dueAt < startedAt || now() - entry.dueAt > LATE_AFTER_MS;
    const moveOn = await schedule.act(entry, { key, isLate, signal });
    // While storage fails, only the write is repeated: not every platform can absorb a repeated send.
    const record = (): Promise<void> =>
      moveOn().catch((err: unknown) => {
        log.error({ [schedule.name]: key, err }, `could not record a ${schedule.name} as sent`);
        throw err;
      });
    await store.untilStored(record, signal);
  };

  let followed: number | undefined;
  const tick = async (): Promise<void> => {
    const { edition } = holidays;
    if (followed !== edition) await schedule.followHolidays?.();
    followed = edition;
    // A copy, as one that finishes while the query runs is still in the result, and must not run again.
    for (const entry of await schedule.due(now(), new Set(taken))) {
      const id = schedule.idOf(entry);
      taken.add(id);
      lanes.add(conversationKey(entry.place), entry.member.id, async () => {
        if (signal.aborted) return;
        await starts.run("", nextTick);
        await fire(entry, `${id}:${entry.dueAt}`).catch(onError);
        taken.delete(id);
      });
    }
  };
  await repeat(TICK_MS, signal, tick, onError);
  await lanes.drained();
}
