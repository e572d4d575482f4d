import { EventEmitter, once } from "node:events";
import { pause, Serial } from "../../base/flow/async.js";
import type { Logger } from "../../base/log.js";
import { SECOND } from "../../base/time/clock.js";
import type { IndexStatus } from "./indexer.js";
import { overviewOf } from "./overview.js";
import type { LiveFolder, Round, Rounds, StoredBatch } from "./rounds.js";
import { closeSegments, type OpenSegment, openSegments, Searcher } from "./searcher.js";

const FIRST_ROUND_MS = 2 * SECOND;
const ROUND_MS = 10 * SECOND;
const MIN_PAUSE_MS = SECOND;
const MAX_PAUSE_MS = 15 * SECOND;
/** Looking for changes in a large folder may take a twentieth of the time. */
const PAUSE_PER_ROUND = 20;
const RETRY_AFTER_MS = 30 * SECOND;
const NOT_YET: IndexStatus = {
  files: 0,
  passages: 0,
  skipped: [],
  overview: overviewOf([]),
  isCurrent: false,
};

/** A source, as far as indexing goes. */
export interface Indexed {
  id: string;
  directory: string;
  /** Changes when stored documents do. */
  revision: number;
  /** A folder, or a way to load stored documents. */
  from: LiveFolder | ((wanted: readonly string[]) => Promise<StoredBatch>);
}

interface Followed {
  source: Indexed;
  readonly ending: AbortController;
  segments: OpenSegment[];
  status: IndexStatus;
  waiting: readonly string[];
  fingerprint?: string;
  /** The revision that `status` is of. */
  revision?: number;
  failure?: Error | undefined;
}

/** Keeps each source's index current through `rounds`, and searches on this thread whatever is ready. */
export class LiveIndex {
  readonly #followed = new Map<string, Followed>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  /** Stored sources take a round each in turn, which bounds the memory that they need. */
  readonly #turns = new Serial();
  readonly #loops = new Set<Promise<void>>();
  #searcher: Searcher | undefined;

  constructor(
    private readonly rounds: Rounds,
    private readonly log: Logger,
  ) {}

  /** It is replaced after every round, so do not keep it across a wait. */
  get searcher(): Searcher {
    this.#searcher ??= new Searcher([...this.#followed.values()].flatMap(({ segments }) => segments));
    return this.#searcher;
  }

  /** Any other source leaves the index at once. */
  follow(sources: readonly Indexed[]): void {
    const directories = new Set(sources.map(({ directory }) => directory));
    for (const [id, followed] of this.#followed) {
      if (directories.has(followed.source.directory)) continue;
      followed.ending.abort();
      this.#replaceSegments(followed, []);
      this.#followed.delete(id);
    }
    for (const source of sources) {
      const followed = this.#followed.get(source.id);
      if (followed) followed.source = source;
      else this.#begin({ source, ending: new AbortController(), segments: [], status: NOT_YET, waiting: [] });
    }
    this.#changes.emit("change");
  }

  statusOf(id: string): IndexStatus & { failure?: Error | undefined } {
    const followed = this.#followed.get(id);
    if (!followed) return NOT_YET;
    const { status, failure, revision, source } = followed;
    return { ...status, failure, isCurrent: status.isCurrent && revision === source.revision };
  }

