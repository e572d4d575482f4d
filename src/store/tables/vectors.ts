import type { Share } from "../../base/place.js";
import { sql } from "../library.js";
import type { Db } from "../schema.js";
import type { Range } from "./history.js";
import { inShare } from "./share.js";

/** Vectors can be compared only if both of these agree. The size is unknown until the model first answers. */
export interface Space {
  model: string;
  dimensions: number | undefined;
}

/** A passage's digest or a turn's position, and its vector. */
export type Keyed = [key: number, vector: Int8Array];

/** What old turns mean, by turn. Erasing a turn deletes its row. */
export class TurnVectors {
  constructor(private readonly db: Db) {}

  /** Does nothing if the turn has been erased meanwhile. Call it in a transaction, which erasing cannot overlap. */
  async put(turn: string, model: string, vector: Int8Array): Promise<void> {
    await sql`insert into turn_vectors (turn, model, vector)
      select id, ${model}, ${encode(vector)} from turns where id = ${turn} and request is not null
      on conflict (turn) do update set model = excluded.model, vector = excluded.vector`.execute(this.db);
  }

  async delete(turns: readonly string[]): Promise<void> {
    await this.db.deleteFrom("turn_vectors").where("turn", "in", turns).execute();
  }

  /** The positions of the turns that have text and no vector in this space, newest first. */
  async missing(conversation: string, range: Range, space: Space): Promise<number[]> {
    const { rows } = await sql<{ position: number }>`
      select position from (${newest(conversation, range)}) as old
      where not exists (select 1 from turn_vectors where turn = old.id and ${isIn(space)})
      order by position desc`.execute(this.db);
    return rows.map(({ position }) => position);
  }

  /** Newest first. */
  async page(conversation: string, { start, end, limit }: Range, model: string): Promise<Keyed[]> {
    const { rows } = await sql<{ position: number; vector: string }>`
      select position, vector from turns join turn_vectors on turn = id
      where conversation = ${conversation} and position >= ${start} and position < ${end}
        and request is not null and model = ${model}
      order by position desc limit ${limit}`.execute(this.db);
    return rows.map(({ position, vector }) => [position, decode(vector)]);
  }

  /** The first of a share's conversations, in order of name, that comes after this one and has text. */
  async conversationAfter(conversation: string, share: Share): Promise<string | undefined> {
    const { rows } = await sql<{ conversation: string }>`
      select conversation from turns
      where conversation > ${conversation} and request is not null and ${inShare(share)}
      order by conversation limit 1`.execute(this.db);
    return rows[0]?.conversation;
  }
}

/** What knowledge passages mean, by the digest of their text. They are paid for, so they are no mere cache. */
export class PassageVectors {
  constructor(private readonly db: Db) {}

  async put(model: string, vectors: readonly Keyed[]): Promise<void> {
    if (vectors.length === 0) return;
    await this.db
      .insertInto("passage_vectors")
      .values(vectors.map(([digest, vector]) => ({ digest, model, vector: encode(vector) })))
      .onConflict((conflict) =>
        conflict.column("digest").doUpdateSet({ model, vector: sql`excluded.vector` }),
      )
      .execute();
  }

  async get(digests: readonly number[], space: Space): Promise<Keyed[]> {
    if (digests.length === 0) return [];
    const { rows } = await sql<{ digest: number; vector: string }>`
      select digest, vector from passage_vectors
      where digest in (${sql.join(digests)}) and ${isIn(space)}`.execute(this.db);
    return rows.map(({ digest, vector }) => [digest, decode(vector)]);
  }

  /** In order, of any model. */
  async digestsAfter(digest: number, limit: number): Promise<number[]> {
    const rows = await this.db
      .selectFrom("passage_vectors")
      .select("digest")
      .where("digest", ">", digest)
      .orderBy("digest")
      .limit(limit)
      .execute();
    return rows.map((row) => row.digest);
  }

  async delete(digests: readonly number[]): Promise<void> {
    if (digests.length > 0)
      await this.db.deleteFrom("passage_vectors").where("digest", "in", digests).execute();
  }
}

function newest(conversation: string, { start, end, limit }: Range): ReturnType<typeof sql> {
  return sql`select id, position from turns
    where conversation = ${conversation} and position >= ${start} and position < ${end} and request is not null
    order by position desc limit ${limit}`;
}

function isIn({ model, dimensions }: Space): ReturnType<typeof sql> {
  if (dimensions === undefined) return sql`model = ${model}`;
  return sql`model = ${model} and octet_length(vector) = ${Math.ceil(dimensions / 3) * 4}`;
}

/** As text, since the two databases have no binary type in common. */
function encode(vector: Int8Array): string {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.length).toString("base64");
}

function decode(text: string): Int8Array {
  const { buffer, byteOffset, length } = Buffer.from(text, "base64");
  return new Int8Array(buffer, byteOffset, length);
}
