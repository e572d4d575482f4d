import { parseJson } from "../../base/json.js";
import { isoTime } from "../../base/time/iso.js";
import type { Db } from "../../store/schema.js";
import { contentSchema } from "./posts-table.js";

/** Only the columns that are read here. */
interface Rows {
  help_questions: Record<"turn" | "conversation" | "member", string> &
    Record<"outcome" | "status", string | null> & { created_at: number; called_at: number | null };
  help_votes: { question: string; member: string; vote: number };
  help_posts: { message: string; kind: string; member: string; content: string | null };
}

/** A taught answer is the server's, and names no teacher. */
export class HelpDeskExport {
  constructor(private readonly db: Db<Rows>) {}

  async of(member: string): Promise<Record<string, unknown>> {
    const { db } = this;
    const questions = await db
      .selectFrom("help_questions")
      .select(["turn", "conversation", "created_at", "outcome", "status", "called_at"])
      .where("member", "=", member)
      .orderBy("created_at")
      .execute();
    const votes = await db
      .selectFrom("help_votes")
      .select(["question", "vote"])
      .where("member", "=", member)
      .execute();
    const replies = await db
      .selectFrom("help_posts")
      .select(["message", "content"])
      .where((row) => row.and({ member, kind: "reply" }))
      .execute();
    return {
      // Their words are in the exchange. The question's own copy begins with its post's title, which may be another's.
      helpDeskQuestions: questions.map(({ turn, created_at, called_at, ...rest }) => ({
        exchange: turn,
        at: isoTime(created_at),
        ...rest,
        staffCalledAt: called_at === null ? null : isoTime(called_at),
      })),
      helpDeskVotes: votes.map(({ question, vote }) => ({ question, vote: vote > 0 ? "up" : "down" })),
      helpDeskRepliesToTranslate: replies.flatMap(({ message, content }) => {
        const text = contentSchema.safeParse(parseJson(content ?? "")).data?.text;
        return text ? { message, text } : [];
      }),
    };
  }
}
