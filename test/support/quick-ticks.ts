import type * as flow from "../../src/base/flow/async.js";

/** For `vi.mock` of base/flow/async.js: the scheduler looks every few milliseconds, not twice a second. */
export function withQuickTicks(real: typeof flow): typeof flow {
  return { ...real, repeat: (ms, ...rest) => real.repeat(ms < 1000 ? 3 : ms, ...rest) };
}
