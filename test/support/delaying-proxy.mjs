// The thread behind delaying-proxy.ts.
import { connect, createServer } from "node:net";
import { parentPort, workerData } from "node:worker_threads";

const { host, port, roundTripMs, roundTrips } = workerData;

const server = createServer({ noDelay: true }, (near) => {
  const far = connect({ host, port, noDelay: true });
  // All of the delay is on the way out. Timers of one length fire in order.
  const later = (act) => setTimeout(act, roundTripMs);
  let wasAnswered = true;
  near.on("data", (data) => {
    if (wasAnswered) Atomics.add(roundTrips, 0, 1);
    wasAnswered = false;
    later(() => far.write(data));
  });
  far.on("data", (data) => {
    wasAnswered = true;
    near.write(data);
  });
  near.on("error", () => {}).on("close", () => later(() => far.end()));
  far.on("error", () => {}).on("close", () => near.end());
});
server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));
