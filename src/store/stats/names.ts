import type { AliasedRawBuilder, RawBuilder } from "kysely";
import { z } from "zod";
import { parseJson } from "../../base/json.js";
import { sql } from "../library.js";
import type { Db, PlaceNameRow } from "../schema.js";

/** What has both an id and a name. */
export const SUBJECTS = ["member", "conversation", "server"] as const;
export type Subject = (typeof SUBJECTS)[number];

/** Undefined where none is known. */
export type Names = Record<Subject, string | undefined>;
export type NameOf = (subject: Subject, id: string) => string | undefined;
export type StoredPlaceNames = Record<`${"server" | "channel" | "thread"}_name`, string | null>;

/** SQL that gives a server's or a conversation's key. */
type Key = RawBuilder<unknown>;

/** Selects the `StoredPlaceNames` of a row of `turns`. */
export const PLACE_NAMES = placeNames(sql`turns.server`, sql`turns.conversation`);

function placeNames(
  server: Key,
  conversation: Key,
): AliasedRawBuilder<string | null, keyof StoredPlaceNames>[] {
  // A group chat is its own server.
  const [own, asServer] = [placeName("channel", conversation), serverName(conversation)];
  return [
    serverName(server).as("server_name"),
    sql<string | null>`coalesce(${own}, ${asServer})`.as("channel_name"),
    placeName("thread", conversation).as("thread_name"),
  ];
}

function placeName(scope: PlaceNameRow["scope"], subject: Key): RawBuilder<string | null> {
  return sql`(select name from place_names where subject = ${subject} and scope = ${sql.lit(scope)})`;
}

/** A server where nobody has spoken to the bot has the name under which the bot met it. */
function serverName(key: Key): RawBuilder<string | null> {
  return sql`coalesce(${placeName("server", key)}, (select name from standings where standings.server = ${key}))`;
}

/** The channel that a thread lies in. Any other conversation is its own channel. */
export function channelOf(conversation: Key): RawBuilder<string> {
  return sql`coalesce(${placeName("parent", conversation)}, ${conversation})`;
}

/** A query, without brackets, for the keys of a channel's threads. */
export function threadsIn(channel: string): RawBuilder<string> {
  return sql`select subject from place_names where scope = 'parent' and name = ${channel}`;
}

const namedSchema = z.object({ member: z.object({ name: z.string() }) });

/** Takes a stored name or a stored request. A damaged one names nobody. */
export function readName(json: string | null | undefined): string | undefined {
  if (!json) return undefined;
  const stored = parseJson(json);
  return typeof stored === "string" ? stored : namedSchema.safeParse(stored).data?.member.name;
}

/** Such as "#general › Trip" for a thread, and "@Mei" for a direct chat. */
export function namesOf(row: StoredPlaceNames, isDirect: boolean, member: string | undefined): Names {
  const [server, channel, thread] = [row.server_name, row.channel_name, row.thread_name].map(readName);
  if (isDirect) return { member, conversation: member && `@${member}`, server };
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

/** Names by id. A member's is read from their turns, so it goes when those are erased. */
export class Directory {
  constructor(private readonly db: Db) {}

  /** Fetches the names that a page is about to show. */
  async lookUp(ids: Partial<Record<Subject, (string | null | undefined)[]>>): Promise<NameOf> {
    const names = new Map<string, string | undefined>();
    for (const subject of SUBJECTS) {
      for (const id of new Set(ids[subject]))
        if (id) names.set(`${subject} ${id}`, await this.nameOf(subject, id));
    }
    return (subject, id): string | undefined => names.get(`${subject} ${id}`);
  }

  async nameOf(subject: Subject, id: string): Promise<string | undefined> {
    if (subject === "member") return this.#memberName("member", id);
    const key = sql`${id}`;
    if (subject === "server")
      return readName((await this.db.selectNoFrom(serverName(key).as("name")).executeTakeFirst())?.name);
    // A forum has no turns of its own.
    const turn = await this.db
      .selectFrom("turns")
      .select("server")
      .where(sql<boolean>`conversation in (${id}, (${threadsIn(id)} limit 1))`)
      .limit(1)
      .executeTakeFirst();
    const names = await this.db
      .selectNoFrom(placeNames(turn ? sql`${turn.server}` : channelOf(key), key))
      .executeTakeFirstOrThrow();
    const isDirect = turn?.server === null;
    return fullNameOf(
      namesOf(names, isDirect, isDirect ? await this.#memberName("conversation", id) : undefined),
    );
  }

  /** The keys of the servers that have a standing or a name. */
  async servers(): Promise<string[]> {
    const rows = await this.db
      .selectFrom("standings")
      .select("server")
      .union(this.db.selectFrom("place_names").select("subject as server").where("scope", "=", "server"))
      .execute();
    return rows.map(({ server }) => server);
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
