/// <reference lib="es2024.string" />

/** At most `length` UTF-16 units of `text`, without cutting a surrogate pair in half. */
export function head(text: string, length: number): string {
  if (text.length <= length) return text;
  const splitsPair = /[\uD800-\uDBFF]/.test(text.charAt(length - 1));
  return text.slice(0, Math.max(0, splitsPair ? length - 1 : length));
}

/** Like `head`, with an ellipsis where something was cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1)}…`;
}

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, " ").trim();
}

/** Replaces lone surrogates and drops NUL, which providers and databases refuse. */
export function wellFormed(text: string): string {
  return text.toWellFormed().replaceAll("\0", "");
}

/** Without what could send commands to a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, " ");
}
