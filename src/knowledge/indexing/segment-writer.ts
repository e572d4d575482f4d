import { randomUUID } from "node:crypto";
import { appendFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { withoutMarks } from "../../files/notation.js";
import { lengthOf, passageTerms } from "../../search/terms.js";
import {
  BUCKETS,
  bucketOf,
  COUNT_BITS,
  digestOf,
  hashOf,
  MAX_COUNT,
  type Manifest,
  type Part,
  type PartLabel,
  type Passage,
  POSTING_BYTES,
  segmentName,
} from "./segment.js";

/** These bound the memory that indexing takes, whatever the size of the folder. */
export const SEGMENT_POSTINGS = 1_500_000;
export const SEGMENT_PASSAGES = 20_000;

/** Collects passages, and writes a segment whenever it has enough for one. */
export class SegmentWriter {
  #postings = new Uint32Array(2 ** 12);
  #postingCount = 0;
  #parts: Part[] = [];
  #records: Buffer[] = [];
  #lengths: number[] = [];
  #digests: number[] = [];

  constructor(private readonly directory: string) {}

  add(label: PartLabel, passages: readonly Passage[]): void {
    this.#parts.push({ ...label, firstPassage: this.#records.length, passageCount: passages.length });
    for (const passage of passages) this.#addPassage(passage);
    if (this.#postingCount >= SEGMENT_POSTINGS || this.#records.length >= SEGMENT_PASSAGES) this.flush();
  }

  flush(): void {
    if (this.#parts.length === 0) return;
    const chunks = this.#serialize();
    const draft = join(this.directory, `${randomUUID()}.draft`);
    try {
      for (const chunk of chunks) appendFileSync(draft, chunk, { mode: 0o600 });
      renameSync(draft, join(this.directory, segmentName(chunks)));
    } finally {
      rmSync(draft, { force: true });
    }
    this.#postingCount = 0;
    this.#parts = [];
    this.#records = [];
    this.#lengths = [];
    this.#digests = [];
  }

  #addPassage(passage: Passage): void {
    // A file's name often says what its text takes for granted.
    const terms = passageTerms(`${passage.file.replace(/\.\w+$/, "")} ${withoutMarks(passage.text)}`);
    this.#makeRoom(terms.size);
    const number = this.#records.length;
    for (const [term, count] of terms) {
      const at = 2 * this.#postingCount++;
      this.#postings[at] = (number << COUNT_BITS) | Math.min(count, MAX_COUNT);
      this.#postings[at + 1] = hashOf(term);
    }
    this.#records.push(Buffer.from(JSON.stringify(passage)));
    this.#lengths.push(lengthOf(terms));
    this.#digests.push(digestOf(passage.text));
  }

  #makeRoom(extra: number): void {
    const needed = 2 * (this.#postingCount + extra);
    if (needed <= this.#postings.length) return;
    // One large step, since outgrown arrays linger; pages that are never written take no memory.
    const larger = new Uint32Array(Math.max(needed, 2 * SEGMENT_POSTINGS) * 2);
    larger.set(this.#postings);
    this.#postings = larger;
  }

  #serialize(): Uint8Array[] {
    const { buffer } = this.#postings;
    new BigUint64Array(buffer, 0, this.#postingCount).sort();
    const bucketSizes = new Array<number>(BUCKETS).fill(0);
    for (let posting = 0; posting < this.#postingCount; posting++) {
      const bucket = bucketOf(this.#postings[2 * posting + 1] ?? 0);
      bucketSizes[bucket] = (bucketSizes[bucket] ?? 0) + POSTING_BYTES;
    }
    const postings = new Uint8Array(buffer, 0, this.#postingCount * POSTING_BYTES);
    const recordSizes = this.#records.map((record) => record.length);
    const manifest: Manifest = {
      parts: this.#parts,
      bucketOffsets: offsetsFrom(0, bucketSizes),
      passageOffsets: offsetsFrom(postings.length, recordSizes),
      lengths: this.#lengths,
      digests: this.#digests,
    };
    const manifestBytes = Buffer.from(JSON.stringify(manifest));
    const manifestLength = Buffer.alloc(4);
    manifestLength.writeUInt32LE(manifestBytes.length);
    return [postings, Buffer.concat(this.#records), manifestBytes, manifestLength];
  }
}

function offsetsFrom(start: number, sizes: readonly number[]): number[] {
  const offsets = [start];
  for (const size of sizes) offsets.push((offsets.at(-1) ?? 0) + size);
  return offsets;
}
