import { resolve } from "node:path";
import { Serial, waitAtMost, withDeadline } from "../base/flow/async.js";
import type { Logger } from "../base/log.js";
import type { Place } from "../base/place.js";
import { SECOND } from "../base/time/clock.js";
import type { Embedder } from "../budget/embedder.js";
import type { AnyPayer } from "../budget/payer.js";
import type { Store } from "../store/store.js";
import type { Source } from "../store/tables/sources.js";
import { cacheDirectory, removeAbandoned } from "./indexing/cache.js";
import type { Indexed, LiveIndex } from "./indexing/live-index.js";
import type { Meaning } from "./indexing/meaning.js";
import { joinOverviews, type Overview } from "./indexing/overview.js";
import type { Rounds } from "./indexing/rounds.js";
import type { SearchResult } from "./indexing/searcher.js";
import { StoredDocuments } from "./indexing/stored.js";
import { type Folders, hasLiveFolder, indexedFolder, LIVE_FOLDER, liveSource } from "./live-folder.js";
import { reaches } from "./scope.js";
import type { Fetcher } from "./sources/fetcher.js";

const RESULTS = 5;
/** A question asked just after the start waits this long for an index, rather than find nothing. */
const WARM_UP_MS = 3 * SECOND;
/** How many passages are taken by meaning. More where some belong to other places, and will be passed over. */
const NEAREST = { ofAll: 40, ofSome: 1000 };

/** Where an answer will appear. The operator's own commands search everything. */
export type Searching = Place | "everywhere";

export interface Search {
  results: SearchResult[];
  /** False while some of the sources are still being indexed. */
  isWhole: boolean;
}

interface KnowledgeParts {
  config: Folders;
  /** Absent before the bot has stored anything. */
  store: Store | undefined;
  log: Logger;
}

/** What runs outside the bot's own thread. A simulation runs both inside it. */
export interface KnowledgeWorkers {
  rounds?: Rounds;
  fetcher?: Fetcher;
}

/** The community's documents, as one process knows them. Every search names the place that its answer is for. */
export class Knowledge {
  /** Present once there has been a source. */
  index: LiveIndex | undefined;
  /** Present with `index`, if there is an embedding model. */
  meaning: Meaning | undefined;
  readonly #refreshes = new Serial();
  readonly #documents = new Map<string, StoredDocuments>();
  #embedder: Embedder | undefined;
  #rows: Source[] = [];
  #sources: Source[] = [];
  #version: string | undefined;
  #hasFolder = false;
  #isClosed = false;

  constructor(
    private readonly parts: KnowledgeParts,
    readonly workers: KnowledgeWorkers = {},
  ) {}

  /** Rejects with a SetupError if KNOWLEDGE_DIR is unusable. */
  async open(embedder: Embedder | undefined): Promise<void> {
    this.#embedder = embedder;
    hasLiveFolder(this.parts.config);
    await this.refresh();
  }

  /** Takes up what any process has changed. It costs one small query if nothing has. */
  refresh(): Promise<void> {
    return this.#refreshes.run("", async () => {
      const { store, config } = this.parts;
      const version = (await store?.sources.version()) ?? "";
      const hasFolder = this.#looksForFolder();
      if (this.#isClosed || (version === this.#version && hasFolder === this.#hasFolder)) return;
      if (version !== this.#version) this.#rows = (await store?.sources.all()) ?? [];
      const stored = this.#rows.filter(({ id }) => id !== LIVE_FOLDER);
      this.#sources = hasFolder ? [liveSource(this.#rows, config), ...stored] : stored;
      await this.#follow();
      [this.#version, this.#hasFolder] = [version, hasFolder];
    });
  }

  sourcesIn(place: Searching): Source[] {
    return place === "everywhere" ? this.#sources : this.#sources.filter((source) => reaches(source, place));
  }

  overviewIn(place: Place): Overview {
    return joinOverviews(this.sourcesIn(place).flatMap(({ id }) => this.index?.statusOf(id).overview ?? []));
  }

  /** Resolves when there is something to search, or soon without it. */
  async warmUp(place: Searching): Promise<void> {
    const ids = [...this.#idsIn(place)];
    if (ids.every((id) => this.index?.statusOf(id).isCurrent)) return;
    const begun = withDeadline(WARM_UP_MS, undefined, async (signal) => this.index?.whenBegun(ids, signal));
    await waitAtMost(WARM_UP_MS, begun);
  }

  /** The best passages among the documents indexed so far, best first. `wordings` ask for the same thing. */
  async search(
    place: Searching,
    wordings: readonly string[],
    payer: AnyPayer,
    signal: AbortSignal,
  ): Promise<Search> {
    if (this.sourcesIn(place).length === 0) return { results: [], isWhole: true };
    const nearest = this.sourcesIn(place).length < this.#sources.length ? NEAREST.ofSome : NEAREST.ofAll;
    const [byMeaning] = await Promise.all([
      this.meaning?.rank(wordings, nearest, payer, signal),
      this.warmUp(place),
    ]);
    const { index } = this;
    if (!index) return { results: [], isWhole: false };
    const ids = this.#idsIn(place);
    const statuses = [...ids].map((id) => index.statusOf(id));
    const failure = statuses.find((status) => status.failure)?.failure;
    if (failure && statuses.every(({ files }) => files === 0)) throw failure;
    const results = index.searcher.search(ids, wordings, RESULTS, byMeaning);
    return { results, isWhole: statuses.every(({ isCurrent }) => isCurrent) };
  }

  /** Whether a passage that was found earlier is still in a document that this place may draw on. */
  holds(place: Place, digest: number): boolean {
    return this.index?.searcher.has(this.#idsIn(place), digest) ?? false;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#refreshes.run("", async () => this.index?.close());
  }

  #idsIn(place: Searching): Set<string> {
    return new Set(this.sourcesIn(place).map(({ id }) => id));
  }

  /** A folder that has turned unusable is as good as none. */
  #looksForFolder(): boolean {
    try {
      return hasLiveFolder(this.parts.config);
    } catch {
      return false;
    }
  }

  async #follow(): Promise<void> {
    const { config, store, log } = this.parts;
    const dataDir = resolve(config.DATA_DIR);
    const indexed = this.#sources.map((source) =>
      source.kind === "live" || !store
        ? indexedFolder(source, dataDir)
        : this.#indexedRows(source, store, dataDir),
    );
    const ids = this.#idsIn("everywhere");
    for (const id of this.#documents.keys()) if (!ids.has(id)) this.#documents.delete(id);
    if (!this.index && indexed.length > 0) {
      const { LiveIndex } = await import("./indexing/live-index.js");
      const index = new LiveIndex(
        this.workers.rounds ?? (await import("./indexing/indexer-thread.js")).indexerThread(),
        log,
      );
      if (this.#embedder && store)
        this.meaning = new (await import("./indexing/meaning.js")).Meaning(index, this.#embedder, store, log);
      this.index = index;
    }
    this.index?.follow(indexed);
    try {
      removeAbandoned(
        dataDir,
        ids.add(LIVE_FOLDER),
        indexed.map(({ directory }) => directory),
      );
    } catch (err) {
      log.warn({ err }, "old knowledge indexes could not be deleted");
    }
  }

  #indexedRows({ id, state: { contents: revision } }: Source, store: Store, dataDir: string): Indexed {
    const stored = this.#documents.get(id) ?? new StoredDocuments(store.documents, id);
    stored.revision = revision;
    this.#documents.set(id, stored);
    return { id, directory: cacheDirectory(dataDir, id), revision, from: stored.nextBatch };
  }
}
