import { head } from "../base/text/clip.js";
import { type Fence, findFences } from "../base/text/fences.js";
import { findMarked, SPOILER, STRUCK } from "../base/text/find-marks.js";
import { marked, replaceMarked } from "../base/text/marks.js";

/** The longest code point, which is never cut. */
const MIN_LIMIT = 2;
/** Two marks, and an escape beside each. */
const MARKS_LENGTH = 6;

/**
 * Cuts Markdown into parts of at most `limit` UTF-16 units. Only white space at a cut is dropped.
 * A code block, spoiler or struck text that is cut is closed, and reopened in the next part.
 * @param most how many parts are of use. The rest of the text is not cut.
 */
export function splitMarkdown(whole: string, limit: number, most: number = Infinity): string[] {
  if (!(limit >= MIN_LIMIT)) throw new RangeError(`The length limit must be at least ${MIN_LIMIT}.`);
  if (whole.length <= limit) return whole.trim() === "" ? [] : [whole];

  const text = withShortMarks(whole, limit);
  // A fence whose own lines would fill half a part is cut like prose.
  const fences = findFences(text).filter(
    (fence) => fence.bodyStart - fence.start + fence.marker.length + 1 <= limit / 2,
  );
  const length = text.trimEnd().length;
  const parts: string[] = [];
  let start = skipBlank(text, 0, limit);
  while (start < length && parts.length < most) {
    const inside = fenceAround(fences, start);
    const continued = inside && start >= inside.bodyStart ? inside : undefined;
    if (continued && start >= continued.bodyEnd) {
      // Only the closing line is left, and the previous part already has one.
      start = skipBlank(text, continued.end, limit);
      continue;
    }
    const opening = continued ? `${continued.marker}${continued.language}\n` : "";
    const room = limit - opening.length;
    const { at, closing } = length - start <= room ? { at: length } : findCut(text, fences, start, room);
    const body = text.slice(start, at).trimEnd();
    if (body !== "") parts.push(`${opening}${body}${closing ?? ""}`);
    start = skipBlank(text, at, limit);
  }
  return parts;
}

/** Marks a long spoiler or struck text piece by piece, so that no cut has to fall inside one. */
function withShortMarks(text: string, limit: number): string {
  const room = Math.floor(limit / 2) - MARKS_LENGTH;
  if (room < MIN_LIMIT) return text;
  return ([SPOILER, STRUCK] as const).reduce(
    (whole, mark) =>
      replaceMarked(whole, mark, (inside) =>
        (inside.length > room ? splitMarkdown(inside, room) : [inside])
          .map((piece) => marked(piece, mark))
          .join("\n"),
      ),
    text,
  );
}

interface Cut {
  at: number;
  closing?: string;
}

function findCut(text: string, fences: readonly Fence[], start: number, room: number): Cut {
  const end = start + room;
  const halfway = start + room / 2;
  const fence = lastFenceBefore(fences, end);
  if (!fence || fence.end <= end) {
    const from = Math.max(start, fence?.end ?? 0);
    if (from >= end - 1) return { at: from };
    // Looking past the end shows whether a link or inline code lies across it.
    return { at: from + cutProse(text.slice(from, end + room), halfway - from, end - from) };
  }

  const closing = `\n${fence.marker}`;
  const from = Math.max(start, skipBlank(text, fence.bodyStart, room));
  const last = Math.min(end - closing.length, fence.bodyEnd);
  if (fence.start > start && (fence.start >= halfway || last - from < MIN_LIMIT)) return { at: fence.start };
  if (last - from < MIN_LIMIT) return { at: last, closing };
  return { at: from + cutCode(text.slice(from, last + room), last - from), closing };
}

function lastFenceBefore(fences: readonly Fence[], offset: number): Fence | undefined {
  let low = 0;
  let high = fences.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((fences[middle]?.start ?? offset) < offset) low = middle + 1;
    else high = middle;
  }
  return fences[low - 1];
}

function fenceAround(fences: readonly Fence[], offset: number): Fence | undefined {
  const fence = lastFenceBefore(fences, offset);
  return fence && offset < fence.end ? fence : undefined;
}

/** Skips blank lines. The next line keeps its indentation, unless that would fill much of a part. */
function skipBlank(text: string, from: number, limit: number): number {
  const blank = /\s*/y;
  blank.lastIndex = from;
  const gap = blank.exec(text)?.[0] ?? "";
  const indentation = gap.length - gap.lastIndexOf("\n") - 1;
  return from + gap.length - (indentation <= limit / 4 ? indentation : 0);
}

/** Places to cut prose, best first. The cut falls after the match. */
const BREAKS = [
  /\n[ \t\r]*\n/g,
  /\n/g,
  /[。！？]+[”’」』）]*|[.!?]["')]*[ \t]/g,
  /(?:[，；、：]|[ \t])(?![\p{M}\p{Emoji_Modifier}\u200D])/gu,
];

/** What stops working when it is cut in two. */
const UNBREAKABLE = new RegExp(
  [
    /\\./, // an escaped sign
    /(?<!`)``[^\n]{1,1000}?``(?!`)|(?<!`)`+[^`\n]+`+/, // inline code
    /!?\[[^[\]\n]*\]\((?:[^()\n]|\([^()\n]*\))*\)/, // a link
    /<[^<>\s]+>|@\w+/, // a mention, an emoji, a timestamp
    /https?:\/\/[!-~]+/,
    /\*\*[^*\n]+\*\*/, // bold
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

let graphemes: Intl.Segmenter | undefined;

/** The last grapheme boundary up to `room`. Only a grapheme longer than that is cut. */
function cutBetweenGraphemes(text: string, room: number): number {
  graphemes ??= new Intl.Segmenter();
  const boundary = graphemes.segment(text.slice(0, room + 2)).containing(room)?.index;
  return boundary || head(text, room).length;
}

/** Where to cut prose: at most at `room`, and at a natural break if there is one from `earliest` on. */
function cutProse(text: string, earliest: number, room: number): number {
  // Outer marks come first, so that a cut before one is outside them all.
  const marks = findMarked(text).reverse();
  const spans = [
    ...marks,
    ...[...text.matchAll(UNBREAKABLE)].map(({ index, 0: span }) => ({
      start: index,
      end: index + span.length,
    })),
  ];
  const spanAround = (at: number, among = spans): { start: number } | undefined =>
    among.find(({ start, end }) => start < at && at < end);

  for (const pattern of BREAKS) {
    const cut = [...text.slice(0, room).matchAll(pattern)]
      .map((match) => match.index + match[0].length)
      .findLast((at) => at >= earliest && !spanAround(at));
    if (cut) return cut;
  }
  const last = spanAround(room)?.start || room;
  return cutBetweenGraphemes(text, spanAround(last, marks)?.start || last);
}

/** Where to cut code: after the last whole line, unless that would waste most of the room. */
function cutCode(text: string, room: number): number {
  const afterLine = text.lastIndexOf("\n", room) + 1;
  const nextLineEnd = text.indexOf("\n", afterLine);
  const nextLineFits = nextLineEnd !== -1 && nextLineEnd - afterLine <= room;
  if (afterLine > room / 2 || (afterLine > 0 && nextLineFits)) return afterLine - 1;
  return cutBetweenGraphemes(text, room);
}
