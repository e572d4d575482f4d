import { unwatchFile, watchFile } from "node:fs";
import { SECOND } from "./time/clock.js";

/**
 * Calls `onChange` until the returned function is called. It polls, which also sees a file that an editor
 * replaces, or that is mounted into a container.
 */
export function followFile(path: string, onChange: () => void): () => Promise<void> {
  watchFile(path, { interval: SECOND, persistent: false }, onChange);
  return async () => unwatchFile(path, onChange);
}
