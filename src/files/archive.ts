import { buffer } from "node:stream/consumers";
import yauzl, { type Entry } from "yauzl";
import { MEBIBYTE } from "../base/bytes.js";
import { Refusal } from "./problem.js";

/** The parts of an Office file that can hold text, by path. */
export type Parts = ReadonlyMap<string, Buffer>;

const MAX_ENTRIES = 20_000;
const MAX_UNPACKED_BYTES = 300 * MEBIBYTE;
/** Real documents unpack to 5 to 30 times their size. Small files are exempt. */
const MAX_RATIO = 100;
const ALWAYS_ALLOWED_BYTES = 10 * MEBIBYTE;
const TEXT_PART = /\.(?:xml|rels)$|^xl\/.*\.bin$/i;

/** Judges by the declared sizes before unpacking anything; yauzl stops at an entry that is larger than declared. */
export async function unpack(bytes: Buffer): Promise<Parts> {
  const zip = await yauzl.fromBufferPromise(bytes);
  if (zip.entryCount > MAX_ENTRIES) throw new Refusal("too_large");
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  const unpacked = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  const allowed = Math.min(MAX_UNPACKED_BYTES, ALWAYS_ALLOWED_BYTES + MAX_RATIO * bytes.length);
  if (unpacked > allowed) throw new Refusal("too_large");

  const parts = new Map<string, Buffer>();
  for (const entry of entries.filter(({ fileName }) => TEXT_PART.test(fileName))) {
    if (entry.isEncrypted()) throw new Refusal("encrypted");
    parts.set(entry.fileName, await buffer(await zip.openReadStreamPromise(entry)));
  }
  return parts;
}
