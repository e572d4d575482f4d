// The program that fetcher.ts starts. It gets a job, and answers that and each further message with a finding.

import { MEBIBYTE } from "../../base/bytes.js";
import { startWatchdog } from "../../base/flow/watchdog.js";
import { readDocument } from "../documents/document.js";
import { REASONS } from "../documents/reason-texts.js";
import { type FetchJob, type FileJob, type Found, SourceError } from "./fetching.js";
import { MAX_DOCUMENT_BYTES } from "./limits.js";

export type FetchReply = Found | Pick<SourceError, "problem" | "detail">;

async function* findingsOf(job: FetchJob | FileJob): AsyncGenerator<Found> {
  if (job.kind === "file") yield fetchFile(job);
  else if (job.kind === "site") yield* (await import("./site/fetch.js")).fetchSite(job);
  else if (job.kind === "git") yield* (await import("./git.js")).fetchGit(job);
  else yield* (await import("./folder.js")).fetchFolder(job);
}

/** Text that could not be stored is not sent back. */
async function fetchFile({ path, bytes }: FileJob): Promise<Found> {
  const read = await readDocument({ path, bytes });
  if (!("text" in read)) return { kind: "skipped", path, reason: read.reason };
  return Buffer.byteLength(read.text) > MAX_DOCUMENT_BYTES
    ? { kind: "skipped", path, reason: REASONS.too_long }
    : { kind: "document", path, version: "", document: read };
}

/** Another error's message could quote an address with its token. */
function faultOf(error: unknown): FetchReply {
  return error instanceof SourceError
    ? { problem: error.problem, detail: error.detail }
    : { problem: "crashed", detail: "" };
}

let findings: AsyncGenerator<Found> | undefined;

startWatchdog(1024 * MEBIBYTE);
process.on("message", async (job: FetchJob | FileJob) => {
  findings ??= findingsOf(job);
  process.send?.(await findings.next().then(({ value }) => value ?? faultOf(undefined), faultOf));
});
