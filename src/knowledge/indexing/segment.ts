// The index is a set of segment files. Each is written once and named by its checksum, so processes can
// share them without a lock, and damage shows. A segment holds, in order:
//   postings   two 32-bit words each, sorted by the second: passage and count, then the term's hash
//   passages   one JSON record each
//   manifest   JSON, followed by its length in 32 bits
import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import type { DocumentPassage } from "../documents/passages.js";

export const POSTING_BYTES = 8;
export const COUNT_BITS = 12;
export const MAX_COUNT: number = 2 ** COUNT_BITS - 1;
const BUCKET_BITS = 12;
export const BUCKETS: number = 2 ** BUCKET_BITS;
export const SEGMENT_SUFFIX = ".segment";

export interface Passage extends DocumentPassage {
  /** Its document's path within the source, with "/" between names. */
  file: string;
  title?: string | undefined;
}

/** What one document adds to the overview. */
export interface About {
  title?: string | undefined;
  language?: string | undefined;
}

/** A run of one file's passages. A long file has several parts, perhaps in several segments. */
export interface PartLabel extends About {
  file: string;
  /** The version of the file that was indexed. */
  stamp: string;
  number: number;
  isLast: boolean;
  /** On the last part, so that the operator is told again after a restart. */
  unreadPages?: number[];
}

export interface Part extends PartLabel {
  firstPassage: number;
  passageCount: number;
}

export interface Manifest {
  parts: Part[];
  /** Where each bucket of postings starts in the file, and where the last one ends. */
  bucketOffsets: number[];
  /** The same for passages. */
  passageOffsets: number[];
  lengths: number[];
  digests: number[];
}

/** 32-bit FNV-1a, stirred so that the top bits, which pick the bucket, are even too. */
export function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) {
    hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0x9e3779b1) >>> 0;
}

/** Stands for a passage's text wherever it is. 48 bits, and never 0. */
export function digestOf(text: string): number {
  return createHash("sha256").update(text).digest().readUIntBE(0, 6) || 1;
}

export function bucketOf(hash: number): number {
  return hash >>> (32 - BUCKET_BITS);
}

export function segmentName(chunks: Iterable<Uint8Array>): string {
  const checksum = createHash("sha256");
  for (const chunk of chunks) checksum.update(chunk);
  return checksum.digest("hex").slice(0, 32) + SEGMENT_SUFFIX;
}

export function readRange(descriptor: number, start: number, end: number, into?: Buffer): Buffer {
  const bytes = into?.subarray(0, end - start) ?? Buffer.alloc(end - start);
  if (readSync(descriptor, bytes, 0, end - start, start) < end - start) {
    throw new Error("A file of the knowledge index was cut short.");
  }
  return bytes;
}

export function readPassage(descriptor: number, offsets: ArrayLike<number>, passage: number): Passage {
  return JSON.parse(readRange(descriptor, offsets[passage] ?? 0, offsets[passage + 1] ?? 0).toString());
}

/** Throws if the file is not what was written. */
export function readManifest(path: string): Manifest {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    if (segmentName(chunksOf(descriptor, size)) !== basename(path)) throw new Error("Wrong checksum.");
    const end = size - 4;
    const length = readRange(descriptor, end, size).readUInt32LE();
    return JSON.parse(readRange(descriptor, end - length, end).toString());
  } finally {
    closeSync(descriptor);
  }
}

function* chunksOf(descriptor: number, size: number): Generator<Buffer> {
  const chunk = Buffer.alloc(2 ** 16);
  for (let at = 0; at < size; at += chunk.length) {
    yield readRange(descriptor, at, Math.min(size, at + chunk.length), chunk);
  }
}
