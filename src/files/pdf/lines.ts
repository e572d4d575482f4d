// Sets spans on lines, and tells a line that wrapped from one that ended.
import { runsOf } from "../../base/runs.js";
import { subscript, superscript } from "../notation.js";
import { CJK, inReadingOrder } from "./characters.js";
import {
  type Box,
  boundsOf,
  height,
  intersection,
  middle,
  type Span,
  sharesWidth,
  width,
} from "./geometry.js";
import { ASCENT } from "./glyphs.js";

/** Its top, bottom and size are those of its main text. */
export interface Line extends Box {
  size: number;
  spans: Span[];
  /** Its text, cut at wide gaps. */
  cells: Span[];
}

/** In ems. */
export const MIN_CELL_GAP = 0.8;
export const MIN_NARROW_GAP = 0.15;
/** Wider than a space, and than the gap that word processors leave between Chinese and digits. */
export const MIN_PLAIN_GAP = 0.45;
const MAX_JUSTIFIED_GAP = 4;
const ENDS_IN_CJK = new RegExp(`[${CJK}]$`, "u");
const STARTS_WITH_CJK = new RegExp(`^[${CJK}]`, "u");
const IS_SIGN = /^[^\p{L}\p{N}]{1,2}$/u;
/** The dots between a heading and its page number. */
const LEADER = /(?: ?[.·]){8,} ?/g;
const NUMERAL = "[一二三四五六七八九十百零〇]+";
const BULLET = "[•·▪■□●○◆◇◦‣➢►▶✓★※*–\\-\\p{Co}]";
const MARKER = `(?:${BULLET}|[①-⒛]|[(（]?(?:\\d{1,3}|[a-zA-Z]|[ivx]+|${NUMERAL})[.)）、．]|第(?:${NUMERAL}|\\d+)[条條章节節款])`;
const IS_MARKER = new RegExp(`^(?:${MARKER}|\\d\\d?(?:\\.\\d){1,3})$`, "u");
export const STARTS_WITH_BULLET = new RegExp(`^${BULLET}(?!\\d)`, "u");
/** The start of an item in a list, or of a clause. */
export const STARTS_ITEM = new RegExp(
  `^(?:${MARKER}|\\d+(?:\\.\\d+)+)(?:\\s|(?<=[）、．•●①-⒛]))|^\\d+\\.\\p{sc=Han}`,
  "u",
);

/** Spans that stay together, and the one that sets their height on the page. */
interface Group {
  main: Span;
  members: Span[];
}

export function linesOf(spans: readonly Span[]): Line[] {
  const drawn = spans.toSorted((one, other) => one.order - other.order);
  const phrases = gather(
    drawn.map((span) => ({ main: span, members: [span] })),
    ({ main }, group) => isAttached(main, group),
  );
  const levelOf = ({ main }: Group): number => (main.isBlock ? main.top : middle(main));
  phrases.sort((one, other) => levelOf(one) - levelOf(other));
  return gather(phrases, (phrase, line) => isBeside(phrase.main, line.main) && !isUnder(phrase, line)).map(
    ({ main: { top, bottom, size }, members }) => {
      members.sort((one, other) => one.left - other.left);
      return { ...boundsOf(members), top, bottom, size, spans: members, cells: cellsOf(members) };
    },
  );
}

/** Merges each group into the one before it, if it belongs there. */
function gather(groups: readonly Group[], belongs: (next: Group, group: Group) => boolean): Group[] {
  const weight = (span: Span): number => (IS_SIGN.test(span.text) ? 0 : width(span) * span.size ** 4);
  const merged: Group[] = [];
  for (const group of groups) {
    const last = merged.at(-1);
    if (last && belongs(group, last)) {
      for (const span of group.members) last.members.push(span);
      if (weight(group.main) > weight(last.main)) last.main = group.main;
    } else merged.push(group);
  }
  return merged;
}

/** Powers, indices and large signs such as √ are off their line, but are drawn in their turn. */
function isAttached(span: Span, { main, members }: Group): boolean {
  const gap = span.left - boundsOf(members.slice(-3)).right;
  if (span.isBlock || main.isBlock || gap > 0.5 * main.size || gap < -main.size) return false;
  // Smaller text that stands off from its base, or under it, is a caption.
  const isScript =
    span.size < 0.85 * main.size &&
    span.size > 0.45 * main.size &&
    gap < 0.25 * main.size &&
    span.left > main.right - 0.3 * main.size;
  const isLoose = isScript || IS_SIGN.test(span.text) || IS_SIGN.test(main.text);
  return (
    Math.abs(middle(span) - middle(main)) < (isLoose ? 1.5 * main.size : 0.3 * Math.min(span.size, main.size))
  );
}

function isBeside(span: Span, main: Span): boolean {
  if (span.isBlock || main.isBlock) return false;
  const isSmaller = Math.min(span.size, main.size) < 0.85 * Math.max(span.size, main.size);
  return height(intersection(span, main)) > (isSmaller ? 0.4 : 0.6) * Math.min(height(span), height(main));
}

/** Several small lines may stand beside one large one. */
function isUnder({ main, members }: Group, line: Group): boolean {
  if (main.size > 0.7 * line.main.size) return false;
  const bounds = boundsOf(members);
  return line.members.some(
    (span) => sharesWidth(span, bounds) && middle(span) < main.top && span.size < 0.7 * line.main.size,
  );
}

