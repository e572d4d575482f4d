import type { Document } from "../../src/knowledge/documents/document.js";
import type { FetchJob, Found } from "../../src/knowledge/sources/fetching.js";
import { scratchFolder } from "./folder.js";

export const LIMITS = { documents: 5000, downloadBytes: 2 ** 30, textBytes: 2 ** 30, depth: 10, ms: 60_000 };

/** A source that keeps its fetcher's findings from one sync to the next, as the contract asks of a store. */
export function sourceOf(
  fetcher: (job: FetchJob) => AsyncGenerator<Found>,
  address: string,
  options: Partial<FetchJob> = {},
) {
  const documents = new Map<string, Document>();
  const known = new Map<string, string>();
  let version: string | undefined;

  async function sync(changes: Partial<FetchJob> = {}) {
    const job: FetchJob = {
      ...{ kind: "site", address, include: [], exclude: [], isOperators: true, paceMs: 0, limits: LIMITS },
      ...{ network: { LINK_ALLOWED_HOSTS: [] }, scratch: scratchFolder(), closedFolders: [] },
      ...{ known: new Map(known), version, ...options, ...changes },
    };
    const result = {
      read: [] as string[],
      unchanged: [] as string[],
      skipped: {} as Record<string, string>,
      failed: {} as Record<string, string>,
      total: 0,
    };
    const kept = new Set<string>();
    version = undefined;
    for await (const found of fetcher(job)) {
      if (found.kind === "total") result.total = found.count;
      else if (found.kind === "end") version = found.version;
      else if (found.kind === "skipped") {
        result.skipped[found.path] = found.reason;
        forget(found.path);
      } else {
        kept.add(found.path);
        if (found.kind === "failed") result.failed[found.path] = found.reason;
        else result[found.kind === "document" ? "read" : "unchanged"].push(found.path);
        if (found.kind === "document") documents.set(found.path, found.document);
        if (found.kind !== "failed" && found.version) known.set(found.path, found.version);
      }
    }
    for (const path of known.keys()) if (!kept.has(path)) forget(path);
    result.read.sort();
    return { ...result, version };
  }

  function forget(path: string) {
    known.delete(path);
    documents.delete(path);
  }

  return { sync, documents, known, paths: () => [...documents.keys()].sort() };
}
