import { setImmediate as nextTick } from "node:timers/promises";
import type { RawBuilder } from "kysely";
import type { Ending } from "../../turn/turn.js";
import { sql } from "../library.js";
import type { Db } from "../schema.js";

/** From `from` up to, not including, `to`. */
export interface Span {
  from: number;
  to: number;
}

export const OPEN_STATES = ["queued", "running", "sending"] as const;

/** Where a turn stands, or how it ended. A translation's ending is unknown until it is done. */
export type TurnState = (typeof OPEN_STATES)[number] | Ending | "blocked" | "unknown";

/** From the turn's row alone, so that every format of the database can tell it. */
export const OWN_STATE: RawBuilder<TurnState> = sql`case
  when finished_at is not null then coalesce(ending, 'unknown')
  when status = 'answered' then 'sending' else status end`;

function endedUnder(blocks: "blocks" | "past_blocks"): RawBuilder<boolean> {
  return sql`exists (select 1 from ${sql.table(blocks)} as block
    where block.server = turns.server and block.member = turns.member
    and turns.finished_at between block.created_at and coalesce(block.ends_at, turns.finished_at))`;
}

/** A turn is "denied" whatever took its member's access away. The blocks tell whether a moderator did. */
export const TURN_STATE: RawBuilder<TurnState> = sql`case
  when ending = 'denied' and (${endedUnder("blocks")} or ${endedUnder("past_blocks")}) then 'blocked'
  else ${OWN_STATE} end`;

/** Every other state is an error. */
export const NORMAL_STATES: readonly TurnState[] = [
  ...OPEN_STATES,
  "answered",
  "silent",
  "joined",
  "restarted",
  "stopped",
  "erased",
  "unknown",
];

/** An error that is no state, as a turn goes on after it and may well be answered. */
export const TOOL_FAILED = "tool_failed";
export const HAS_FAILED_TOOL: RawBuilder<boolean> = sql`tool_calls like '%",false,%'`;

/** "desc" has the newest turns first. */
export type Order = "asc" | "desc";

const TURNS_PER_SLICE = 1000;

/**
 * Cuts a span into conditions that each cover a slice of its turns. A SQLite query blocks the process, so a
 * long scan goes slice by slice and lets chat run in between.
 */
export async function* slicesOf(
  db: Db,
  span: Span,
  order: Order = "desc",
): AsyncGenerator<RawBuilder<boolean>> {
  for (let { from, to } = span; from < to; ) {
    const last = await db
      .selectFrom("turns")
      .select("created_at")
      .where("created_at", ">=", from)
      .where("created_at", "<", to)
      .orderBy("created_at", order)
      .limit(1)
      .offset(TURNS_PER_SLICE)
      .executeTakeFirst();
    const start = order === "desc" && last ? last.created_at : from;
    const end = order === "asc" && last ? last.created_at + 1 : to;
    yield sql`created_at >= ${start} and created_at < ${end}`;
    if (order === "desc") to = start;
    else from = end;
    await nextTick();
  }
}
