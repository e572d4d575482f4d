import { readDocument } from "../documents/document.js";
import { REASONS } from "../documents/reason-texts.js";
import type { FileJob, Found } from "./fetching.js";
import { MAX_DOCUMENT_BYTES } from "./limits.js";

/** Text that could not be stored is not sent back. */
export async function fetchFile({ path, bytes }: FileJob): Promise<Found> {
  const read = await readDocument({ path, bytes });
  if (!("text" in read)) return { kind: "skipped", path, reason: read.reason };
  return Buffer.byteLength(read.text) > MAX_DOCUMENT_BYTES
    ? { kind: "skipped", path, reason: REASONS.too_long }
    : { kind: "document", path, version: "", document: read };
}
