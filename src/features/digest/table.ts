import { conversationKey, type Place, type Share, serverKey } from "../../base/place.js";
import type { Db } from "../../store/schema.js";
import { inShare } from "../../store/tables/share.js";
import { type Digest, digestSchema, type Run, type Running } from "./digest.js";

interface Rows {
  digests: { conversation: string; platform: string; route: number; server: string; details: string };
}

function read({ details }: { details: string }): Digest {
  return digestSchema.parse(JSON.parse(details));
}

export class Digests {
  constructor(private readonly db: Db<Rows>) {}

  async at(place: Place): Promise<Digest | undefined> {
    const here = this.db.selectFrom("digests").where("conversation", "=", conversationKey(place));
    return (await here.select("details").execute()).map(read)[0];
  }

  async inShare(share: Share): Promise<Digest[]> {
    return (await this.db.selectFrom("digests").select("details").where(inShare(share)).execute()).map(read);
  }

  async inServerOf(place: Place): Promise<Digest[]> {
    const there = this.db.selectFrom("digests").where("server", "=", serverKey(place) ?? "");
    return (await there.select("details").execute()).map(read);
  }

  /** The digest as it is now. Undefined if this run of it has ended or been called off. */
  async stillRunning({ place, run }: Running): Promise<Running | undefined> {
    const stored = await this.at(place);
    return stored?.run?.id === run.id ? { ...stored, run: stored.run } : undefined;
  }

  /** Call it in a transaction. */
  async changeRun(running: Running, change: (run: Run) => Partial<Run>): Promise<void> {
    const stored = await this.stillRunning(running);
    if (stored) await this.put({ ...stored, run: { ...stored.run, ...change(stored.run) } });
  }

  async put(digest: Digest): Promise<void> {
    const { place } = digest;
    const details = JSON.stringify(digest);
    const { platform, route } = place;
    await this.db
      .insertInto("digests")
      .values({
        conversation: conversationKey(place),
        platform,
        route,
        server: serverKey(place) ?? "",
        details,
      })
      .onConflict((conflict) => conflict.column("conversation").doUpdateSet({ details }))
      .execute();
  }

  async delete(place: Place): Promise<void> {
    await this.db.deleteFrom("digests").where("conversation", "=", conversationKey(place)).execute();
  }
}
