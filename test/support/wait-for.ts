import { setTimeout as sleep } from "node:timers/promises";

/** Resolves to what `find` returns, once that is something. It needs no vitest, so benchmarks use it too. */
export async function waitFor<T>(find: () => T, what = "a condition", timeoutMs = 15_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const found = find();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await sleep(5);
  }
}
