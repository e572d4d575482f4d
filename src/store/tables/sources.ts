import { z } from "zod";
import { placeSchema } from "../../base/place.js";
import type { Db, SourceRow } from "../schema.js";
import { versionOf } from "./version.js";

const settingsSchema = z.object({
  name: z.string(),
  /** A "file" was attached in chat. "live" is KNOWLEDGE_DIR, which is indexed where it lies. */
  kind: z.enum(["site", "git", "folder", "file", "live"]),
  /** It never holds a login. */
  address: z.string(),
  branch: z.string().optional(),
  include: z.array(z.string()),
  exclude: z.array(z.string()),
  linkBase: z.string().optional(),
  /** A token, encrypted, or the name of the variable that holds it. */
  login: z.union([z.object({ sealed: z.string() }), z.object({ variable: z.string() })]).optional(),
  /** The servers, categories and channels that it is kept to, as an IdList. */
  only: z.array(z.string()),
  /** Where a manager added it. */
  addedIn: placeSchema.optional(),
});

const stateSchema = z.object({
  /** A sync has been asked for, or has begun and not ended. */
  isPending: z.boolean().default(false),
  /** Changes when one is asked for. A sync that is under way by then does not count for it. */
  request: z.number().optional(),
  triedAt: z.number().optional(),
  syncedAt: z.number().optional(),
  /** How many syncs in a row have failed, and why the last did. */
  failures: z.number().default(0),
  fault: z.object({ problem: z.string(), detail: z.string() }).optional(),
  /** What the last whole sync left for the next. */
  version: z.string().optional(),
  /** Changes when the documents may have. */
  contents: z.number().default(0),
  documents: z.number().default(0),
  /** How many files gave no text, and the first of them. */
  skippedCount: z.number().default(0),
  skipped: z.array(z.object({ file: z.string(), reason: z.string() })).default([]),
});

export type SourceSettings = z.infer<typeof settingsSchema>;
export type SourceState = z.infer<typeof stateSchema>;

/** Where some of the community's documents come from. */
export interface Source extends SourceSettings {
  id: string;
  /** The key of the server whose manager added it. Undefined for the operator's. */
  server: string | undefined;
  state: SourceState;
}

export function newState(): SourceState {
  return stateSchema.parse({});
}

export function newRevision(): number {
  return Math.floor(Math.random() * 1e9);
}

export function withSyncAsked(source: Source): Source {
  return { ...source, state: { ...source.state, isPending: true, request: newRevision() } };
}

export class Sources {
  constructor(private readonly db: Db) {}

  version(): Promise<string> {
    return versionOf(this.db.selectFrom("knowledge_sources"), "revision");
  }

  async all(): Promise<Source[]> {
    const rows = await this.db.selectFrom("knowledge_sources").selectAll().execute();
    return rows.map(sourceOf).sort((a, b) => (a.name + a.id < b.name + b.id ? -1 : 1));
  }

  async get(id: string): Promise<(Source & Pick<SourceRow, "lease" | "leased_until">) | undefined> {
    const row = await this.db
      .selectFrom("knowledge_sources")
      .selectAll()
      .where("id", "=", id)
      .executeTakeFirst();
    return row && { ...sourceOf(row), lease: row.lease, leased_until: row.leased_until };
  }

  /** Atomic with what was read only inside a transaction. */
  async put({ id, server, state, ...settings }: Source): Promise<void> {
    const fields = {
      server: server ?? null,
      revision: newRevision(),
      settings: JSON.stringify(settingsSchema.parse(settings)),
      state: JSON.stringify(state),
    };
    await this.db
      .insertInto("knowledge_sources")
      .values({ id, ...fields })
      .onConflict((conflict) => conflict.column("id").doUpdateSet(fields))
      .execute();
  }

  async setLease(id: string, lease: string | null, until: number | null): Promise<void> {
    await this.db
      .updateTable("knowledge_sources")
      .set({ lease, leased_until: until })
      .where("id", "=", id)
      .execute();
  }

  /** Its documents are left for `Documents.deleteOrphans`, as they may be too many for one transaction. */
  async delete(id: string): Promise<void> {
    await this.db.deleteFrom("knowledge_sources").where("id", "=", id).execute();
  }
}

function sourceOf({ id, server, settings, state }: SourceRow): Source {
  return {
    ...settingsSchema.parse(JSON.parse(settings)),
    id,
    server: server ?? undefined,
    state: stateSchema.parse(JSON.parse(state)),
  };
}
