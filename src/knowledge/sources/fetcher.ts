import { fork } from "node:child_process";
import { once } from "node:events";
import { abortable } from "../../base/flow/async.js";
import type { FetchReply } from "./fetch-process.js";
import { type FetchJob, type FileJob, type Found, SourceError } from "./fetching.js";

/** Its last finding is `end`. Rejects with a SourceError, or with the signal's reason. */
export type Fetcher = (job: FetchJob, signal: AbortSignal) => AsyncIterable<Found>;

/** The path leads to the compiled file from both src/ and dist/. */
const PROGRAM = new URL("../../../dist/knowledge/sources/fetch-process.js", import.meta.url);

/** Fetches in another process, where a hostile repository or page can neither stall the bot nor exhaust its memory. */
export async function* fetchInIsolation(job: FetchJob | FileJob, signal: AbortSignal): AsyncGenerator<Found> {
  const { NODE_EXTRA_CA_CERTS, SystemRoot } = process.env;
  const child = fork(PROGRAM, [String(process.pid)], {
    env: { NODE_EXTRA_CA_CERTS, SystemRoot },
    // Pages are garbage as soon as they are read, so collecting early costs little.
    execArgv: ["--max-semi-space-size=2", "--heap-growing-percent=30"],
    serialization: "advanced",
    stdio: "ignore",
  });
  const ending = new AbortController();
  const end = (): void => ending.abort(new SourceError("crashed"));
  child.on("error", end).on("exit", end);
  try {
    for (let request: typeof job | "next" = job; ; request = "next") {
      if (child.connected) child.send(request);
      const [reply] = (await abortable(abortable(once(child, "message"), ending.signal), signal)) as [
        FetchReply,
      ];
      if ("problem" in reply) throw new SourceError(reply.problem, reply.detail);
      yield reply;
      if (reply.kind === "end") return;
    }
  } finally {
    child.kill("SIGKILL");
  }
}
