import type { Expression } from "kysely";
import { z } from "zod";
import { LOCALES } from "../../base/locale/catalogue.js";
import {
  conversationKey,
  memberKey,
  memberSchema,
  type Place,
  placeSchema,
  type Share,
  serverKey,
} from "../../base/place.js";
import { escapeLike } from "../../store/escape.js";
import { sql } from "../../store/library.js";
import type { Db } from "../../store/schema.js";
import { inShare } from "../../store/tables/share.js";

/** SQLite refuses a thousand, and a page of history may have that many messages. */
const MOST_CONDITIONS = 20;

export const contentSchema = z.object({
  author: memberSchema,
  text: z.string(),
  /** The language that it is to be shown in. */
  language: z.enum(LOCALES),
  /** Stored before the first send, as a message is found again by its text. */
  shown: z.string().optional(),
  replyTo: z.string().optional(),
  /** A call waits for this turn's answer, which says that staff have been asked. */
  after: z.string().optional(),
  /** The role that a call pings. Without one it pings the moderators, where the platform lists them. */
  role: z.string().optional(),
  /** Pinged if it lists none. */
  manager: z.string().optional(),
});

/** A message of the bot's that passes someone's words on: a call for staff, or a translation of their reply. */
interface PostRow {
  /** The key of the message whose words it holds. */
  message: string;
  kind: "call" | "reply";
  question: string;
  platform: string;
  route: number;
  server: string;
  conversation: string;
  /** The key of its author. */
  member: string;
  created_at: number;
  /** "withdrawn" has lost its original, so its copies are still to be deleted. */
  state: "waiting" | "withdrawn" | "done";
  /** Set before the first send. */
  tried_at: number | null;
  // JSON. The content is null once it is sent or erased, and `copies` has the ids of what was sent.
  place: string;
  content: string | null;
  copies: string;
}

export type PostContent = z.infer<typeof contentSchema>;
export type PostKey = Pick<PostRow, "message" | "kind">;
export interface Post
  extends PostKey,
    Pick<PostRow, "question" | "member" | "state" | "created_at" | "tried_at"> {
  place: Place;
  content: PostContent | undefined;
  copies: string[];
}

export class Posts {
  constructor(private readonly db: Db<{ help_posts: PostRow }>) {}

  /** Changes nothing if it is there already, also if it has been sent or erased. */
  async insert(
    key: PostKey,
    question: string,
    place: Place,
    content: PostContent,
    now: number,
    isToBeSent = true,
  ): Promise<void> {
    const { platform, route } = place;
    const where = {
      platform,
      route,
      server: serverKey(place) ?? "",
      conversation: conversationKey(place),
      place: JSON.stringify(place),
    };
    const member = memberKey(place, content.author);
    await this.db
      .insertInto("help_posts")
      .values({
        ...key,
        ...where,
        question,
        member,
        created_at: now,
        ...(isToBeSent ? { state: "waiting", content: JSON.stringify(content) } : { state: "done" }),
        copies: "[]",
      })
      .onConflict((conflict) => conflict.columns(["message", "kind"]).doNothing())
      .execute();
  }

  async get({ message, kind }: PostKey): Promise<Post | undefined> {
    const row = await this.db
      .selectFrom("help_posts")
      .selectAll()
      .where((one) => one.and({ message, kind }))
      .executeTakeFirst();
    return row && postOf(row);
  }

  /** Oldest first. */
  async unfinished(share: Share): Promise<Post[]> {
    const rows = this.db
      .selectFrom("help_posts")
      .selectAll()
      .where(sql<boolean>`state <> 'done'`)
      .where(inShare(share));
    return (await rows.orderBy("created_at").execute()).map(postOf);
  }

  /** The posts that have one of these messages as a part, or belong to one of these questions. For many, all. */
  async among(
    conversation: string,
    ids: readonly string[],
    questions: readonly string[] = [],
  ): Promise<Post[]> {
    const hasCopy = (id: string): Expression<boolean> =>
      sql<boolean>`copies like ${`%${escapeLike(JSON.stringify(id))}%`} escape '!'`;
    const rows = await this.db
      .selectFrom("help_posts")
      .selectAll()
      .where("conversation", "=", conversation)
      .$if(ids.length + questions.length <= MOST_CONDITIONS, (query) =>
        query.where((row) =>
          row.or([...ids.map(hasCopy), ...questions.map((id) => row("question", "=", id))]),
        ),
      )
      .execute();
    return rows.map(postOf);
  }

  /**
   * @param now null once it is known that nothing went out
   * @returns false if it no longer waits
   */
  async markTried({ message, kind }: PostKey, content: PostContent, now: number | null): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("help_posts")
      .set({ content: JSON.stringify(content), tried_at: now })
      .where((row) => row.and({ message, kind, state: "waiting" }))
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  /** One that was withdrawn while it was being sent stays so, and its copies are deleted next. */
  async finish(
    { message, kind, state }: PostKey & Pick<Post, "state">,
    copies: readonly string[],
  ): Promise<void> {
    await this.db
      .updateTable("help_posts")
      .set({
        content: null,
        copies: JSON.stringify(copies),
        state: sql`case when state = ${state} then 'done' else state end`,
      })
      .where((row) => row.and({ message, kind }))
      .execute();
  }

  /** Their originals are deleted. False if there were none. */
  async withdraw(messages: readonly string[]): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("help_posts")
      .set({ content: null, state: "withdrawn" })
      .where("message", "in", messages)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  /** Calls off what waits. What is posted stays, like the bot's other messages. False if nothing waited. */
  async cancel(which: Partial<Pick<PostRow, "member" | "conversation" | "question">>): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("help_posts")
      .set({ content: null, state: "done" })
      // Spelled out, so that the partial index is used.
      .where(sql<boolean>`state <> 'done'`)
      .where((row) => row.and({ ...which, state: "waiting" }))
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  async deleteBefore(time: number): Promise<void> {
    await this.db.deleteFrom("help_posts").where("created_at", "<", time).execute();
  }

  async move(from: Place, to: Place): Promise<void> {
    await this.db
      .updateTable("help_posts")
      .set({ server: serverKey(to) ?? "", conversation: conversationKey(to), place: JSON.stringify(to) })
      .where("conversation", "=", conversationKey(from))
      .execute();
  }
}

function postOf({ place, content, copies, ...row }: PostRow): Post {
  return {
    ...row,
    place: placeSchema.parse(JSON.parse(place)),
    content: content === null ? undefined : contentSchema.parse(JSON.parse(content)),
    copies: z.array(z.string()).parse(JSON.parse(copies)),
  };
}
