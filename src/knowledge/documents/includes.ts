// Puts the files that a Markdown page includes in their places.
import { posix } from "node:path";
import { MEBIBYTE } from "../../base/bytes.js";
import { decodeText } from "../../base/text/decode.js";
import { fenced } from "../../base/text/fences.js";
import { type Directive, findDirectives } from "./directives.js";
import { frontMatterOf } from "./front-matter.js";
import { missingMark } from "./missing.js";

const MAX_DEPTH = 5;
const MAX_INCLUDES = 200;
const MAX_FILE_BYTES = MEBIBYTE;
/** Of all that one page includes, before parts are chosen. */
const MAX_TOTAL_BYTES = 8 * MEBIBYTE;
const MAX_ROOTS = 8;
export const MARKDOWN = /\.(?:md|markdown|mdx)$/i;

export interface IncludingFile {
  /** Within its source, with "/" between names. */
  path: string;
  /** Reads another file of the same source by its path. Undefined if there is none, or it may not be shown. */
  include?(path: string): Promise<Buffer | undefined>;
}

export function withIncludes(markdown: string, source: IncludingFile): Promise<string> {
  const left = { includes: MAX_INCLUDES, bytes: MAX_TOTAL_BYTES };

  async function expand(text: string, chain: readonly string[]): Promise<string> {
    const pieces: string[] = [];
    let from = 0;
    for (const directive of findDirectives(text)) {
      const isAllowed = chain.length <= MAX_DEPTH && left.includes-- > 0;
      const included = isAllowed ? await resolve(directive, chain) : undefined;
      if (included === undefined && directive.mayBeExample) continue;
      pieces.push(text.slice(from, directive.start), included ?? missingMark(directive.file));
      from = directive.end;
    }
    return pieces.join("") + text.slice(from);
  }

  async function resolve(directive: Directive, chain: readonly string[]): Promise<string | undefined> {
    for (const path of placesOf(directive, chain.at(-1) ?? "")) {
      const bytes = await source.include?.(path).catch(() => undefined);
      if (bytes === undefined) continue;
      if (chain.includes(path) || bytes.length > Math.min(MAX_FILE_BYTES, left.bytes)) return undefined;
      left.bytes -= bytes.length;
      const text = decodeText(bytes);
      const part = typeof text === "string" ? directive.choose(text.replace(/\n$/, "")) : undefined;
      if (part === undefined) return undefined;
      const isProse = MARKDOWN.test(path) && !directive.isCode;
      const shown = isProse ? await expand(part.slice(frontMatterOf(part).length), [...chain, path]) : part;
      // Indenting and repeated ranges make a text longer than its file.
      left.bytes -=
        Math.max(0, part.length - bytes.length) + shown.split("\n").length * directive.indent.length;
      if (left.bytes < 0) return undefined;
      return (directive.isCode ? fenced(shown, posix.extname(path).slice(1)) : shown).replaceAll(
        "\n",
        `\n${directive.indent}`,
      );
    }
    return undefined;
  }

  return expand(markdown, [source.path]);
}

/** A site's root is not known, so each folder above the page is tried, the nearest first. */
function placesOf({ file, isFromRoot }: Directive, page: string): string[] {
  if (/^[a-z]+:/i.test(file)) return [];
  const names = page.split("/").slice(0, -1);
  const folders = [...names.keys(), names.length].reverse().map((depth) => names.slice(0, depth));
  return folders
    .slice(0, isFromRoot ? MAX_ROOTS : 1)
    .map((folder) => posix.join(".", ...folder, file))
    .filter((path) => !/^\.\.(?:\/|$)/.test(path));
}
