import { clip, head } from "../../base/text/clip.js";
import { findFences } from "../../base/text/fences.js";
import { countHeaderLines, isRow } from "../../files/table.js";
import { FRONT_MATTER } from "./address.js";
import type { Document } from "./document.js";

/** About 2,000 letters or 670 Han characters, which say about as much as each other. */
const MAX_PASSAGE_BYTES = 2000;
const MAX_HEADING_CHARACTERS = 120;
/** Where to cut a long section, best first: paragraphs, the items of a list, sentences, lines, clauses, words. */
const BREAKS = [
  /\n[ \t]*\n/g,
  /[。！？；.!?;]\n/g,
  /[。！？][”’」』）]?|[.!?]["'”’)]?\s/g,
  /\n/g,
  /[，；、]|[,;]\s/g,
  /\s/g,
];
const TABLE_BREAKS = [/\n[ \t]*\n/g, /\n/g, ...BREAKS];
/** However wide the header, this much is left for rows. */
const MIN_ROW_BYTES = 700;
const MAX_HEADER_CHARACTERS = 1200;
const MAX_HEADER_LINES = 5;

interface Table {
  start: number;
  header: string;
  /** Where the header ends. */
  rowsStart: number;
  end: number;
}

interface Heading {
  level: number;
  title: string;
}

export interface DocumentPassage {
  /** All that the model reads of it. */
  text: string;
  /** The heading that it stands under, unless that is the document's title. */
  section?: string;
  /** To its section if possible, or else to its document. */
  link?: string;
}

export function* passagesOf({ text, link }: Document): Generator<DocumentPassage> {
  for (const piece of splitIntoPassages(text)) yield { text: piece, link };
}

/** Cuts Markdown or plain text at its headings. Each passage starts with the headings it stands under. */
export function* splitIntoPassages(text: string): Generator<string> {
  let trail: Heading[] = [];
  let bodyStart = 0;
  for (const { start, end, heading } of findHeadings(text)) {
    const body = text.slice(bodyStart, start).trim();
    const hasSubsection = heading !== undefined && heading.level > (trail.at(-1)?.level ?? 0);
    const label = [...new Set(trail.map(({ title }) => title))].join(" > ");
    for (const piece of cutToSize(body)) yield label === "" ? piece : `${label}\n${piece}`;
    // A heading with nothing under it may be the whole message.
    if (body === "" && label !== "" && !hasSubsection && heading?.title !== label) yield label;
    if (heading !== undefined) trail = [...trail.filter(({ level }) => level < heading.level), heading];
    bodyStart = end;
  }
}

/** Each heading outside code and front matter with the span of its lines, and then the end of the text. */
function* findHeadings(text: string): Generator<{ start: number; end: number; heading?: Heading }> {
  const frontMatterEnd = FRONT_MATTER.exec(text)?.[0].length ?? 0;
  const isCode = codeFinder(text, frontMatterEnd);
  let loneLine: { start: number; text: string } | undefined;
  let isAfterBreak = true;
  for (const { 0: line, index: start } of text.matchAll(/^.*$/gm)) {
    if (start < frontMatterEnd) continue;
    const end = start + line.length;
    if (isCode(start)) {
      [loneLine, isAfterBreak] = [undefined, false];
      continue;
    }
    let found: { start: number; heading: Heading } | undefined;
    if (loneLine !== undefined && /^(?:={3,}|-{3,})\s*$/.test(line)) {
      found = { start: loneLine.start, heading: headingOf(line.startsWith("=") ? 1 : 2, loneLine.text) };
    } else {
      const [, hashes, title] = /^ {0,3}(#{1,6})(?:\s+|(?=\p{sc=Han}))(\S.*)/u.exec(line) ?? [];
      if (hashes && title) found = { start, heading: headingOf(hashes.length, title) };
    }
    if (found !== undefined) {
      // An overlong heading stays in the body too, or its end could not be found.
      yield { ...found, end: end - found.start > MAX_HEADING_CHARACTERS ? found.start : end };
    }
    const isBreak: boolean = found !== undefined || line.trim() === "";
    loneLine = isAfterBreak && !isBreak ? { start, text: line } : undefined;
    isAfterBreak = isBreak;
  }
  yield { start: text.length, end: text.length };
}

/** Returns a test of whether an offset is in a code block. Ask it in ascending order. */
function codeFinder(text: string, from: number): (offset: number) => boolean {
  const fences = findFences(text.slice(from)).reverse();
  return (offset) => {
    while ((fences.at(-1)?.end ?? Infinity) <= offset - from) fences.pop();
    return (fences.at(-1)?.start ?? Infinity) <= offset - from;
  };
}

function headingOf(level: number, title: string): Heading {
  return { level, title: clip(title.trim(), MAX_HEADING_CHARACTERS).replace(/\s+#+$/, "") };
}

/** A table is cut between rows, and each later piece of it starts with its header again. */
function* cutToSize(body: string): Generator<string> {
  const tables = findTables(body);
  let table = tables.next().value;
  let start = 0;
  while (start < body.length) {
    while (table && table.end <= start) table = tables.next().value;
    const rest = body.slice(start);
    let header = "";
    let length: number;
    if (table && table.start <= start) {
      if (start >= table.rowsStart) header = `${table.header}\n`;
      length = endOfPiece(
        rest,
        Math.max(MIN_ROW_BYTES, MAX_PASSAGE_BYTES - Buffer.byteLength(header)),
        TABLE_BREAKS,
      );
    } else length = endOfPiece(rest, MAX_PASSAGE_BYTES, BREAKS);

    // A table that would be cut starts a piece of its own.
    while (table && table.end <= start + length) table = tables.next().value;
    if (table && table.start > start && table.start < start + length) length = table.start - start;
    yield header + rest.slice(0, length).trim();
    start = body.length - rest.slice(length).trimStart().length;
  }
}

/** Runs of three or more rows, outside code. */
function* findTables(body: string): Generator<Table, undefined> {
  let lines: string[] = [];
  let start = 0;
  const isCode = codeFinder(body, 0);
  for (const { 0: line, index } of `${body}\n`.matchAll(/^.*$/gm)) {
    if (!isCode(index) && isRow(line)) {
      if (lines.length === 0) start = index;
      lines.push(line);
      continue;
    }
    if (lines.length >= 3) {
      const above = lines.slice(0, countHeaderLines(lines));
      const rowsStart = start + above.join("\n").length;
      yield {
        start: start + (lines[0]?.search(/\S/) ?? 0),
        header: headerOf(above),
        rowsStart,
        end: index - 1,
      };
    }
    lines = [];
  }
}

/** The names of the columns come last, so a long title is what gives way. */
function headerOf(lines: readonly string[]): string {
  const kept = lines.slice(-MAX_HEADER_LINES);
  while (kept.length > 2 && kept.join("\n").length > MAX_HEADER_CHARACTERS) kept.shift();
  return kept.map((line) => clip(line.trim(), MAX_HEADER_CHARACTERS)).join("\n");
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(MAX_PASSAGE_BYTES);

function endOfPiece(text: string, maxBytes: number, breaks: readonly RegExp[]): number {
  const fitting = encoder.encodeInto(head(text, maxBytes), scratch.subarray(0, maxBytes)).read;
  if (fitting === text.length) return fitting;
  // Two even pieces read better than a full one and a stub.
  const window = head(text, Math.min(fitting, Math.ceil(text.length * 0.7)));
  for (const pattern of breaks) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last !== undefined && last.index > window.length / 4) return last.index + last[0].length;
  }
  return window.length;
}
