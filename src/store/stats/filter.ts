import type { RawBuilder } from "kysely";
import { TOOL_NAME } from "../../agent/tool.js";
import { idIn } from "../../base/place.js";
import { escapeLike } from "../escape.js";
import { sql } from "../library.js";
import type { Db } from "../schema.js";
import { fullNameOf, SUBJECTS, type Subject, storedPartOf, threadsIn } from "./names.js";
import { Phrase } from "./phrase.js";
import { HAS_FAILED_TOOL, NORMAL_STATES, OPEN_STATES, TOOL_FAILED, TURN_STATE } from "./slices.js";
import type { TurnView } from "./turn-view.js";

/** As a filter's tool, it stands for every name that no tool could have. */
export const INVALID_TOOL = "?";

/** Every field that is given must hold. */
export interface TurnFilter {
  /** A state, "open" for any unfinished one, "tool_failed", or "error" for that and any bad ending. */
  state?: string | undefined;
  kind?: string | undefined;
  // These three take an id, with or without its platform, or part of a name. A channel includes its threads.
  member?: string | undefined;
  conversation?: string | undefined;
  server?: string | undefined;
  /** With the state "tool_failed", it is this tool that must have failed. */
  tool?: string | undefined;
  /** Part of the request, the answer or the member's name. */
  text?: string | undefined;
}

/** The database narrows the turns down. Where SQL cannot be exact, `holds` checks each row. */
interface Condition {
  where: RawBuilder<boolean>;
  holds?(turn: TurnView): boolean;
}

export async function conditionsOf(db: Db, filter: TurnFilter): Promise<Condition[]> {
  const { state, kind, tool, text } = filter;
  const conditions: Condition[] = [];
  if (state) conditions.push({ where: hasState(state) });
  if (kind) conditions.push({ where: sql`kind = ${kind}` });
  if (tool) conditions.push(called(tool.normalize("NFKC"), state === TOOL_FAILED));
  for (const subject of SUBJECTS) {
    const typed = filter[subject];
    if (typed)
      conditions.push((await isId(db, subject, typed)) ? hasId(subject, typed) : isCalled(subject, typed));
  }
  if (text) conditions.push(says(new Phrase(text)));
  return conditions;
}

function hasState(state: string): RawBuilder<boolean> {
  if (state === "open") return sql`${TURN_STATE} in (${sql.join(OPEN_STATES)})`;
  if (state === "error")
    return sql`(${TURN_STATE} not in (${sql.join(NORMAL_STATES)}) or ${HAS_FAILED_TOOL})`;
  return state === TOOL_FAILED ? HAS_FAILED_TOOL : sql`${TURN_STATE} = ${state}`;
}

function called(tool: string, andFailed: boolean): Condition {
  if (tool === INVALID_TOOL)
    return {
      where: HAS_FAILED_TOOL,
      holds: ({ toolCalls }) => toolCalls.some(([name]) => !TOOL_NAME.test(name)),
    };
  const figure = escapeLike(`[${JSON.stringify(tool)},${andFailed ? "false" : ""}`);
  return { where: sql`lower(tool_calls) like lower(${`%${figure}%`}) escape '!'` };
}

/** A name may look like an id, so only the database can tell. The turns have no index of servers to ask. */
async function isId(db: Db, subject: Subject, typed: string): Promise<boolean> {
  const known = {
    member: sql`exists (select 1 from turns where member = ${typed})`,
    conversation: sql`exists (select 1 from turns where conversation = ${typed}) or exists (${threadsIn(typed)})`,
    server: sql`exists (select 1 from place_names where subject = ${typed})
      or exists (select 1 from standings where server = ${typed})`,
  }[subject];
  return (await sql`select 1 where ${known}`.execute(db)).rows.length > 0;
}

function hasId(subject: Subject, id: string): Condition {
  if (subject !== "conversation") return { where: sql`${sql.ref(subject)} = ${id}` };
  // Appending an empty string keeps the planner from reading the whole conversation again for each slice.
  return { where: sql`(conversation || '' = ${id} or conversation || '' in (${threadsIn(id)}))` };
}

function isCalled(subject: Subject, typed: string): Condition {
  const name = new Phrase(typed);
  const stored = new Phrase(storedPartOf(typed));
  const places = sql`(select subject from place_names where scope <> 'parent' and ${stored.mayBeIn(sql`name`)}
    union select server from standings where ${stored.mayBeIn(sql`name`)})`;
  const mayBeNamed = {
    member: mayBeBy(name),
    conversation: sql`conversation || '' in ${places} or (server is null and ${mayBeBy(stored)})`,
    server: sql`server in ${places}`,
  }[subject];
  const id = sql.ref(subject);
  return {
    where: sql`(${id} || '' = ${typed} or ${id} = platform || ':' || ${typed} or ${mayBeNamed})`,
    holds: ({ names, [subject]: key = "" }) =>
      key === typed ||
      idIn(key) === typed ||
      name.isIn(subject === "conversation" ? fullNameOf(names) : names[subject]),
  };
}

function mayBeBy(name: Phrase): RawBuilder<boolean> {
  return sql`(case when request is not null then ${name.mayBeIn(sql`request`)}
    when member_name is not null then ${name.mayBeIn(sql`member_name`)}
    else false end)`;
}

function says(phrase: Phrase): Condition {
  return {
    // The member's name is in the request, so looking for the one looks through the other.
    where: sql`(${mayBeBy(phrase)} or ${phrase.mayBeIn(sql`reply`)})`,
    holds: ({ content, names }) =>
      [content?.request.text, names.member, content?.reply?.text].some((text) => phrase.isIn(text)),
  };
}
