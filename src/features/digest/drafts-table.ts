import { z } from "zod";
import { conversationKey, type Place } from "../../base/place.js";
import type { Db } from "../../store/schema.js";
import { isErasedBy, type MessageErasure, type SourceRow } from "./sources-table.js";
import { type Summary, summarySchema } from "./summary.js";

const postSchema = z.object({
  id: z.string(),
  madeAt: z.number(),
  parts: z.array(z.string()),
  /** The ids of the parts that are out. */
  sent: z.array(z.string()),
  /** Unset if the model summed up nothing, so that the messages are left for the next digest. */
  coversPeriod: z.boolean(),
});

export type Post = z.infer<typeof postSchema>;

/** Some messages that one call has summed up. */
export interface Piece {
  name: string;
  /** By key. */
  messages: string[];
  /** Undefined until the model has answered. Its text is empty if the provider refused the messages. */
  summary: Summary | undefined;
}

interface Rows {
  digest_drafts: { digest: string; name: string; is_piece: number; content: string | null };
  digest_sources: SourceRow & { piece: string };
}

const POST = "post";

/**
 * What a run has made so far: a summary of each piece, and what is derived from all of those, which is the joined
 * summary, its translations and the post. `target` is the digest's place. Change them in a transaction.
 */
export class Drafts {
  constructor(private readonly db: Db<Rows>) {}

  async pieces(target: Place): Promise<Piece[]> {
    const digest = conversationKey(target);
    const drafts = this.db
      .selectFrom("digest_drafts")
      .selectAll()
      .where((row) => row.and({ digest, is_piece: 1 }));
    const sources = await this.db
      .selectFrom("digest_sources")
      .select(["piece", "message"])
      .where("digest", "=", digest)
      .execute();
    return (await drafts.execute()).map(({ name, content }) => ({
      name,
      messages: sources.filter(({ piece }) => piece === name).map(({ message }) => message),
      summary: content === null ? undefined : summarySchema.parse(JSON.parse(content)),
    }));
  }

  async hasAll(target: Place, names: readonly string[]): Promise<boolean> {
    const rows = await this.db
      .selectFrom("digest_drafts")
      .select("name")
      .where("digest", "=", conversationKey(target))
      .execute();
    return names.every((name) => rows.some((row) => row.name === name));
  }

  /** Names a piece's messages before the model sees them, so that an erasure finds the piece at any time. */
  async beginPiece(target: Place, piece: string, sources: readonly SourceRow[]): Promise<void> {
    await this.#put(target, piece, 1, undefined);
    await this.db
      .insertInto("digest_sources")
      .values(sources.map((source) => ({ ...source, piece })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async endPiece(target: Place, piece: string, summary: Summary): Promise<void> {
    await this.#put(target, piece, 1, summary);
    await this.#deleteDerived(conversationKey(target));
  }

  deletePiece(target: Place, piece: string): Promise<void> {
    return this.#deletePiece(conversationKey(target), piece);
  }

  async derived(target: Place, name: string): Promise<Summary | undefined> {
    return summarySchema.optional().parse(await this.#get(target, name));
  }

  putDerived(target: Place, name: string, summary: Summary): Promise<void> {
    return this.#put(target, name, 0, summary);
  }

  async post(target: Place): Promise<Post | undefined> {
    return postSchema.optional().parse(await this.#get(target, POST));
  }

  putPost(target: Place, post: Post): Promise<void> {
    return this.#put(target, POST, 0, post);
  }

  async deleteAll(target: Place): Promise<void> {
    for (const table of ["digest_drafts", "digest_sources"] as const)
      await this.db.deleteFrom(table).where("digest", "=", conversationKey(target)).execute();
  }

  /** A summary may hold a message's words without citing it, so the whole piece goes. */
  async erase(erasure: MessageErasure): Promise<boolean> {
    const pieces = await this.db
      .selectFrom("digest_sources")
      .select(["digest", "piece"])
      .distinct()
      .where(isErasedBy(erasure))
      .execute();
    for (const { digest, piece } of pieces) await this.#deletePiece(digest, piece);
    return pieces.length > 0;
  }

  async #deletePiece(digest: string, piece: string): Promise<void> {
    await this.db
      .deleteFrom("digest_sources")
      .where((row) => row.and({ digest, piece }))
      .execute();
    const deleted = await this.db
      .deleteFrom("digest_drafts")
      .where((row) => row.and({ digest, name: piece }))
      .returning("content")
      .executeTakeFirst();
    if (deleted?.content) await this.#deleteDerived(digest);
  }

  async #deleteDerived(digest: string): Promise<void> {
    await this.db
      .deleteFrom("digest_drafts")
      .where((row) => row.and({ digest, is_piece: 0 }))
      .execute();
  }

  async #get(target: Place, name: string): Promise<unknown> {
    const found = await this.db
      .selectFrom("digest_drafts")
      .select("content")
      .where((row) => row.and({ digest: conversationKey(target), name }))
      .executeTakeFirst();
    return found?.content ? JSON.parse(found.content) : undefined;
  }

  async #put(target: Place, name: string, is_piece: number, value: object | undefined): Promise<void> {
    const content = value ? JSON.stringify(value) : null;
    await this.db
      .insertInto("digest_drafts")
      .values({ digest: conversationKey(target), name, is_piece, content })
      .onConflict((conflict) => conflict.columns(["digest", "name"]).doUpdateSet({ content }))
      .execute();
  }
}
