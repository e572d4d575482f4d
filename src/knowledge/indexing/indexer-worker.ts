// The thread that indexer-thread.ts starts. Each round comes with a port for its result.
import { type MessagePort, parentPort } from "node:worker_threads";
import { type Round, runRounds } from "./rounds.js";

const run = runRounds();

parentPort?.on("message", async ({ round, port }: { round: Round; port: MessagePort }) => {
  port.postMessage(await run(round).catch((error: unknown) => new Error(String(error))));
});