export function cellsOf(spans: readonly Span[], isBorder?: (span: Span, previous: Span) => boolean): Span[] {
  const justified = justifiedWords(spans);
  const parts = runsOf(
    spans,
    (span, previous) =>
      justified.has(span) ||
      (span.left - previous.right < MIN_CELL_GAP * Math.max(span.size, previous.size) &&
        !isBorder?.(span, previous)),
  );
  const cells = parts.map(joinSpans);
  if (cells.some(({ text }) => text.search(LEADER) >= 0)) {
    const entry = joinSpans(cells as [Span, ...Span[]]);
    return [{ ...entry, text: entry.text.replace(LEADER, " … ") }];
  }
  // A list's marker stands off from its text, and a label of two characters is often spread out: 姓　　名：
  const isMarker = (cell: Span, next: Span): boolean =>
    (/^(?:[A-H][.．、]|[•\p{Co}])$/u.test(cell.text) && next.text.length > 1) ||
    (cell === cells[0] && cells.length === 2 && IS_MARKER.test(cell.text) && !isNumber(next.text));
  const isLead = (cell: Span, next: Span): boolean =>
    (isMarker(cell, next) && next.left - cell.right < 3 * next.size) ||
    /^\p{sc=Han}\n\p{sc=Han}[:：]/u.test(`${cell.text}\n${next.text}`);
  return runsOf(cells, (cell, previous) => isLead(previous, cell)).map(joinSpans);
}

/** Justifying widens all of a line's spaces alike. These are the words that follow such a space. */
function justifiedWords(spans: readonly Span[]): Set<Span> {
  const spaces = spans.slice(1).map((span, at) => {
    const { text, right } = spans[at] as Span;
    const gap = (span.left - right) / span.size;
    return { span, gap, isAfterWord: /^\S+ $/.test(text) && gap < MAX_JUSTIFIED_GAP };
  });
  const even = runsOf(
    spaces,
    (one, other) => one.isAfterWord && other.isAfterWord && Math.abs(one.gap - other.gap) < 0.05,
  ).map((run) => run.map(({ span }) => span));
  // Cells that are equally wide are evenly spaced too.
  const areWords = (run: Span[]): boolean =>
    run.some(({ text }) => /[a-z]{2}/.test(text)) &&
    new Set(run.map((span) => Math.round(width(span)))).size > 1;
  return new Set(even.filter(areWords).flat());
}

function joinSpans(spans: readonly [Span, ...Span[]]): Span {
  const main = spans.reduce((one, other) => (other.size > one.size ? other : one));
  let base: Span = main;
  const marked = spans.map((span, at) => {
    const previous = spans[at - 1];
    const standsOff = previous !== undefined && span.left - previous.right > 0.4 * base.size;
    const rise =
      standsOff || span.size > 0.85 * base.size || span.left < base.right - 0.2 * base.size
        ? 0
        : (baseline(span) - baseline(base)) / -base.size;
    const mark = rise > 0.2 ? superscript : rise < -0.07 ? subscript : undefined;
    if (!mark) base = span;
    return { mark, text: (previous ? spaceBetween(previous, span) : "") + span.text };
  });
  const text = runsOf(marked, (one, other) => one.mark === other.mark).map((run) =>
    run
      .map(({ text }) => text)
      .join("")
      .replace(/\S(?:.*\S)?/, (words) => run[0].mark?.(words) ?? words),
  );
  return {
    ...main,
    ...boundsOf(spans),
    isMonospace: spans.every(({ isMonospace }) => isMonospace),
    text: main.isBlock ? main.text : text.join("").replaceAll("~~~~", "").replace(/ +/g, " ").trim(),
  };
}

function baseline({ top, size }: Span): number {
  return top + ASCENT * size;
}

/** Justifying and mixing scripts leave gaps in Chinese that are no spaces. */
export function spaceBetween(one: Box & Pick<Span, "text" | "size">, next: typeof one): string {
  const gap = (next.left - one.right) / Math.max(one.size, next.size);
  if (gap < -1.1) return " ";
  if (gap < 0.13) return "";
  return gap < 0.55 && isChineseJoint(one.text, next.text) && !/^\d+\.$/.test(one.text) ? "" : " ";
}

export function changesScript(before: string, after: string): boolean {
  return ENDS_IN_CJK.test(before) !== STARTS_WITH_CJK.test(after);
}

function isChineseJoint(before: string, after: string): boolean {
  return ENDS_IN_CJK.test(before.slice(-2)) || STARTS_WITH_CJK.test(after);
}

export function textOf({ cells }: Pick<Line, "cells">): string {
  return inReadingOrder(cells.map(({ text }) => text).join(" "));
}

export function isNumber(text: string): boolean {
  return /\d/.test(text) && !/\p{L}/u.test(text);
}

/** Whether the first word of `below` had no room after `above`, in a column of this width. */
export function isWrapped(above: Span, below: Span, room: number): boolean {
  if (isNumber(above.text) || STARTS_ITEM.test(below.text)) return false;
  // Punctuation may not start a line, so it takes the character before it along.
  const word = new RegExp(`^[^\\s${CJK}]+`, "u").exec(below.text)?.[0];
  const needed = word ? (word.length + 1) * 0.55 + 0.5 : 2;
  return width(above) + needed * below.size > room;
}

/** The lines of one cell, in a column of about this width: its padding is not known. */
export function joinWrapped(lines: readonly Span[], room: number): string {
  const parts = lines.map((line, at) => {
    const above = lines[at - 1];
    const isJoined =
      !above ||
      ((isChineseJoint(above.text, line.text) || /\w-$/.test(above.text)) &&
        isWrapped(above, line, 0.95 * room));
    return (isJoined ? "" : " ") + inReadingOrder(line.text);
  });
  return parts.join("");
}
