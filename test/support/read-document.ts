import { assert } from "vitest";
import { type DocumentFile, readDocument } from "../../src/knowledge/documents/document.js";
import { passagesOf } from "../../src/knowledge/documents/passages.js";

/** Reads a file that must not be skipped. `files` are the others of its source. */
export async function read(
  path: string,
  content: string | Buffer,
  { files = {}, ...source }: Partial<DocumentFile> & { files?: Record<string, string> } = {},
) {
  const include = async (other: string) => (other in files ? Buffer.from(files[other] ?? "") : undefined);
  const document = await readDocument({ path, bytes: Buffer.from(content), include, ...source });
  assert("text" in document, JSON.stringify(document));
  // As it comes back from the database.
  return { ...document, passages: [...passagesOf(JSON.parse(JSON.stringify(document)))] };
}
