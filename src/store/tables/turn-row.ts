import type { Selectable } from "kysely";
import { z } from "zod";
import { stepSchema } from "../../agent/step.js";
import { replySchema, requestSchema, type Turn } from "../../turn/turn.js";
import type { TurnRow } from "../schema.js";

export const TURN_COLUMNS = [
  "id",
  "kind",
  "status",
  "ending",
  "recoveries",
  "position",
  "created_at",
  "request",
  "steps",
  "task",
  "reply",
  "sent",
] as const;

export type StoredTurn = Pick<Selectable<TurnRow>, (typeof TURN_COLUMNS)[number]>;

const stepsSchema = z.array(stepSchema);
const sentSchema = z.record(z.string(), z.string());

function parse<T>(schema: z.ZodType<T>, json: string | null): T | undefined {
  return json === null ? undefined : schema.parse(JSON.parse(json));
}

/** Undefined if the turn's text is erased. Throws if it is damaged. */
export function readTurn(row: StoredTurn): Turn | undefined {
  const request = parse(requestSchema, row.request);
  if (!request) return undefined;
  return {
    id: row.id,
    kind: row.kind,
    status: row.status,
    ending: row.ending ?? undefined,
    recoveries: row.recoveries,
    resumed: row.status !== "queued",
    position: row.position ?? undefined,
    createdAt: row.created_at,
    request,
    steps: parse(stepsSchema, row.steps) ?? [],
    state: row.task === null ? undefined : JSON.parse(row.task),
    reply: parse(replySchema, row.reply),
    sent: parse(sentSchema, row.sent) ?? {},
  };
}

type Waiting = Pick<StoredTurn, "status" | "created_at">;

/** Then the oldest first. Ordering in SQL would tempt the planner to walk the index of all turns by time. */
export function begunFirst(a: Waiting, b: Waiting): number {
  return Number(a.status === "queued") - Number(b.status === "queued") || a.created_at - b.created_at;
}
