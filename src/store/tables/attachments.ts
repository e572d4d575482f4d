import { z } from "zod";
import { type Attachment, attachmentSchema } from "../../files/attachment.js";
import type { Db } from "../schema.js";

const filesSchema = z.array(attachmentSchema);

/** Apart from the turn's row, which is rewritten at every step. */
export class Attachments {
  constructor(private readonly db: Db) {}

  async get(turn: string): Promise<Attachment[] | undefined> {
    const row = await this.db
      .selectFrom("attachments")
      .select("files")
      .where("turn", "=", turn)
      .executeTakeFirst();
    return row && filesSchema.parse(JSON.parse(row.files));
  }

  /** Stores nothing for a turn that was erased, or ended unremembered, during the download. Call it in a transaction. */
  async put(turn: string, files: readonly Attachment[]): Promise<void> {
    const living = this.db
      .selectFrom("turns")
      .select("id")
      .where("id", "=", turn)
      .where("request", "is not", null)
      .where((where) => where.or([where("reply", "is", null), where("position", "is not", null)]));
    if (!(await living.executeTakeFirst())) return;
    await this.db
      .insertInto("attachments")
      .values({ turn, files: JSON.stringify(files) })
      .onConflict((conflict) => conflict.column("turn").doNothing())
      .execute();
  }

  async replace(turn: string, files: readonly Attachment[]): Promise<void> {
    await this.db
      .updateTable("attachments")
      .set({ files: JSON.stringify(files) })
      .where("turn", "=", turn)
      .execute();
  }

  async delete(turn: string): Promise<void> {
    await this.db.deleteFrom("attachments").where("turn", "=", turn).execute();
  }

  /** Of the turns from position `start` up to, not including, `end`. */
  async deleteBetween(conversation: string, start: number, end: number): Promise<void> {
    const turns = this.db
      .selectFrom("turns")
      .select("id")
      .where("conversation", "=", conversation)
      .where("position", ">=", start)
      .where("position", "<", end);
    await this.db.deleteFrom("attachments").where("turn", "in", turns).execute();
  }
}
