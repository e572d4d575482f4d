import { existsSync } from "node:fs";
import { HOUR, MINUTE } from "../../base/time/clock.js";
import type { FeatureContext } from "../../conversation/feature.js";
import { Lease, LeaseLost } from "../../knowledge/sources/lease.js";
import { unseal } from "../../knowledge/sources/login.js";
import type { Source } from "../../store/tables/sources.js";

const FIRST_RETRY_MS = 5 * MINUTE;
/** A process that lacks a source's folder or token leaves it to the others for this long. */
const LEFT_TO_OTHERS_MS = HOUR;
/** The operator's sources have a line of their own, so no server's can hold them up. */
const SERVERS_AT_ONCE = 2;

/** How long ago a source fell due. Negative if it has not. */
export function overdueMs({ kind, state }: Source, intervalMs: number, now: number): number {
  if (kind === "file" || kind === "live") return -Infinity;
  // After a clock was set back, the last try lies ahead.
  const sinceTry = Math.abs(now - (state.triedAt ?? 0));
  if (state.isPending) return sinceTry;
  const isRetried = state.failures > 0 && Number.isFinite(intervalMs);
  return sinceTry - Math.min(intervalMs, isRetried ? FIRST_RETRY_MS * 4 ** (state.failures - 1) : Infinity);
}

/** Starts the syncs that are due. Any process may run any of them: the lease decides. */
export class SyncSchedule {
  /** By the server that the source belongs to, or "" for the operator. */
  readonly #running = new Map<string, Promise<void>>();
  /** When each server last had a turn here. */
  readonly #startedAt = new Map<string, number>();

  constructor(private readonly context: FeatureContext) {}

  async startDue(signal: AbortSignal): Promise<void> {
    const { knowledge, access, store, now } = this.context;
    const lastTurn = ({ server = "" }: Source): number => this.#startedAt.get(server) ?? -Infinity;
    const due = knowledge.sourcesIn("everywhere").filter((source) => this.#isDue(source));
    for (const source of due.sort(
      (a, b) => Number(lastTurn(a) > lastTurn(b)) - Number(lastTurn(a) < lastTurn(b)),
    )) {
      const { id, server = "", addedIn } = source;
      const ofServers = this.#running.size - Number(this.#running.has(""));
      if (this.#running.has(server) || (server && ofServers >= SERVERS_AT_ONCE)) continue;
      if (addedIn && !(await access.isServed(addedIn))) continue;
      const lease = new Lease(store, id, now);
      if (signal.aborted || !(await lease.takeIfFree((stored) => this.#isDue(stored)))) continue;
      this.#startedAt.set(server, performance.now());
      this.#running.set(
        server,
        this.#sync(lease, signal).finally(() => this.#running.delete(server)),
      );
    }
  }

  async drained(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  #isDue(source: Source): boolean {
    const { config, variables, now } = this.context;
    const lateMs = overdueMs(source, config.KNOWLEDGE_SYNC_HOURS * HOUR, now());
    if (lateMs < 0) return false;
    if (!config.DATABASE_URL || lateMs > LEFT_TO_OTHERS_MS) return true;
    if (source.login && !unseal(source.login, config.DATA_DIR, variables)) return false;
    return source.kind !== "folder" || existsSync(source.address);
  }

  async #sync(lease: Lease, signal: AbortSignal): Promise<void> {
    const { log, knowledge } = this.context;
    try {
      const { sync } = await import("../../knowledge/sources/sync.js");
      const { source, tally } = await sync({ ...this.context, ...knowledge.workers }, lease, signal);
      const { documents, fault } = source.state;
      const { changed, removed } = tally;
      log[fault ? "warn" : "info"](
        { source: lease.id, documents, changed, removed, problem: fault?.problem },
        fault ? "a knowledge source could not be synced" : "a knowledge source is synced",
      );
    } catch (err) {
      if (!signal.aborted && !(err instanceof LeaseLost))
        log.error({ source: lease.id, err }, "a sync broke off, and will be tried again");
    }
  }
}
