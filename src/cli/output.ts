import { printable } from "../base/text/clip.js";

/** A result. It may quote a file's or a page's name, which must not command the terminal. */
export function print(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}
