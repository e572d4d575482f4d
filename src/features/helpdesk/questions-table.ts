import type { Expression, ExpressionBuilder, Selectable, SqlBool } from "kysely";
import { z } from "zod";
import { LOCALES } from "../../base/locale/catalogue.js";
import { conversationKey, memberSchema, type Place, placeSchema, serverKey } from "../../base/place.js";
import { sql } from "../../store/library.js";
import type { Db, Schema } from "../../store/schema.js";

const detailsSchema = z.object({
  place: placeSchema,
  asker: memberSchema,
  /** The asker's, for what they are shown of staff's replies. */
  language: z.enum(LOCALES),
  messageId: z.string().optional(),
  sentAt: z.number(),
  /** Its start, with its post's title. */
  text: z.string(),
  /** As it was put to staff. */
  summary: z.string().optional(),
});

/** A message that a help desk took up. Erasing it leaves the figures, which also hold the limits on pings. */
interface QuestionRow {
  id: string;
  turn: string;
  /** What counts as one question in the figures: a post with its follow-ups, or else the turn. */
  topic: string;
  server: string;
  desk: string;
  conversation: string;
  /** The channel whose readers may see it, unless all the server's members may. */
  channel: string | null;
  member: string;
  created_at: number;
  /** "answered" cites a source. "unknown" says that it does not know, or failed. Null while the turn runs. */
  outcome: "answered" | "unknown" | "uncited" | null;
  /** What people have done: "open" waits for staff. */
  status: "open" | "replied" | "closed" | null;
  called_at: number | null;
  pinged: number;
  /** JSON. Null once it is erased. */
  details: string | null;
}

interface Rows {
  help_questions: QuestionRow;
  help_votes: { question: string; member: string; vote: number };
}

export type Question = Omit<QuestionRow, "details"> & z.infer<typeof detailsSchema>;
export type Rated = Question & { up: number; down: number };

/** How one topic went. */
export interface Topic {
  topic: string;
  channel: string | null;
  isAnswered: boolean;
  isOpen: boolean;
  isBadlyRated: boolean;
  /** Staff were called, or replied. */
  hadPerson: boolean;
}

type Condition = (row: ExpressionBuilder<Schema & Rows, "help_questions">) => Expression<SqlBool>;

const votes = (vote: 1 | -1): ReturnType<typeof sql<number>> =>
  sql<number>`(select count(*) from help_votes where question = help_questions.id and vote = ${sql.lit(vote)})`;

export class Questions {
  constructor(private readonly db: Db<Rows>) {}

  /** Changes nothing if it is there already. */
  async insert({
    place,
    asker,
    language,
    messageId,
    sentAt,
    text,
    summary,
    ...row
  }: Question): Promise<void> {
    const details = JSON.stringify({ place, asker, language, messageId, sentAt, text, summary });
    await this.db
      .insertInto("help_questions")
      .values({ ...row, details })
      .onConflict((conflict) => conflict.column("id").doNothing())
      .execute();
  }

  async update(
    ids: readonly string[],
    changes: Partial<Pick<QuestionRow, "outcome" | "status" | "called_at" | "pinged">>,
  ): Promise<void> {
    if (ids.length > 0)
      await this.db.updateTable("help_questions").set(changes).where("id", "in", ids).execute();
  }

  async reword(id: string, wording: Partial<Pick<Question, "text" | "summary">>): Promise<void> {
    const question = await this.get(id);
    if (!question) return;
    const details = JSON.stringify(detailsSchema.parse({ ...question, ...wording }));
    // An erasure in between must not be undone.
    await this.db
      .updateTable("help_questions")
      .set({ details })
      .where("id", "=", id)
      .where("details", "is not", null)
      .execute();
  }

