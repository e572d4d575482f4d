import { once } from "node:events";
import { MessageChannel, Worker } from "node:worker_threads";
import type { RoundResult, Rounds } from "./rounds.js";

/** The path leads to the compiled file from both src/ and dist/. */
const WORKER = new URL("../../../dist/knowledge/indexing/indexer-worker.js", import.meta.url);
/** A small heap is collected often, which keeps the bot's memory low while it indexes. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256 };

/** Runs rounds in a worker, which starts when it is first needed and again after it has failed. */
export function indexerThread(): Rounds {
  let running: { worker: Worker; ended: AbortSignal } | undefined;

  function start(): NonNullable<typeof running> {
    const worker = new Worker(WORKER, { execArgv: [], resourceLimits: WORKER_LIMITS });
    const ending = new AbortController();
    worker.on("error", (error) => ending.abort(error)).on("exit", () => ending.abort());
    return { worker, ended: ending.signal };
  }

  return {
    async run(round): Promise<RoundResult> {
      if (!running || running.ended.aborted) running = start();
      const { port1, port2: port } = new MessageChannel();
      running.worker.postMessage({ round, port }, [port]);
      const answered = once(port1, "message", { signal: running.ended });
      const [result] = await answered.finally(() => port1.close());
      if (result instanceof Error) throw result;
      return result;
    },
    close: async () => running?.worker.terminate(),
  };
}
