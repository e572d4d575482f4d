import { posix } from "node:path";
import { clip } from "../../base/text/clip.js";

/** Stands for what could not be included, so that the model knows of the gap. */
export function missingMark(name: string): string {
  return `[not included: ${clip(posix.basename(name), 100)}]`;
}
