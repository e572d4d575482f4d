import type { Logger } from "../base/log.js";
import { SECOND } from "../base/time/clock.js";

/** Everything is stored as it happens, so leaving at this point loses nothing. */
const HARD_LIMIT_MS = 9.5 * SECOND;

/** Aborts on SIGTERM, SIGINT, or the closing of the terminal. */
export function shutdownController(log: Logger): AbortController {
  const controller = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
    // Not `once`: npm passes a terminal's Ctrl-C on, so the same signal comes twice.
    process.on(signal, () => {
      if (controller.signal.aborted) return;
      log.info({ signal }, "stopping");
      controller.abort();
      setTimeout(() => process.exit(0), HARD_LIMIT_MS).unref();
    });
  }
  // One stray promise, perhaps in an operator's tool, must not take every conversation down.
  process.on("unhandledRejection", (err) => log.error({ err }, "an error was not handled"));
  return controller;
}
