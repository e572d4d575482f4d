import { clip, head, oneLine, wellFormed } from "../../base/text/clip.js";
import { findFences } from "../../base/text/fences.js";
import { withoutMarks } from "../../files/notation.js";
import { frontMatterOf } from "./front-matter.js";

export const MAX_HEADING_CHARACTERS = 120;
/** Code, whose marks are its own, or else emphasis. An underscore within a word is part of it. */
const FORMATTING = /(`+)(.+?)\1|(\*{1,3}|~~)(?=\S)(.+?)(?<=\S)\3|\b(_{1,2})(?=[^\s_])(.+?)\5\b/g;

export interface Heading {
  level: number;
  /** As it is written. */
  title: string;
  /** The span of its lines. */
  start: number;
  end: number;
}

/** Each heading outside code and front matter. */
export function* findHeadings(text: string): Generator<Heading, undefined> {
  const frontMatterEnd = frontMatterOf(text).length;
  const isCode = codeFinder(text, frontMatterEnd);
  let loneLine: { start: number; title: string } | undefined;
  let isAfterBreak = true;
  for (const { 0: line, index: start } of text.matchAll(/^.*$/gm)) {
    if (start < frontMatterEnd) continue;
    const end = start + line.length;
    if (isCode(start)) {
      [loneLine, isAfterBreak] = [undefined, false];
      continue;
    }
    let found: Heading | undefined;
    if (loneLine !== undefined && /^(?:={3,}|-{3,})\s*$/.test(line)) {
      found = { ...loneLine, level: line.startsWith("=") ? 1 : 2, end };
    } else {
      const [, hashes, title] = /^ {0,3}(#{1,6})(?:\s+|(?=\p{sc=Han}))(\S.*)/u.exec(line) ?? [];
      if (hashes && title) found = { level: hashes.length, title, start, end };
    }
    if (found !== undefined) yield found;
    const isBreak: boolean = found !== undefined || line.trim() === "";
    loneLine = isAfterBreak && !isBreak ? { start, title: line } : undefined;
    isAfterBreak = isBreak;
  }
}

/** Returns a test of whether an offset is in a code block. Ask it in ascending order. */
export function codeFinder(text: string, from: number): (offset: number) => boolean {
  const fences = findFences(text.slice(from)).reverse();
  return (offset) => {
    while ((fences.at(-1)?.end ?? Infinity) <= offset - from) fences.pop();
    return (fences.at(-1)?.start ?? Infinity) <= offset - from;
  };
}

/** As it stands in a passage's trail. */
export function labelOf({ title }: Heading): string {
  return clip(title.trim(), MAX_HEADING_CHARACTERS).replace(/\s+#+$/, "");
}

/** As a reader would say it. Undefined if there is nothing to say. */
export function titleOf(heading: string): string | undefined {
  const words = withoutFormatting(withoutMarks(head(heading, 2 * MAX_HEADING_CHARACTERS)));
  return clip(wellFormed(oneLine(words)).replace(/ #+$/, ""), MAX_HEADING_CHARACTERS) || undefined;
}

export function withoutFormatting(heading: string): string {
  return heading.replace(FORMATTING, (_all, _ticks, code, _stars, starred, _lines, underlined) =>
    code === undefined ? withoutFormatting(starred ?? underlined) : code,
  );
}
