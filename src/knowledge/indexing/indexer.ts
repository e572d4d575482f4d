import { closeSync, openSync, rmSync } from "node:fs";
import { type Document, type SkippedFile, skippedPages } from "../documents/document.js";
import { passagesOf } from "../documents/passages.js";
import { IndexCache, type Segment } from "./cache.js";
import { about, type Overview, overviewOf } from "./overview.js";
import type { SegmentView } from "./searcher.js";
import { hashOf, type Part, type Passage, POSTING_BYTES, readPassage } from "./segment.js";
import { SEGMENT_PASSAGES, SEGMENT_POSTINGS, SegmentWriter } from "./segment-writer.js";

const PASSAGES_PER_PART = 200;
const MAX_SMALL_SEGMENTS = 8;

export interface IndexStatus {
  files: number;
  passages: number;
  skipped: SkippedFile[];
  overview: Overview;
  /** False while files are waiting to be indexed. */
  isCurrent: boolean;
}

export interface IndexState {
  segments: SegmentView[];
  status: IndexStatus;
  /** The files that are still to be indexed. */
  waiting: string[];
}

/** A source's documents at one moment. */
export interface Contents {
  files: ReadonlySet<string>;
  skipped: readonly SkippedFile[];
  isCurrent(file: string, version: string): boolean;
  /** Undefined if the file is not at hand in this round. */
  read(file: string): Promise<{ version: string; read: Document | SkippedFile } | undefined>;
}

/** A segment with those of its parts that still match the source. */
interface Holding {
  segment: Segment;
  live: Part[];
}

/** Brings one source's index in line with its documents, a round at a time. It blocks, so it runs in a worker. */
export class Indexer {
  readonly #cache: IndexCache;
  /** Files that gave no text. They are tried again when they change, or at the next start. */
  readonly #failures = new Map<string, SkippedFile & { stamp: string }>();

  constructor(directory: string) {
    this.#cache = new IndexCache(directory);
  }