  get isCurrent(): boolean {
    return [...this.#followed.keys()].every((id) => this.statusOf(id).isCurrent);
  }

  /** Resolves once each of these has had a round, and has something to search if it will have any. */
  whenBegun(ids: readonly string[], signal: AbortSignal): Promise<void> {
    const hasBegun = ({ files, isCurrent, failure }: ReturnType<LiveIndex["statusOf"]>): boolean =>
      files > 0 || isCurrent || failure !== undefined;
    return this.#until(
      () => ids.every((id) => !this.#followed.has(id) || hasBegun(this.statusOf(id))),
      signal,
    );
  }

  /** Resolves once no file is waiting to be indexed. Rejects if an index cannot be built. */
  async whenCurrent(): Promise<void> {
    const failure = (): Error | undefined => [...this.#followed.values()].find((one) => one.failure)?.failure;
    await this.#until(() => this.isCurrent || failure() !== undefined);
    if (failure()) throw failure();
  }

  async close(): Promise<void> {
    this.follow([]);
    await this.rounds.close();
    await Promise.all(this.#loops);
  }

  async #until(holds: () => boolean, signal?: AbortSignal): Promise<void> {
    while (!holds()) await once(this.#changes, "change", { signal });
  }

  #begin(followed: Followed): void {
    this.#followed.set(followed.source.id, followed);
    const loop: Promise<void> = this.#keepCurrent(followed).finally(() => this.#loops.delete(loop));
    this.#loops.add(loop);
  }

  async #keepCurrent(followed: Followed): Promise<void> {
    const { signal } = followed.ending;
    let quickestLookMs = Infinity;
    for (let budgetMs = FIRST_ROUND_MS; !signal.aborted; budgetMs = ROUND_MS) {
      try {
        const { from } = followed.source;
        const startedAt = performance.now();
        if (typeof from === "function") {
          await this.#turns.run("", () => this.#round(followed, budgetMs));
          await this.#until(() => !this.statusOf(followed.source.id).isCurrent, signal);
          continue;
        }
        await this.#round(followed, budgetMs);
        if (!followed.status.isCurrent) continue;
        // The first round also verifies the cache, so it says nothing about the cost of a look.
        const isFirst = budgetMs === FIRST_ROUND_MS;
        if (!isFirst) quickestLookMs = Math.min(quickestLookMs, performance.now() - startedAt);
        const pauseMs = isFirst ? 0 : quickestLookMs * PAUSE_PER_ROUND;
        // It polls because change events do not cross network mounts, nor many container mounts.
        await pause(Math.min(MAX_PAUSE_MS, Math.max(MIN_PAUSE_MS, pauseMs)), signal);
      } catch (error) {
        if (!signal.aborted) await this.#recover(followed, error as Error);
      }
    }
  }

  async #round(followed: Followed, budgetMs: number): Promise<void> {
    const { source, waiting, fingerprint, ending } = followed;
    const { id, directory, revision, from } = source;
    ending.signal.throwIfAborted();
    const of: Round["of"] = typeof from === "function" ? await from(waiting) : from;
    ending.signal.throwIfAborted();
    const state = await this.rounds.run({ directory, of, budgetMs, known: fingerprint });
    ending.signal.throwIfAborted();
    if (state) {
      const { segments, ...rest } = state;
      this.#replaceSegments(followed, openSegments(id, segments));
      this.#logChanges(followed, state.status);
      Object.assign(followed, rest);
    }
    Object.assign(followed, { revision, failure: undefined });
    this.#changes.emit("change");
  }

  async #recover(followed: Followed, error: Error): Promise<void> {
    // Another process has just replaced a segment, and the next round names the new one.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return;
    this.log.error(
      { err: error },
      "Indexing failed and will be tried again. Is DATA_DIR writable, with room?",
    );
    followed.failure = error;
    this.#changes.emit("change");
    await pause(RETRY_AFTER_MS, followed.ending.signal);
  }

  #replaceSegments(followed: Followed, segments: OpenSegment[]): void {
    closeSegments(followed.segments);
    followed.segments = segments;
    this.#searcher = undefined;
  }

  #logChanges(
    { source, status: before }: Followed,
    { files, passages, skipped, isCurrent }: IndexStatus,
  ): void {
    const named = new Map(before.skipped.map(({ file, reason }) => [file, reason]));
    // Only the operator's own folder has file names that may be logged.
    for (const { file, reason } of typeof source.from === "function" ? [] : skipped) {
      if (named.get(file) !== reason) this.log.warn({ file, reason }, "Skipped a knowledge file");
    }
    if (isCurrent && (!before.isCurrent || before.files !== files || before.passages !== passages))
      this.log.info({ source: source.id, files, passages }, "The knowledge index is current");
  }
}
