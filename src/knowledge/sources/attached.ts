// Reads a file that a manager has attached. Markup takes long to read, so a large file goes to another process.

import { withDeadline } from "../../base/flow/async.js";
import { MINUTE } from "../../base/time/clock.js";
import { type Document, readDocument, type SkippedFile } from "../documents/document.js";
import { REASONS } from "../documents/reason-texts.js";
import { fetchInIsolation } from "./fetcher.js";

/** Reading this much takes less time than starting a process. */
const MOST_READ_HERE = 128 * 1024;
const TIMEOUT_MS = 3 * MINUTE;

export async function readAttached(
  path: string,
  bytes: Buffer,
  signal: AbortSignal,
): Promise<Document | SkippedFile> {
  if (bytes.length <= MOST_READ_HERE) return readDocument({ path, bytes });
  const found = await withDeadline(TIMEOUT_MS, signal, async (inTime) => {
    for await (const first of fetchInIsolation({ kind: "file", path, bytes }, inTime)) return first;
    return undefined;
  }).catch(() => signal.throwIfAborted());
  if (found?.kind === "document") return found.document;
  return { file: path, reason: found?.kind === "skipped" ? found.reason : REASONS.too_large };
}
