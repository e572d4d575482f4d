import { once } from "node:events";
import { Worker } from "node:worker_threads";

/**
 * Puts a database `roundTripMs` away. It has a thread of its own, so that busy stand-ins add no delay,
 * and does not depend on vitest, so benchmarks use it too.
 */
export async function startDelayingProxy(url: string, roundTripMs: number) {
  const { hostname, port } = new URL(url);
  const roundTrips = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL("delaying-proxy.mjs", import.meta.url), {
    workerData: { host: hostname, port: Number(port || 5432), roundTripMs, roundTrips },
    execArgv: [],
  });
  const [ownPort] = await once(worker, "message");
  return {
    url: Object.assign(new URL(url), { host: `127.0.0.1:${ownPort}` }).href,
    /** How often a client has spoken after hearing from the server, on all connections together. */
    roundTrips: () => Atomics.load(roundTrips, 0),
    close: async () => void (await worker.terminate()),
  };
}
