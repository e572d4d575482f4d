import { createHash } from "node:crypto";
import { MEBIBYTE } from "../../base/bytes.js";
import { firstThatFit } from "../../base/flow/batch.js";
import { giveWay } from "../give-way.js";
import type { Db, DocumentRow } from "../schema.js";

const PAGE = 1000;
/** SQLite overwrites what it deletes, on the event loop. */
const DELETED_AT_ONCE = { rows: 50, bytes: 2 * MEBIBYTE };

export type DocumentEntry = Pick<DocumentRow, "path" | "version" | "digest" | "bytes">;
export type StoredDocument = Omit<DocumentRow, "source">;

const json = (text: string): string => JSON.stringify(text);

export function storedForm(path: string, version: string, read: object): StoredDocument {
  const document = JSON.stringify(read);
  const digest = createHash("sha256").update(document).digest("base64url").slice(0, 16);
  return { path, version, document, digest, bytes: Buffer.byteLength(document) };
}

/** The text of the knowledge sources' documents. */
export class Documents {
  constructor(private readonly db: Db) {}

  /** All but the text, by path. Call it outside a transaction. */
  async entriesOf(source: string): Promise<Map<string, DocumentEntry>> {
    const entries = new Map<string, DocumentEntry>();
    const all = this.db
      .selectFrom("knowledge_documents")
      .select(["path", "version", "digest", "bytes"])
      .where("source", "=", source)
      .orderBy("path")
      .limit(PAGE);
    for (let rows = await all.execute(); ; ) {
      for (const row of rows.map(decoded)) entries.set(row.path, row);
      if (rows.length < PAGE) return entries;
      await giveWay();
      rows = await all.where("path", ">", rows.at(-1)?.path ?? "").execute();
    }
  }

  async get(source: string, paths: readonly string[]): Promise<StoredDocument[]> {
    const rows = await this.db
      .selectFrom("knowledge_documents")
      .select(["path", "version", "digest", "bytes", "document"])
      .where("source", "=", source)
      .where("path", "in", paths.map(json))
      .execute();
    return rows.map(decoded);
  }

  async put(source: string, documents: readonly StoredDocument[]): Promise<void> {
    if (documents.length === 0) return;
    await this.db
      .insertInto("knowledge_documents")
      .values(documents.map((one) => ({ ...one, source, path: json(one.path), version: json(one.version) })))
      .onConflict((conflict) =>
        conflict.columns(["source", "path"]).doUpdateSet(({ ref }) => ({
          version: ref("excluded.version"),
          digest: ref("excluded.digest"),
          bytes: ref("excluded.bytes"),
          document: ref("excluded.document"),
        })),
      )
      .execute();
  }

  async setVersion(source: string, path: string, version: string): Promise<void> {
    await this.db
      .updateTable("knowledge_documents")
      .set({ version: json(version) })
      .where((row) => row.and({ source, path: json(path) }))
      .execute();
  }

  async delete(source: string, paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.db
      .deleteFrom("knowledge_documents")
      .where("source", "=", source)
      .where("path", "in", paths.map(json))
      .execute();
  }

  async deleteAllOf(source: string): Promise<void> {
    await this.db.deleteFrom("knowledge_documents").where("source", "=", source).execute();
  }

  /** The size of all that a server's managers have added, but for one source. */
  async bytesOfServer(server: string, except: string): Promise<number> {
    const own = this.db.selectFrom("knowledge_sources").select("id").where("server", "=", server);
    const { total } = await this.db
      .selectFrom("knowledge_documents")
      .select(({ fn }) => fn.sum("bytes").as("total"))
      .where("source", "in", own.where("id", "<>", except))
      .executeTakeFirstOrThrow();
    return Number(total ?? 0);
  }

  /** Deletes some documents of sources that have been removed. False if there were none. */
  async deleteOrphans(): Promise<boolean> {
    const rows = await this.db
      .selectFrom("knowledge_documents")
      .select(["source", "path", "bytes"])
      .where("source", "not in", this.db.selectFrom("knowledge_sources").select("id"))
      .limit(DELETED_AT_ONCE.rows)
      .execute();
    if (rows.length === 0) return false;
    const some = firstThatFit(rows, DELETED_AT_ONCE.bytes, ({ bytes }) => bytes);
    await this.db
      .deleteFrom("knowledge_documents")
      .where((row) => row.or(some.map(({ source, path }) => row.and({ source, path }))))
      .execute();
    return true;
  }
}

function decoded<Row extends DocumentEntry>(row: Row): Row {
  return { ...row, path: JSON.parse(row.path), version: JSON.parse(row.version) };
}
