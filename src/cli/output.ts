import { printable } from "../base/text/clip.js";

/** A result. It may quote a file's or a page's name, which must not command the terminal. */
export function print(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** JSON leaves these characters as they are, but they can command a terminal, and some readers end a line at them. */
export function printableJson(value: object, indent?: number): string {
  const escaped = (one: string): string => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u2028\u2029]/g, escaped);
}
