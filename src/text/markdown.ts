import { clip, oneLine } from "./clip.js";

/** Untrusted text on one line, shown as it is. `length` counts the escapes too. */
export function plain(text: string, length: number): string {
  const escaped = clip(oneLine(text), length).replace(/[\\`*_~|[\]<]/g, "\\$&");
  return escaped.length <= length ? escaped : clip(escaped, length).replace(/\\+…$/, "…");
}

/** Untrusted text on one line, as inline code that it cannot break out of. */
export function code(text: string, length: number): string {
  return `\`${clip(oneLine(text), length).replaceAll("`", "ˋ") || " "}\``;
}

export function paragraphs(...parts: (string | undefined | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
