import { z } from "zod";
import { memberKey, memberSchema, type Place, placeSchema, type Share, serverKey } from "../../base/place.js";
import { escapeKey } from "../../store/escape.js";
import type { Db } from "../../store/schema.js";
import { inShare } from "../../store/tables/share.js";

const detailsSchema = z.object({
  /** Empty until the model has written one, if staff gave only the answer. */
  question: z.string(),
  /** In the staff's own words. */
  answer: z.string(),
  /** Other ways to ask, in both languages. They only help to find it. */
  wordings: z.array(z.string()),
});

/** Who pays for the wordings that the model has yet to write, and when to try. */
const retrySchema = z.object({
  place: placeSchema,
  member: memberSchema,
  dueAt: z.number(),
  tries: z.number(),
});

interface TaughtRow {
  server: string;
  id: string;
  /** The channel that it is kept to. Null for the whole server. */
  channel: string | null;
  updated_at: number;
  details: string;
  platform: string;
  route: number;
  /** The key of the member in `retry`. Both are null once the wordings are written or given up. */
  teacher: string | null;
  retry: string | null;
}

export type Retry = z.infer<typeof retrySchema>;
export type Taught = Pick<TaughtRow, "server" | "id" | "channel" | "updated_at"> &
  z.infer<typeof detailsSchema> & { retry?: Retry | undefined };

/** The answers that staff have taught. They are the server's, and name neither an asker nor their teacher. */
export class TaughtTable {
  constructor(private readonly db: Db<{ taught_answers: TaughtRow }>) {}

  /** Newest first. */
  async of(server: string): Promise<Taught[]> {
    const rows = this.db.selectFrom("taught_answers").selectAll().where("server", "=", server);
    return (await rows.orderBy("updated_at", "desc").orderBy("id").execute()).map(taughtOf);
  }

  async get(server: string, id: string): Promise<Taught | undefined> {
    const row = await this.db
      .selectFrom("taught_answers")
      .selectAll()
      .where((one) => one.and({ server, id: escapeKey(id) }))
      .executeTakeFirst();
    return row && taughtOf(row);
  }

  async toReword(share: Share): Promise<Taught[]> {
    const rows = this.db
      .selectFrom("taught_answers")
      .selectAll()
      .where("teacher", "is not", null)
      .where(inShare(share));
    return (await rows.execute()).map(taughtOf);
  }

  async put(
    { server, id, channel, updated_at, retry, ...details }: Taught,
    { platform, route }: Place,
  ): Promise<void> {
    const fields = {
      channel,
      updated_at,
      details: JSON.stringify(detailsSchema.parse(details)),
      teacher: retry ? memberKey(retry.place, retry.member) : null,
      retry: retry ? JSON.stringify(retry) : null,
    };
    await this.db
      .insertInto("taught_answers")
      .values({ server, id, platform, route, ...fields })
      .onConflict((conflict) => conflict.columns(["server", "id"]).doUpdateSet(fields))
      .execute();
  }

  /** False if there was none. */
  async delete(which: Pick<TaughtRow, "server"> & ({ id: string } | { channel: string })): Promise<boolean> {
    const { numDeletedRows } = await this.db
      .deleteFrom("taught_answers")
      .where((row) => row.and(which))
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0n;
  }

  async forgetTeacher(member: string): Promise<void> {
    await this.db
      .updateTable("taught_answers")
      .set({ teacher: null, retry: null })
      .where("teacher", "=", member)
      .execute();
  }

  async move(from: Place, to: Place): Promise<void> {
    for (const { retry, ...taught } of await this.of(serverKey(from) ?? "")) {
      await this.delete({ server: taught.server, id: taught.id });
      await this.put({ ...taught, server: serverKey(to) ?? "", retry: retry && { ...retry, place: to } }, to);
    }
  }
}

function taughtOf({ server, id, channel, updated_at, details, retry }: TaughtRow): Taught {
  const pending = retry === null ? undefined : retrySchema.parse(JSON.parse(retry));
  return { server, id, channel, updated_at, ...detailsSchema.parse(JSON.parse(details)), retry: pending };
}
