import { setImmediate as nextTick } from "node:timers/promises";
import { backoffMs, pause, repeat, retrying, Serial } from "../base/flow/async.js";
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

interface Lane<Entry> {
  /** By member, in the order in which they are served. */
  waiting: Map<string, Entry[]>;
  done?: Promise<void>;
}

/** One indexed query a tick. Unlike a timer each, it is blind to how many are pending and to clock jumps. */
const TICK_MS = 500;
const LATE_AFTER_MS = MINUTE;
const PAUSE_AFTER_FAILURE_MS = 5 * SECOND;

/** Acts on one entry at a time in each conversation, its members in rotation, and conversations in parallel. */
export async function runSchedule<Entry extends Due>(
  schedule: Schedule<Entry>,
  { log, now }: Pick<Services, "log" | "now">,
  signal: AbortSignal,
): Promise<void> {
  const startedAt = now();
  // One start for each pass of the event loop, however many fall due together.
  const starts = new Serial();
  const taken = new Set<string>();
  const lanes = new Map<string, Lane<Entry>>();
  const onError = async (err: unknown): Promise<void> => {
    if (signal.aborted) return;
    log.error({ err }, `${schedule.name}s are held up`);
    await pause(PAUSE_AFTER_FAILURE_MS, signal);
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

  const serve = async (conversation: string, waiting: Map<string, Entry[]>): Promise<void> => {
    // Iterating a Map also visits what is added on the way, so this ends only when the lane is empty.
    for (const [member, entries] of waiting) {
      const entry = entries.shift();
      if (!entry || signal.aborted) break;
      const id = schedule.idOf(entry);
      await starts.run("", nextTick);
      await fire(entry, `${id}:${entry.dueAt}`).catch(onError);
      taken.delete(id);
      waiting.delete(member);
      if (entries.length > 0) waiting.set(member, entries);
    }
    lanes.delete(conversation);
  };

  const tick = async (): Promise<void> => {
    // A copy, as one that finishes while the query runs is still in the result, and must not run again.
    for (const entry of await schedule.due(now(), new Set(taken))) {
      taken.add(schedule.idOf(entry));
      const conversation = conversationKey(entry.place);
      const lane: Lane<Entry> = lanes.get(conversation) ?? { waiting: new Map() };
      const own = lane.waiting.get(entry.member.id) ?? [];
      own.push(entry);
      lane.waiting.set(entry.member.id, own);
      lanes.set(conversation, lane);
      lane.done ??= serve(conversation, lane.waiting);
    }
  };
  await repeat(TICK_MS, signal, tick, onError);
  await Promise.all([...lanes.values()].map(({ done }) => done));
}