  /** Takes up no further file after `budgetMs`, so that a large source can be searched as it is indexed. */
  async refresh(look: () => Contents, budgetMs: number): Promise<IndexState> {
    // Segments are listed first. One that another process writes for a newer file would otherwise seem outdated.
    const segments = this.#cache.segments();
    const contents = look();
    const isLive = ({ file, stamp }: Pick<Part, "file" | "stamp">): boolean =>
      contents.files.has(file) && contents.isCurrent(file, stamp);
    for (const failure of this.#failures.values()) if (!isLive(failure)) this.#failures.delete(failure.file);

    let { holdings, indexed } = findLiveParts(segments, isLive);
    const waitingFiles = (): string[] =>
      [...contents.files].filter((file) => !indexed.has(file) && !this.#failures.has(file));
    const writer = new SegmentWriter(this.#cache.directory);
    const hasTidied = this.#tidy(holdings, writer);
    const files = waitingFiles();
    await this.#index(files, contents, writer, performance.now() + budgetMs);
    if (hasTidied || files.length > 0)
      ({ holdings, indexed } = findLiveParts(this.#cache.segments(), isLive));

    const failures = Array.from(this.#failures.values(), ({ file, reason }) => ({ file, reason }));
    const waiting = waitingFiles();
    return {
      segments: holdings.filter(({ live }) => live.length > 0).map(viewOf),
      waiting,
      status: {
        files: indexed.size,
        passages: holdings.reduce((sum, holding) => sum + livePassages(holding), 0),
        skipped: [...contents.skipped, ...failures, ...holdings.flatMap(unreadPagesOf)],
        overview: overviewOf(holdings.flatMap(({ live }) => live.filter(({ isLast }) => isLast))),
        isCurrent: waiting.length === 0,
      },
    };
  }

  async #index(
    files: readonly string[],
    contents: Contents,
    writer: SegmentWriter,
    deadline: number,
  ): Promise<void> {
    for (const file of files) {
      const found = await contents.read(file);
      if (!found) continue;
      const { version: stamp, read } = found;
      if ("text" in read) addFile(writer, file, stamp, read);
      else this.#failures.set(file, { ...read, stamp });
      if (performance.now() > deadline) break;
    }
    writer.flush();
  }

  /**
   * Replaces the segments that are mostly outdated, and the small ones that edits leave behind. Until then a
   * deleted document's text stays in its segment, though no search finds it.
   */
  #tidy(holdings: readonly Holding[], writer: SegmentWriter): boolean {
    const small = holdings.filter(({ segment, live }) => live.length > 0 && isSmall(segment));
    const wasteful = holdings.filter(
      (holding) =>
        holding.live.length === 0 ||
        livePassages(holding) < holding.segment.lengths.length / 2 ||
        (small.length > MAX_SMALL_SEGMENTS && small.includes(holding)),
    );
    for (const holding of wasteful) moveLiveParts(holding, writer);
    writer.flush();
    return wasteful.length > 0;
  }
}

/** Two processes may have indexed the same part. The first copy counts, and the other is outdated. */
function findLiveParts(
  segments: readonly Segment[],
  isLive: (part: Part) => boolean,
): { holdings: Holding[]; indexed: Set<string> } {
  const partsByFile = new Map<string, Part[]>();
  const holdings = segments.map((segment) => {
    const live = segment.parts.filter((part) => {
      const known = partsByFile.get(part.file) ?? [];
      if (!isLive(part)) return false;
      if (known.some(({ number }) => number === part.number)) return false;
      partsByFile.set(part.file, known.concat(part));
      return true;
    });
    return { segment, live };
  });
  const indexed = new Set<string>();
  for (const [file, parts] of partsByFile) {
    if (parts.some(({ isLast, number }) => isLast && number < parts.length)) indexed.add(file);
  }
  return { holdings, indexed };
}

function addFile(writer: SegmentWriter, file: string, stamp: string, document: Document): void {
  const { title, unreadPages } = document;
  let number = 0;
  let passages: Passage[] = [];
  for (const passage of passagesOf(document)) {
    if (passages.length === PASSAGES_PER_PART) {
      writer.add({ file, stamp, number: number++, isLast: false }, passages);
      passages = [];
    }
    passages.push({ file, title, ...passage });
  }
  writer.add({ file, stamp, number, isLast: true, unreadPages, ...about(document) }, passages);
}

/** Whatever a crash or another process makes this lose is read from the source again. */
function moveLiveParts({ segment, live }: Holding, writer: SegmentWriter): void {
  let descriptor: number;
  try {
    descriptor = openSync(segment.path, "r");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return;
    throw error;
  }
  try {
    for (const part of live) {
      const read = (_: unknown, at: number): Passage =>
        readPassage(descriptor, segment.passageOffsets, part.firstPassage + at);
      writer.add(part, Array.from({ length: part.passageCount }, read));
    }
  } finally {
    closeSync(descriptor);
  }
  rmSync(segment.path, { force: true });
}

function isSmall({ bucketOffsets, lengths }: Segment): boolean {
  const postings = (bucketOffsets.at(-1) ?? 0) / POSTING_BYTES;
  return postings < SEGMENT_POSTINGS / 4 && lengths.length < SEGMENT_PASSAGES / 4;
}

function unreadPagesOf({ live }: Holding): SkippedFile[] {
  return live.flatMap(({ file, unreadPages }) => (unreadPages ? [skippedPages(file, unreadPages)] : []));
}

function livePassages({ live }: Holding): number {
  return live.reduce((sum, part) => sum + part.passageCount, 0);
}

function viewOf({ segment, live }: Holding): SegmentView {
  const lengths = new Uint32Array(segment.lengths.length);
  const files = new Uint32Array(lengths.length);
  const digests = new Float64Array(lengths.length);
  for (const { file, firstPassage: start, passageCount } of live) {
    const end = start + passageCount;
    lengths.set(segment.lengths.slice(start, end), start);
    digests.set(segment.digests.slice(start, end), start);
    files.fill(hashOf(file), start, end);
  }
  return {
    path: segment.path,
    bucketOffsets: Uint32Array.from(segment.bucketOffsets),
    passageOffsets: Uint32Array.from(segment.passageOffsets),
    lengths,
    digests,
    files,
  };
}
