import { setImmediate as nextTick } from "node:timers/promises";
import { type RawBuilder, sql } from "kysely";
import type { Ending } from "../../turn/turn.js";
import type { Db } from "../schema.js";

/** From `from` up to, not including, `to`. */
export interface Span {
  from: number;
  to: number;
}

export const OPEN_STATES = ["queued", "running", "sending"] as const;

/** Where a turn stands, or how it ended. A translation's ending is unknown until it is done. */
export type TurnState = (typeof OPEN_STATES)[number] | Ending | "unknown";

export const TURN_STATE: RawBuilder<TurnState> = sql`case
  when finished_at is not null then coalesce(ending, 'unknown')
  when status = 'answered' then 'sending' else status end`;

/** Every other state is an error. */
export const SOUND_STATES: readonly TurnState[] = [
  ...OPEN_STATES,
  "answered",
  "stopped",
  "erased",
  "unknown",
];

const TURNS_PER_SLICE = 1000;

/**
 * Cuts a span into conditions that each cover a slice of its turns, newest first. A SQLite query blocks
 * the process, so a long scan goes slice by slice and lets chat run in between.
 */
export async function* slicesOf(db: Db, { from, to }: Span): AsyncGenerator<RawBuilder<boolean>> {
  for (let end = to; end > from; ) {
    const oldest = await db
      .selectFrom("turns")
      .select("created_at")
      .where("created_at", ">=", from)
      .where("created_at", "<", end)
      .orderBy("created_at", "desc")
      .limit(1)
      .offset(TURNS_PER_SLICE)
      .executeTakeFirst();
    const start = oldest?.created_at ?? from;
    yield sql`created_at >= ${start} and created_at < ${end}`;
    end = start;
    await nextTick();
  }
}
