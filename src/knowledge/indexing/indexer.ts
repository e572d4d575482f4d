import { closeSync, openSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Document, readDocument, type SkippedFile, skippedPages } from "../documents/document.js";
import { splitIntoPassages } from "../documents/passages.js";
import { scanFolder } from "../sources/folder.js";
import { IndexCache, type Segment } from "./cache.js";
import { about, type Overview, overviewOf } from "./overview.js";
import type { SegmentView } from "./searcher.js";
import { hashOf, type Part, type Passage, POSTING_BYTES, readPassage } from "./segment.js";
import { SEGMENT_PASSAGES, SEGMENT_POSTINGS, SegmentWriter } from "./segment-writer.js";

const PASSAGES_PER_PART = 200;
const MAX_SMALL_SEGMENTS = 8;

export interface KnowledgeStatus {
  files: number;
  passages: number;
  skipped: SkippedFile[];
  overview: Overview;
  /** False while files are waiting to be indexed. */
  isCurrent: boolean;
}

export interface IndexState {
  segments: SegmentView[];
  status: KnowledgeStatus;
}

/** A segment with those of its parts that still match the folder. */
interface Holding {
  segment: Segment;
  live: Part[];
}

/** Brings the index in line with the folder, a round at a time. It blocks, so it runs in a worker. */
export class Indexer {
  readonly #dataDir: string;
  readonly #cache: IndexCache;
  readonly #writer: SegmentWriter;
  /** Files that gave no text. They are tried again when they change, or at the next start. */
  readonly #failures = new Map<string, SkippedFile & { stamp: string }>();

  constructor(
    private readonly folder: string,
    dataDir: string,
  ) {
    this.#cache = new IndexCache(dataDir, folder);
    this.#cache.removeAbandoned();
    this.#writer = new SegmentWriter(this.#cache.directory);
    this.#dataDir = realpathSync(dataDir);
  }

  /** Takes up no further file after `budgetMs`, so that a large folder can be searched as it is indexed. */
  async refresh(budgetMs: number): Promise<IndexState> {
    // Listed before the scan, so that nothing newer than the scan is taken for outdated.
    const segments = this.#cache.segments();
    const { stamps, skipped } = scanFolder(this.folder, this.#dataDir);
    for (const [file, { stamp }] of this.#failures)
      if (stamps.get(file) !== stamp) this.#failures.delete(file);

    let { holdings, indexed } = findLiveParts(segments, stamps);
    const waiting = (): string[] =>
      [...stamps.keys()].filter((file) => !indexed.has(file) && !this.#failures.has(file));
    const hasTidied = this.#tidy(holdings);
    const files = waiting();
    await this.#index(files, stamps, performance.now() + budgetMs);
    if (hasTidied || files.length > 0)
      ({ holdings, indexed } = findLiveParts(this.#cache.segments(), stamps));

    const failures = Array.from(this.#failures.values(), ({ file, reason }) => ({ file, reason }));
    return {
      segments: holdings.filter(({ live }) => live.length > 0).map(viewOf),
      status: {
        files: indexed.size,
        passages: holdings.reduce((sum, holding) => sum + livePassages(holding), 0),
        skipped: [...skipped, ...failures, ...holdings.flatMap(unreadPagesOf)],
        overview: overviewOf(holdings.flatMap(({ live }) => live.filter(({ isLast }) => isLast))),
        isCurrent: waiting().length === 0,
      },
    };
  }

  async #index(files: readonly string[], stamps: Map<string, string>, deadline: number): Promise<void> {
    const writer = this.#writer;
    for (const file of files) {
      const stamp = stamps.get(file) ?? "";
      const document = await readDocument({ path: file, bytes: readFileSync(join(this.folder, file)) });
      if ("text" in document) addFile(writer, file, stamp, document);
      else this.#failures.set(file, { ...document, stamp });
      if (performance.now() > deadline) break;
    }
    writer.flush();
  }

  /** Replaces the segments that are mostly outdated, and the small ones that edits leave behind. */
  #tidy(holdings: readonly Holding[]): boolean {
    const small = holdings.filter(({ segment, live }) => live.length > 0 && isSmall(segment));
    const wasteful = holdings.filter(
      (holding) =>
        holding.live.length === 0 ||
        livePassages(holding) < holding.segment.lengths.length / 2 ||
        (small.length > MAX_SMALL_SEGMENTS && small.includes(holding)),
    );
    const writer = this.#writer;
    for (const holding of wasteful) moveLiveParts(holding, writer);
    writer.flush();
    return wasteful.length > 0;
  }
}

/** Two processes may have indexed the same part. The first copy counts, and the other is outdated. */
function findLiveParts(
  segments: readonly Segment[],
  stamps: ReadonlyMap<string, string>,
): { holdings: Holding[]; indexed: Set<string> } {
  const partsByFile = new Map<string, Part[]>();
  const holdings = segments.map((segment) => {
    const live = segment.parts.filter((part) => {
      const known = partsByFile.get(part.file) ?? [];
      if (stamps.get(part.file) !== part.stamp) return false;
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
  const { link, unreadPages } = document;
  let number = 0;
  let passages: Passage[] = [];
  for (const text of splitIntoPassages(document.text)) {
    if (passages.length === PASSAGES_PER_PART) {
      writer.add({ file, stamp, number: number++, isLast: false }, passages);
      passages = [];
    }
    passages.push({ file, link, text });
  }
  writer.add({ file, stamp, number, isLast: true, unreadPages, ...about(document.text) }, passages);
}

/** Whatever a crash or another process makes this lose is read from the folder again. */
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
