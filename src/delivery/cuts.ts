import { head } from "../base/text/clip.js";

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
    /(?<!`)`+[^`\n]+`+/, // inline code
    /!?\[[^[\]\n]*\]\((?:[^()\n]|\([^()\n]*\))*\)/, // a link
    /<[^<>\s]+>|@\w+/, // a mention, an emoji, a timestamp
    /https?:\/\/[!-~]+/,
    /\*\*[^*\n]+\*\*|\|\|[^|\n]+\|\|/, // bold, a spoiler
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
export function cutProse(text: string, earliest: number, room: number): number {
  const spans = [...text.matchAll(UNBREAKABLE)].map(({ index, 0: span }) => ({
    start: index,
    end: index + span.length,
  }));
  const spanAround = (at: number): { start: number } | undefined =>
    spans.find(({ start, end }) => start < at && at < end);

  for (const pattern of BREAKS) {
    const cut = [...text.slice(0, room).matchAll(pattern)]
      .map((match) => match.index + match[0].length)
      .findLast((at) => at >= earliest && !spanAround(at));
    if (cut) return cut;
  }
  return cutBetweenGraphemes(text, spanAround(room)?.start || room);
}

/** Where to cut code: after the last whole line, unless that would waste most of the room. */
export function cutCode(text: string, room: number): number {
  const afterLine = text.lastIndexOf("\n", room) + 1;
  const nextLineEnd = text.indexOf("\n", afterLine);
  const nextLineFits = nextLineEnd !== -1 && nextLineEnd - afterLine <= room;
  if (afterLine > room / 2 || (afterLine > 0 && nextLineFits)) return afterLine - 1;
  return cutBetweenGraphemes(text, room);
}
