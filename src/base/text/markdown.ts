import { clip, oneLine, wellFormed } from "./clip.js";
import { SPOILER } from "./find-marks.js";
import { marked, replaceMarked } from "./marks.js";

/** Untrusted text on one line, shown as it is. `length` counts the escapes too. */
export function plain(text: string, length: number): string {
  const escaped = clip(oneLine(text), length).replace(/[\\`*_~|[\]<]/g, "\\$&");
  return escaped.length <= length ? escaped : clip(escaped, length).replace(/\\+…$/, "…");
}

/** Like `plain`, for the start of someone's message. Its spoilers stay spoilers. */
export function preview(text: string, length: number): string {
  const delimited = replaceMarked(wellFormed(text), SPOILER, (inside) => ` \0${inside}\0`);
  return plain(delimited, length)
    .split("\0")
    .map((piece, index) => (index % 2 === 1 ? marked(piece, SPOILER) : piece))
    .join("");
}

/** Untrusted text on one line, as inline code that it cannot break out of. */
export function code(text: string, length: number): string {
  return `\`${clip(oneLine(text), length).replaceAll("`", "ˋ") || " "}\``;
}

/** Keeps a member's Markdown and plain addresses, but lets no link hide where it leads. */
export function withoutMaskedLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function quoted(text: string): string {
  return text.replace(/^(?=.)/gm, "> ");
}

/** The parts that are not empty, one on each line. */
export function lines(parts: readonly (string | undefined | false)[]): string {
  return parts.filter(Boolean).join("\n");
}

export function paragraphs(...parts: (string | undefined | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
