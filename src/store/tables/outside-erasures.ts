import { z } from "zod";
import { parseJson } from "../../base/json.js";
import { erasureSchema } from "../../turn/erasure.js";
import type { Db } from "../schema.js";

const outsideErasureSchema = z.object({
  erasure: erasureSchema,
  /** The turns that it closed before they were finished, and the conversations that lost words. */
  cutOff: z.array(z.string()),
  conversations: z.array(z.string()),
});

export type OutsideErasure = z.infer<typeof outsideErasureSchema>;

/** The erasures that the command line has carried out, in order, for running bots to follow. It holds only ids. */
export class OutsideErasures {
  constructor(private readonly db: Db<{ outside_erasures: { position: number; details: string } }>) {}

  /** Call it in a transaction. */
  async add(done: OutsideErasure): Promise<void> {
    const row = { position: (await this.last()) + 1, details: JSON.stringify(done) };
    await this.db.insertInto("outside_erasures").values(row).execute();
  }

  /** The position of the latest, or 0. */
  async last(): Promise<number> {
    const latest = this.db.selectFrom("outside_erasures").select("position").orderBy("position", "desc");
    return (await latest.limit(1).executeTakeFirst())?.position ?? 0;
  }

  async after(position: number): Promise<(OutsideErasure & { position: number })[]> {
    const later = this.db.selectFrom("outside_erasures").selectAll().where("position", ">", position);
    return (await later.orderBy("position").execute()).flatMap((row) => {
      const done = outsideErasureSchema.safeParse(parseJson(row.details)).data;
      return done ? { ...done, position: row.position } : [];
    });
  }
}
