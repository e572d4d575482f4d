import { clip, head } from "../../base/text/clip.js";
import { countHeaderLines, isRow } from "../../files/table.js";
import type { Document } from "./document.js";
import {
  codeFinder,
  findHeadings,
  type Heading,
  labelOf,
  MAX_HEADING_CHARACTERS,
  titleOf,
} from "./headings.js";

/** About 2,000 letters or 670 Han characters, which say about as much as each other. */
const MAX_PASSAGE_BYTES = 2000;
const WARNING_SAMPLE_LETTERS = 80;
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

export interface DocumentPassage {
  /** All that the model reads of it. */
  text: string;
  /** The heading that it stands under, unless that is the document's title. */
  section?: string;
  /** To its section if possible, or else to its document. */
  link?: string;
}

export function* passagesOf({ text, title, link, warning, anchors }: Document): Generator<DocumentPassage> {
  const first = findHeadings(text).next().value;
  const opensWithTitle = first !== undefined && titleOf(first.title) === title;
  // A title from front matter or a page's head stands above all headings.
  const top = title === undefined || opensWithTitle ? [] : [title];
  const pageHeading = first?.level === 1 || top.length === 0 ? first?.start : undefined;
  for (const { trail, body } of sectionsOf(text)) {
    const label = [...new Set([...top, ...trail.map(labelOf)])].join(" > ");
    const own = trail.at(-1);
    const heading = own?.start === pageHeading ? undefined : own;
    const section = own && titleOf(own.title);
    const place = {
      section: section === title ? undefined : section,
      link: linkTo(link, heading && anchors?.[heading.start]),
    };
    for (const piece of body === "" ? [""] : cutToSize(body)) {
      const notice = warning === undefined || holds(label + piece, warning) ? "" : `> ${warning}\n`;
      yield { text: [label, notice, piece].filter(Boolean).join("\n"), ...place };
    }
  }
}

function* sectionsOf(text: string): Generator<{ trail: Heading[]; body: string }> {
  const headings = findHeadings(text);
  let trail: Heading[] = [];
  let bodyStart = 0;
  while (true) {
    const next = headings.next().value;
    const body = text.slice(bodyStart, next?.start).trim();
    const hasSubsection = next !== undefined && next.level > (trail.at(-1)?.level ?? 0);
    const isRepeated = next !== undefined && trail.every((heading) => labelOf(heading) === labelOf(next));
    // A heading with nothing under it may be the whole message.
    if (body !== "" || (trail.length > 0 && !hasSubsection && !isRepeated)) yield { trail, body };
    if (next === undefined) return;
    trail = [...trail.filter(({ level }) => level < next.level), next];
    // An overlong heading stays in the body too, or its end could not be found.
    bodyStart = next.end - next.start > MAX_HEADING_CHARACTERS ? next.start : next.end;
  }
}

function linkTo(page: string | undefined, anchor: string | undefined): string | undefined {
  // Docsify keeps the page's own path after the "#".
  return page && anchor && !page.includes("#") ? `${page}#${encodeURIComponent(anchor)}` : page;
}

/** By its first letters, as a warning has lost its line breaks and may be cut short. */
function holds(passage: string, warning: string): boolean {
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");
  return letters(passage).includes(letters(warning).slice(0, WARNING_SAMPLE_LETTERS));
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
