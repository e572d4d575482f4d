import { rm } from "node:fs/promises";
import { isTimeout, repeat, withDeadline } from "../../base/flow/async.js";
import { shortId } from "../../base/text/short-id.js";
import { type Clock, MINUTE } from "../../base/time/clock.js";
import type { Variables } from "../../config/environment.js";
import type { Config } from "../../config/schema.js";
import type { Store } from "../../store/store.js";
import { newRevision, type Source } from "../../store/tables/sources.js";
import { FORMAT, makeScratch } from "../indexing/cache.js";
import { realFolder } from "../live-folder.js";
import { type Fetcher, fetchInIsolation } from "./fetcher.js";
import { type FetchJob, SourceError } from "./fetching.js";
import { Intake, type Tally } from "./intake.js";
import { LEASE_MS, type Lease, LeaseLost } from "./lease.js";
import { limitsOf } from "./limits.js";
import { unseal } from "./login.js";
import { chooserOf } from "./patterns.js";
import { Scope } from "./site/scope.js";

export interface SyncParts {
  config: Config;
  variables: Variables;
  store: Store;
  now: Clock;
  /** Fetches in place of a child process. */
  fetcher?: Fetcher | undefined;
}

/**
 * Brings a source's stored documents up to date, and releases its lease. If the source is at fault, its state
 * says why. Rejects if the database fails, the lease is lost or the signal aborts; the sync then stays pending.
 */
export async function sync(
  parts: SyncParts,
  lease: Lease,
  signal: AbortSignal,
  onProgress?: (tally: Tally) => void,
): Promise<{ source: Source; tally: Tally }> {
  const { store, now } = parts;
  // The version is put back at the end, so a sync that is killed leaves none.
  const source = await lease.write(async (_tables, state) => ({ ...state, version: undefined }));
  const limits = limitsOf(source);
  const taken =
    source.server === undefined ? 0 : await store.documents.bytesOfServer(source.server, source.id);
  // With other options, or a newer reader, the same file gives other text.
  const prefix = shortId(
    JSON.stringify([FORMAT, source.include, source.exclude, source.linkBase, source.branch]),
    8,
  );
  const room = { bytes: limits.textBytes - taken, limit: limits.textBytes };
  const intake = new Intake(lease, await store.documents.entriesOf(source.id), prefix, room);
  const { tally, entries } = intake;

  let version: string | undefined;
  let fault: SourceError | undefined;
  try {
    // What the patterns now leave out goes at once, whether or not the source can be reached.
    await intake.deleteAllBut(chooserFor(source));
    const ended = await whileHeld(lease, signal, (held) =>
      withDeadline(limits.ms, held, (inTime) =>
        fetchInto(intake, jobOf(parts, source, intake, prefix), parts, inTime, onProgress),
      ),
    );
    // An empty source is more likely a fault than the end of all its documents.
    if (intake.keptCount === 0 && tally.failed === 0) throw new SourceError("no_documents");
    await intake.flush();
    await intake.deleteGone();
    version = prefix + ended;
    if (tally.failed > 0) throw new SourceError("pages_failed", String(tally.failed));
  } catch (error) {
    if (signal.aborted) await lease.release((state) => state).catch(() => undefined);
    fault = isTimeout(error)
      ? new SourceError("too_slow", String(limits.ms / MINUTE))
      : (error as SourceError);
    if (signal.aborted || !(fault instanceof SourceError)) throw error;
    await intake.flush();
  }

  // Its files are not looked at again, so what was skipped still is.
  const isSameCommit = source.kind === "git" && version !== undefined && version === source.state.version;
  const synced = await lease.release((state) => ({
    isPending: state.request !== source.state.request,
    triedAt: now(),
    syncedAt: fault ? state.syncedAt : now(),
    failures: fault ? state.failures + 1 : 0,
    fault: fault && { problem: fault.problem, detail: fault.detail },
    // A sync that got nowhere leaves the documents as the last whole one did.
    version: version ?? (tally.changed + tally.removed === 0 ? source.state.version : undefined),
    contents: newRevision(),
    documents: entries.size,
    skippedCount: (isSameCommit ? state : tally).skippedCount,
    skipped: (isSameCommit ? state : tally).skipped,
  }));
  if (tally.removed > 0) await store.database.scrub("soon");
  return { source: synced, tally };
}

/** Renews the lease while `work` runs, and aborts that if the lease is lost. */
async function whileHeld<T>(
  lease: Lease,
  signal: AbortSignal,
  work: (held: AbortSignal) => Promise<T>,
): Promise<T> {
  const held = new AbortController();
  const follow = (): void => held.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener("abort", follow);
  const renewing = repeat(
    LEASE_MS / 3,
    held.signal,
    async () => void (await lease.write()),
    (error) => error instanceof LeaseLost && held.abort(error),
  );
  try {
    return await work(held.signal);
  } finally {
    signal.removeEventListener("abort", follow);
    held.abort();
    await renewing;
  }
}

/** Resolves to the source's own version. */
async function fetchInto(
  intake: Intake,
  job: Omit<FetchJob, "scratch">,
  { config, fetcher = fetchInIsolation }: SyncParts,
  signal: AbortSignal,
  onProgress?: (tally: Tally) => void,
): Promise<string> {
  const scratch = makeScratch(realFolder(config.DATA_DIR));
  try {
    for await (const found of fetcher({ ...job, scratch }, signal)) {
      if (found.kind === "end") return found.version;
      await intake.take(found);
      onProgress?.(intake.tally);
    }
    throw new SourceError("crashed");
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function jobOf(
  { config, variables }: SyncParts,
  source: Source,
  { entries }: Intake,
  prefix: string,
): Omit<FetchJob, "scratch"> {
  const { kind, address, branch, include, exclude, linkBase, server, state } = source;
  const { HTTPS_PROXY, NO_PROXY, LINK_ALLOWED_HOSTS, DATA_DIR, KNOWLEDGE_DIR } = config;
  const login = source.login && unseal(source.login, DATA_DIR, variables);
  if (source.login && !login) throw new SourceError("no_token");
  const own = (version = ""): string | undefined =>
    version.startsWith(prefix) ? version.slice(prefix.length) : undefined;
  const known = [...entries.values()].flatMap(({ path, version }): [string, string][] => {
    const found = own(version);
    return found === undefined ? [] : [[path, found]];
  });
  return {
    kind: kind === "site" || kind === "git" ? kind : "folder",
    address,
    branch,
    include,
    exclude,
    linkBase,
    login,
    isOperators: server === undefined,
    network: { HTTPS_PROXY, NO_PROXY, LINK_ALLOWED_HOSTS },
    paceMs: config.KNOWLEDGE_PACE_MS,
    limits: limitsOf(source),
    // KNOWLEDGE_DIR has a scope of its own.
    closedFolders: [DATA_DIR, KNOWLEDGE_DIR].map(realFolder),
    known: new Map(known),
    version: own(state.version),
  };
}

export function chooserFor(source: Source): (path: string) => boolean {
  if (source.kind !== "site") return chooserOf(source);
  const scope = new Scope(new URL(source.address), source);
  return (path) => scope.isChosen(path);
}
