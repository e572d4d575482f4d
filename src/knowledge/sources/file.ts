import { readDocument } from "../documents/document.js";
import type { FileJob, Found } from "./fetching.js";
import { MAX_DOCUMENT_BYTES } from "./limits.js";
import { FETCH_REASONS } from "./reason-texts.js";

/** Text that could not be stored is not sent back. */
export async function fetchFile({ path, bytes }: FileJob): Promise<Found> {
  const read = await readDocument({ path, bytes });
  if (!("text" in read)) return { kind: "skipped", path, reason: read.reason };
  return Buffer.byteLength(read.text) > MAX_DOCUMENT_BYTES
    ? { kind: "skipped", path, reason: FETCH_REASONS.too_long }
    : { kind: "document", path, version: "", document: read };
}
