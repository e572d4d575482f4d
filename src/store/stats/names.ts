import type { RawBuilder } from "kysely";
import { z } from "zod";
import { parseJson } from "../../base/json.js";
import { sql } from "../library.js";
import type { Db, PlaceNameRow, TurnRow } from "../schema.js";

/** What has both an id and a name. */
export const SUBJECTS = ["member", "conversation", "server"] as const;
export type Subject = (typeof SUBJECTS)[number];

/** Undefined where none is known. */
export type Names = Record<Subject, string | undefined>;
export type StoredPlaceNames = Record<`${"server" | "channel" | "thread"}_name`, string | null>;

/** Selects the `StoredPlaceNames` of a row of `turns`. */
export const PLACE_NAMES = [
  placeName("server", sql`turns.server`).as("server_name"),
  placeName("channel", sql`turns.conversation`).as("channel_name"),
  placeName("thread", sql`turns.conversation`).as("thread_name"),
] as const;

function placeName(scope: PlaceNameRow["scope"], subject: RawBuilder<unknown>): RawBuilder<string | null> {
  return sql`(select name from place_names where subject = ${subject} and scope = ${sql.lit(scope)})`;
}

const namedSchema = z.object({ member: z.object({ name: z.string() }) });

/** Takes a stored name or a stored request. A damaged one names nobody. */
export function readName(json: string | null | undefined): string | undefined {
  if (!json) return undefined;
  const stored = parseJson(json);
  return typeof stored === "string" ? stored : namedSchema.safeParse(stored).data?.member.name;
}

/** Such as "#general › Trip" for a thread, and "@Mei" for a direct chat. */
export function namesOf(row: StoredPlaceNames & Pick<TurnRow, "server">, member: string | undefined): Names {
  const [server, channel, thread] = [row.server_name, row.channel_name, row.thread_name].map(readName);
  if (row.server === null) return { member, conversation: member && `@${member}`, server };
  // A group chat is its own server, and has no channels.
  const parts = [channel === server ? channel : channel && `#${channel}`, thread];
  return { member, conversation: parts.filter(Boolean).join(" › ") || undefined, server };
}

/** Many servers have a "#general". A group chat's name is its server's already. */
export function needsServer({ conversation, server }: Names): boolean {
  return !(server && conversation?.startsWith(server));
}

/** Such as "#general · Photo Club". */
export function fullNameOf(names: Names): string | undefined {
  const { conversation, server } = names;
  return conversation && server && needsServer(names) ? `${conversation} · ${server}` : conversation;
}

/** A part of a conversation's full name that is stored as it is: the marks around such parts are not. */
export function storedPartOf(name: string): string {
  const parts = name.split(/[#@›·]/).map((part) => part.trim());
  return parts.find(Boolean) ?? "";
}

/** Names by id. A member's is kept only on their turns, so it goes when those are erased. */
export class Directory {
  constructor(private readonly db: Db) {}

  async nameOf(subject: Subject, id: string): Promise<string | undefined> {
    if (subject === "member") return this.#memberName("member", id);
    if (subject === "server") {
      const query = this.db.selectNoFrom(placeName("server", sql`${id}`).as("name"));
      return readName((await query.executeTakeFirst())?.name);
    }
    const row = await this.db
      .selectFrom("turns")
      .select(["server", ...PLACE_NAMES])
      .where("conversation", "=", id)
      .limit(1)
      .executeTakeFirst();
    const member = row?.server === null ? await this.#memberName("conversation", id) : undefined;
    return row && fullNameOf(namesOf(row, member));
  }

  /** From the newest turn with text or, failing that, the newest that has only a name. */
  async #memberName(subject: "member" | "conversation", id: string): Promise<string | undefined> {
    for (const column of ["request", "member_name"] as const) {
      const row = await this.db
        .selectFrom("turns")
        .select(`${column} as json`)
        .where(subject, "=", id)
        .where(column, "is not", null)
        .orderBy(subject === "member" ? "created_at" : "position", "desc")
        .limit(1)
        .executeTakeFirst();
      if (row) return readName(row.json);
    }
    return undefined;
  }
}
