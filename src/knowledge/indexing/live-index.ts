import { EventEmitter, once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { Logger } from "../../base/log.js";
import { SECOND } from "../../base/time/clock.js";
import type { Ranked } from "../../search/ranking.js";
import type { IndexState, KnowledgeStatus } from "./indexer.js";
import { overviewOf } from "./overview.js";
import { Searcher, type SearchResult } from "./searcher.js";

/** The path leads to the compiled file from both src/ and dist/. */
const WORKER = new URL("../../../dist/knowledge/indexing/indexer-worker.js", import.meta.url);
/** A small heap is collected often, which keeps the bot's memory low while it indexes. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256 };
const RESTART_AFTER_MS = 30 * SECOND;
/** A question asked just after the start waits this long for an index, rather than find nothing. */
const WARM_UP_MS = 3 * SECOND;

export interface KnowledgePlace {
  folder: string;
  dataDir: string;
}

/** Searches on this thread, over whichever state of the index the worker reported last. */
export class LiveIndex {
  /** Resolves with the first round of indexing, or soon without it. */
  readonly warmUp: Promise<unknown>;
  readonly #rounds = new EventEmitter().setMaxListeners(0).on("error", () => undefined);
  #worker: Worker;
  #restart: NodeJS.Timeout | undefined;
  #searcher = new Searcher([]);
  #status: KnowledgeStatus = {
    files: 0,
    passages: 0,
    skipped: [],
    overview: overviewOf([]),
    isCurrent: false,
  };
  #failure: Error | undefined;
  #isClosed = false;

  constructor(
    private readonly place: KnowledgePlace,
    private readonly log: Logger,
  ) {
    this.#worker = this.#startWorker();
    const firstRound = once(this.#rounds, "round").catch(() => undefined);
    this.warmUp = Promise.race([firstRound, delay(WARM_UP_MS, undefined, { ref: false })]);
  }

  /** The best passages among the files indexed so far, best first. */
  async search(
    wordings: string | readonly string[],
    limit: number,
    byMeaning?: readonly Ranked[],
  ): Promise<SearchResult[]> {
    await this.warmUp;
    if (this.#failure !== undefined && this.#status.files === 0) throw this.#failure;
    return this.#searcher.search([wordings].flat(), limit, byMeaning);
  }

  /** It is replaced after every round, so do not keep it across a wait. */
  get searcher(): Searcher {
    return this.#searcher;
  }

  status(): KnowledgeStatus {
    return this.#status;
  }

  /** Resolves once no file is waiting to be indexed. Rejects if the index cannot be built. */
  async whenCurrent(): Promise<KnowledgeStatus> {
    if (this.#failure !== undefined) throw this.#failure;
    while (!this.#status.isCurrent) await once(this.#rounds, "round");
    return this.#status;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#restart);
    this.#fail(new Error("The knowledge index is closed."));
    this.#searcher.close();
    await this.#worker.terminate();
  }

  #startWorker(): Worker {
    const worker = new Worker(WORKER, {
      workerData: this.place,
      execArgv: [],
      resourceLimits: WORKER_LIMITS,
    });
    worker.on("message", (state: IndexState) => this.#adopt(state));
    worker.on("error", (error: Error) => {
      if (this.#isClosed) return;
      this.log.error(
        { err: error },
        "Indexing failed and will be tried again. Is DATA_DIR writable, with room?",
      );
      this.#fail(error);
      this.#restart = setTimeout(() => {
        this.#worker = this.#startWorker();
      }, RESTART_AFTER_MS);
    });
    return worker;
  }

  #fail(error: Error): void {
    this.#failure = error;
    this.#rounds.emit("error", error);
  }

  #adopt({ segments, status }: IndexState): void {
    if (this.#isClosed) return;
    try {
      const next = new Searcher(segments);
      this.#searcher.close();
      this.#searcher = next;
    } catch (error) {
      // If another process has just replaced a segment, the next round names the new one.
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return;
      this.log.error({ err: error }, "The knowledge index cannot be opened");
      this.#fail(error as Error);
      return;
    }
    this.#logChanges(status);
    this.#status = status;
    this.#failure = undefined;
    this.#rounds.emit("round");
  }

  #logChanges({ files, passages, skipped, isCurrent }: KnowledgeStatus): void {
    const before = this.#status;
    const named = new Map(before.skipped.map(({ file, reason }) => [file, reason]));
    for (const { file, reason } of skipped) {
      if (named.get(file) !== reason) this.log.warn({ file, reason }, "Skipped a knowledge file");
    }
    if (isCurrent && (!before.isCurrent || before.files !== files || before.passages !== passages)) {
      this.log.info({ files, passages }, "The knowledge index is current");
    }
  }
}
