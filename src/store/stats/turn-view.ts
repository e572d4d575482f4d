import type { Selectable } from "kysely";
import type { Turn } from "../../turn/turn.js";
import { readText } from "../escape.js";
import type { TurnRow } from "../schema.js";
import { readTurn } from "../tables/turn-row.js";
import { type Names, namesOf, readName, type StoredPlaceNames } from "./names.js";
import type { TurnState } from "./slices.js";
import type { ToolFigure } from "./stats.js";

/** A turn's figures, which outlive its text, and the text if there is any. */
export interface TurnView {
  id: string;
  kind: string;
  state: TurnState;
  member: string;
  conversation: string;
  server: string | undefined;
  names: Names;
  createdAt: number;
  finishedAt: number | undefined;
  steps: number;
  cost: number;
  tokens: { input: number; cacheRead: number; cacheWrite: number; output: number };
  toolCalls: ToolFigure[];
  content: Turn | undefined;
  /** What the provider said, if its refusal ended the turn. */
  reason: string | undefined;
  damaged: boolean;
}

export function viewOf(row: Selectable<TurnRow> & StoredPlaceNames & { state: TurnState }): TurnView {
  const figures = {
    id: row.id,
    kind: row.kind,
    state: row.state,
    member: row.member,
    conversation: row.conversation,
    server: row.server ?? undefined,
    names: namesOf(row, row.server === null, readName(row.request ?? row.member_name)),
    createdAt: row.created_at,
    finishedAt: row.finished_at ?? undefined,
    steps: row.step_count,
    cost: row.cost,
    tokens: {
      input: row.input_tokens,
      cacheRead: row.cache_read_tokens,
      cacheWrite: row.cache_write_tokens,
      output: row.output_tokens,
    },
    toolCalls: JSON.parse(row.tool_calls ?? "[]") as ToolFigure[],
  };
  try {
    const content = readTurn(row);
    const reason = readText(row.reason) ?? content?.reply?.reason;
    return { ...figures, content, reason, damaged: false };
  } catch {
    return { ...figures, content: undefined, reason: undefined, damaged: true };
  }
}