  /** Undefined if it is erased. No method here returns an erased question. */
  async get(id: string): Promise<Question | undefined> {
    return (await this.#latest((row) => row("id", "=", id), 1))[0];
  }

  /** Newest first. */
  latest(
    which: Partial<Pick<QuestionRow, "conversation" | "member" | "status" | "outcome">>,
    limit: number,
  ): Promise<Question[]> {
    return this.#latest((row) => row.and(which), limit);
  }

  /** Those of a server's that were called for since a time, for the limits on pings. */
  callsSince(
    server: string,
    since: number,
  ): Promise<Pick<QuestionRow, "member" | "conversation" | "desk" | "status" | "called_at" | "pinged">[]> {
    return this.db
      .selectFrom("help_questions")
      .select(["member", "conversation", "desk", "status", "called_at", "pinged"])
      .where("server", "=", server)
      .where("called_at", ">", since)
      .execute();
  }

  /** Those in which anything has been asked. */
  async servers(): Promise<string[]> {
    const rows = await this.db
      .selectFrom("help_questions")
      .select("server")
      .distinct()
      .orderBy("server")
      .execute();
    return rows.map(({ server }) => server);
  }

  /** A second vote replaces the first. */
  async vote(question: string, member: string, vote: 1 | -1): Promise<void> {
    await this.db
      .insertInto("help_votes")
      .values({ question, member, vote })
      .onConflict((conflict) => conflict.columns(["question", "member"]).doUpdateSet({ vote }))
      .execute();
  }

  /** The topics since a time, and older ones that are open. Without a server, those of all. */
  async topics(server: string | undefined, since: number): Promise<Topic[]> {
    const any = (condition: Expression<unknown>): ReturnType<typeof sql<number>> =>
      sql<number>`max(case when ${condition} then 1 else 0 end)`;
    const rows = await this.db
      .selectFrom("help_questions")
      .select([
        "topic",
        sql<string | null>`max(channel)`.as("channel"),
        any(sql`outcome = 'answered'`).as("answered"),
        any(sql`outcome = 'unknown'`).as("unknown"),
        any(sql`status = 'open'`).as("open"),
        any(sql`${votes(-1)} > ${votes(1)}`).as("bad"),
        any(sql`called_at is not null or status = 'replied'`).as("person"),
      ])
      .where(this.#recent(server, since))
      .groupBy("topic")
      .execute();
    return rows.map(({ topic, channel, answered, unknown, open, bad, person }) => ({
      topic,
      channel,
      isAnswered: answered > unknown,
      isOpen: open > 0,
      isBadlyRated: bad > 0,
      hadPerson: person > 0,
    }));
  }

  /** The latest that staff may have to look at: open, badly rated, or without a source and left alone. */
  async needingCare(server: string | undefined, since: number, limit: number): Promise<Rated[]> {
    const rows = await this.db
      .selectFrom("help_questions")
      .selectAll()
      .select([votes(1).as("up"), votes(-1).as("down")])
      .where(this.#recent(server, since))
      .where("details", "is not", null)
      .where(
        sql<boolean>`(status = 'open' or (status is null and outcome <> 'answered')
          or (coalesce(status, '') <> 'closed' and ${votes(-1)} > ${votes(1)}))`,
      )
      .orderBy(sql`case when status = 'open' then 0 else 1 end`)
      .orderBy("created_at", "desc")
      .limit(limit)
      .execute();
    return rows.map((row) => ({ ...questionOf(row), up: Number(row.up), down: Number(row.down) }));
  }

  /**
   * Erases the questions whose turns have been erased, so that the two always go together.
   * @param within narrows the search
   * @returns their ids
   */
  async eraseWithTurns(
    within: Partial<Pick<QuestionRow, "conversation" | "member" | "server">>,
  ): Promise<string[]> {
    const rows = await this.db
      .updateTable("help_questions")
      .set({ details: null, status: sql`case when status = 'open' then 'closed' else status end` })
      .where((row) => row.and(within))
      .where("details", "is not", null)
      .where(
        sql<boolean>`not exists (select 1 from turns where turns.id = help_questions.turn and request is not null)`,
      )
      .returning("id")
      .execute();
    return rows.map(({ id }) => id);
  }

  async deleteVotesOf(member: string): Promise<void> {
    await this.db.deleteFrom("help_votes").where("member", "=", member).execute();
  }

  async deleteBefore(time: number): Promise<void> {
    const old = this.db.selectFrom("help_questions").select("id").where("created_at", "<", time);
    await this.db.deleteFrom("help_votes").where("question", "in", old).execute();
    await this.db.deleteFrom("help_questions").where("created_at", "<", time).execute();
  }

  /** For a group that has got a new id. Such a group has no threads. */
  async move(from: Place, to: Place): Promise<void> {
    const [server = "", conversation] = [serverKey(to), conversationKey(to)];
    for (const question of await this.latest({ conversation: conversationKey(from) }, 100_000)) {
      const details = JSON.stringify(detailsSchema.parse({ ...question, place: to }));
      await this.db.updateTable("help_questions").set({ details }).where("id", "=", question.id).execute();
    }
    await this.db
      .updateTable("help_questions")
      .set({ server, conversation, desk: conversation })
      .where("conversation", "=", conversationKey(from))
      .execute();
  }

  #recent(server: string | undefined, since: number): Condition {
    return (row): Expression<SqlBool> =>
      row
        .and(server === undefined ? {} : { server })
        .and(row("created_at", ">=", since).or("status", "=", "open"));
  }

  async #latest(condition: Condition, limit: number): Promise<Question[]> {
    const rows = await this.db
      .selectFrom("help_questions")
      .selectAll()
      .where(condition)
      .where("details", "is not", null)
      .orderBy("created_at", "desc")
      .limit(limit)
      .execute();
    return rows.map(questionOf);
  }
}

function questionOf({ details, ...row }: Selectable<QuestionRow>): Question {
  return { ...row, ...detailsSchema.parse(JSON.parse(details ?? "")) };
}
