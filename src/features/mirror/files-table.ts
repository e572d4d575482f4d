import { sql } from "../../store/library.js";
import type { Db } from "../../store/schema.js";
import type { MirroredMessageRow } from "./message.js";

export interface Rows {
  crossings: MirroredMessageRow;
  crossing_files: { crossing: string; ordinal: number; base64: string };
}

/** Written out, so that the planner sees which partial index applies. */
export const IS_OPEN = sql<boolean>`state <> 'done'`;

/** The bytes of the files that wait to be posted with a mirrored message. */
export class CarriedFiles {
  constructor(private readonly db: Db<Rows>) {}

  async put(mirrored: string, ordinal: number, bytes: Buffer): Promise<void> {
    await this.db
      .insertInto("crossing_files")
      .values({ crossing: mirrored, ordinal, base64: bytes.toString("base64") })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async get(mirrored: string, ordinal: number): Promise<Buffer | undefined> {
    const row = await this.db
      .selectFrom("crossing_files")
      .select("base64")
      .where("crossing", "=", mirrored)
      .where("ordinal", "=", ordinal)
      .executeTakeFirst();
    return row && Buffer.from(row.base64, "base64");
  }

  /** The size of the files that wait for a target. */
  async bytesFor(target: string): Promise<number> {
    const { length } = await this.db
      .selectFrom("crossing_files")
      .innerJoin("crossings", "crossings.id", "crossing")
      .select(sql<number | null>`sum(octet_length(base64))`.as("length"))
      .where("target", "=", target)
      .where(IS_OPEN)
      .executeTakeFirstOrThrow();
    return Number(length ?? 0) * 0.75;
  }

  /** Deletes the files that nothing waits to post. */
  async sweep(): Promise<void> {
    await sql`delete from crossing_files where not exists
      (select 1 from crossings where id = crossing and state in ('waiting', 'ready'))`.execute(this.db);
  }
}
