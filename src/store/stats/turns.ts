import { type RawBuilder, type Selectable, sql } from "kysely";
import type { Turn } from "../../turn/turn.js";
import type { Db, TurnRow } from "../schema.js";
import { readTurn } from "../tables/turn-row.js";
import { OPEN_STATES, SOUND_STATES, slicesOf, TURN_STATE, type TurnState } from "./slices.js";
import type { ToolFigure } from "./stats.js";

export interface TurnFilter {
  /** A state, or one of two groups of them: "open" and "error". */
  state?: string | undefined;
  kind?: string | undefined;
  member?: string | undefined;
  conversation?: string | undefined;
  server?: string | undefined;
  tool?: string | undefined;
  /** Part of the request, the answer or the member's name. */
  text?: string | undefined;
  /** Only turns that come after this one in the list. */
  after?: { createdAt: number; id: string } | undefined;
}

/** A turn's figures, which outlive its text, and the text if there is any. */
export interface TurnView {
  id: string;
  kind: string;
  state: TurnState;
  member: string;
  conversation: string;
  createdAt: number;
  finishedAt: number | undefined;
  steps: number;
  cost: number;
  tokens: { input: number; cacheRead: number; cacheWrite: number; output: number };
  toolCalls: ToolFigure[];
  content: Turn | undefined;
  damaged: boolean;
}

/** The turns table as a list to look through. */
export class TurnViews {
  constructor(private readonly db: Db) {}

  async one(id: string): Promise<TurnView | undefined> {
    return (await this.#newest([sql`id = ${id}`], 1))[0];
  }

  /** Unfinished turns, those at work before those that wait. */
  async open(limit: number): Promise<{ count: number; turns: TurnView[] }> {
    const rows = await this.db
      .selectFrom("turns")
      .select(["id", "status", "created_at"])
      .where("finished_at", "is", null)
      .execute();
    // Ordering in SQL would tempt the planner to walk the index of all turns by time.
    rows.sort(
      (a, b) => Number(a.status === "queued") - Number(b.status === "queued") || a.created_at - b.created_at,
    );
    const turns = await Promise.all(rows.slice(0, limit).map(({ id }) => this.one(id)));
    return { count: rows.length, turns: turns.filter((turn) => turn !== undefined) };
  }

  /** Newest first. */
  async find(filter: TurnFilter, limit: number): Promise<TurnView[]> {
    const { after, text } = filter;
    const span = { from: 0, to: after ? after.createdAt + 1 : Number.MAX_SAFE_INTEGER };
    const conditions = conditionsOf(filter);
    const found: TurnView[] = [];
    for await (const slice of slicesOf(this.db, span)) {
      // SQL searches the stored JSON, keys and all, so what it finds is checked against the text itself.
      for (let past: RawBuilder<boolean>[] = []; ; ) {
        const page = await this.#newest([slice, ...conditions, ...past], limit);
        found.push(...page.filter((turn) => !text || says(turn, text)));
        if (found.length >= limit) return found.slice(0, limit);
        const last = page[limit - 1];
        if (!last) break;
        past = [comesAfter(last)];
      }
    }
    return found;
  }

  /** The name on a member's newest turn that still has its text. */
  async nameOf(member: string): Promise<string | undefined> {
    const row = await this.db
      .selectFrom("turns")
      .select("id")
      .where("member", "=", member)
      .where("request", "is not", null)
      .orderBy("created_at", "desc")
      .limit(1)
      .executeTakeFirst();
    return row && (await this.one(row.id))?.content?.request.member.name;
  }

  async #newest(conditions: RawBuilder<boolean>[], limit: number): Promise<TurnView[]> {
    const rows = await this.db
      .selectFrom("turns")
      .selectAll()
      .select(TURN_STATE.as("state"))
      .where(sql<boolean>`${sql.join(conditions, sql` and `)}`)
      .orderBy("created_at", "desc")
      .orderBy("id", "desc")
      .limit(limit)
      .execute();
    return rows.map(viewOf);
  }
}

function conditionsOf(filter: TurnFilter): RawBuilder<boolean>[] {
  const { state, kind, member, conversation, server, tool, text, after } = filter;
  const conditions: RawBuilder<boolean>[] = [];
  if (state === "open") conditions.push(sql`${TURN_STATE} in (${sql.join(OPEN_STATES)})`);
  else if (state === "error") conditions.push(sql`${TURN_STATE} not in (${sql.join(SOUND_STATES)})`);
  else if (state) conditions.push(sql`${TURN_STATE} = ${state}`);
  if (kind) conditions.push(sql`kind = ${kind}`);
  if (member) conditions.push(sql`member = ${member}`);
  // Joining nothing on keeps the planner from reading the whole conversation again for each slice.
  if (conversation) conditions.push(sql`conversation || '' = ${conversation}`);
  if (server) conditions.push(sql`server = ${server}`);
  if (tool) conditions.push(contains("tool_calls", `[${JSON.stringify(tool)},`));
  if (text) {
    const stored = JSON.stringify(text).slice(1, -1);
    conditions.push(sql`(${contains("request", stored)} or ${contains("reply", stored)})`);
  }
  if (after) conditions.push(comesAfter(after));
  return conditions;
}

function contains(column: keyof TurnRow, part: string): RawBuilder<boolean> {
  const pattern = `%${part.replace(/[!%_]/g, "!$&")}%`;
  return sql`lower(${sql.ref(column)}) like lower(${pattern}) escape '!'`;
}

function comesAfter({ createdAt, id }: Pick<TurnView, "createdAt" | "id">): RawBuilder<boolean> {
  return sql`(created_at, id) < (${createdAt}, ${id})`;
}

function says({ content }: TurnView, part: string): boolean {
  const texts = [content?.request.text, content?.request.member.name, content?.reply?.text];
  return texts.some((text) => text?.toLowerCase().includes(part.toLowerCase()));
}

function viewOf(row: Selectable<TurnRow> & { state: TurnState }): TurnView {
  const figures = {
    id: row.id,
    kind: row.kind,
    state: row.state,
    member: row.member,
    conversation: row.conversation,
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
    return { ...figures, content: readTurn(row), damaged: false };
  } catch {
    return { ...figures, content: undefined, damaged: true };
  }
}
