import { setImmediate as nextTick } from "node:timers/promises";
import { Serial } from "../base/flow/async.js";

const passes = new Serial();

/**
 * Awaited before each piece of a long job, outside any transaction. SQLite works on the event loop, so
 * all such jobs together get one piece for each pass of it, however many of them members start.
 */
export function giveWay(): Promise<void> {
  return passes.run("", nextTick);
}
