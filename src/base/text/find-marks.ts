// Where a text's ~~struck~~ words and ||spoilers|| are. Bars and tildes have other uses, so this takes judgement.

export const SPOILER = "||";
export const STRUCK = "~~";
export type Mark = typeof SPOILER | typeof STRUCK;

/** A marked stretch of text. The offsets include both marks. */
export interface Marked {
  mark: Mark;
  start: number;
  end: number;
}

/** Marks inside it are text. */
export const CODE: RegExp =
  /```[\s\S]*?```|(?=```)(?<=^[ \t]*)[\s\S]*|^ {0,3}~~~+[\w ]*\n[\s\S]*?^ {0,3}~~~+|``[^\n]{1,1000}?``|`[^`\n]+`/m;
/** The part of an address in which a mark cannot open: tildes anywhere, and bars amid a query. */
export const ADDRESS: RegExp = /https?:\/\/[!-'*-;=@-_a-{}~]*(?:\?(?:[!-'*-;=?-_a-{}~]|\|+(?=[\w%&]))*)?/;
const TOKEN = new RegExp(String.raw`\\.|${CODE.source}|https?://|\|\||~~|\n[ \t]*(?=\n)`, "gm");
const ADDRESS_HERE = new RegExp(ADDRESS.source, "y");
const OPERATOR = /(?<=[\w)\]'"])\|\|[\w('"!$]|(?<=[\w)\]'"] )\|\| [\w('"!$[{]/y;

/** Two bars or two tildes outside code. */
interface Sign {
  mark: Mark;
  at: number;
  paragraph: number;
  isInAddress: boolean;
}

function signsIn(text: string): Sign[] {
  const signs: Sign[] = [];
  if (!text.includes(SPOILER) && !text.includes(STRUCK)) return signs;
  let [paragraph, addressEnd] = [0, 0];
  for (const { 0: token, index: at } of text.matchAll(TOKEN)) {
    if (token === SPOILER || token === STRUCK)
      signs.push({ mark: token, at, paragraph, isInAddress: at < addressEnd });
    else if (token.startsWith("\n")) paragraph++;
    else if (token.startsWith("http") && at >= addressEnd) {
      ADDRESS_HERE.lastIndex = at;
      addressEnd = at + (ADDRESS_HERE.exec(text)?.[0].length ?? 0);
    }
  }
  return signs;
}

/** Whether the bars at this offset stand as in `a||b` or `a || b`. */
export function isOperator(text: string, at: number): boolean {
  OPERATOR.lastIndex = at;
  return OPERATOR.test(text);
}

const isSpace = (text: string, at: number): boolean => !/\S/.test(text.charAt(at));

/** Models also write `|| this ||`, so bars pair up unless they look like something else. */
function spoilersIn(text: string, signs: readonly Sign[]): { found: Marked[]; unclosed: number | undefined } {
  const bars = signs.filter(({ mark }) => mark === SPOILER);
  const found: Marked[] = [];
  for (let index = 0; index < bars.length; index++) {
    const { at: start = 0, isInAddress } = bars[index] ?? {};
    const next = bars[index + 1]?.at;
    // Three bars are a face, as in -_-|||.
    if (isInAddress || text.charAt(start + 2) === "|") continue;
    const looksLikeOperator = isOperator(text, start);
    if (next === undefined) return { found, unclosed: looksLikeOperator ? undefined : start };
    if (looksLikeOperator && isOperator(text, next)) continue;
    // Doubtful bars must not take the opening of a real spoiler for their end.
    const isOddOneOut = (bars.length - index) % 2 === 1 && !isSpace(text, next + 2);
    if (isOddOneOut && (looksLikeOperator || isSpace(text, start + 2))) continue;
    if (text.slice(start + 2, next).trim() === "") continue;
    found.push({ mark: SPOILER, start, end: next + 2 });
    index++;
  }
  return { found, unclosed: undefined };
}

/** Tildes touch their words, and stay within a paragraph and on one side of a spoiler's edge. */
function struckIn(text: string, signs: readonly Sign[], spoilers: readonly Marked[]): Marked[] {
  const edges = new Set(spoilers.flatMap(({ start, end }) => [start, end - 2]));
  const found: Marked[] = [];
  let open: { outside?: Sign | undefined; inside?: Sign | undefined } = {};
  let side: keyof typeof open = "outside";
  for (const sign of signs) {
    const { at } = sign;
    const first = open[side];
    if (edges.has(at)) {
      side = side === "outside" ? "inside" : "outside";
      open = { outside: open.outside };
    } else if (sign.mark !== STRUCK) continue;
    else if (first?.paragraph !== sign.paragraph) {
      open[side] = sign.isInAddress || isSpace(text, at + 2) ? undefined : sign;
    } else if (at > first.at + 2 && !isSpace(text, at - 1)) {
      found.push({ mark: STRUCK, start: first.at, end: at + 2 });
      open[side] = undefined;
    }
  }
  return found;
}

/** Inner ones come before those around them. */
export function findMarked(text: string): Marked[] {
  const signs = signsIn(text);
  const { found } = spoilersIn(text, signs);
  return [...found, ...struckIn(text, signs, found)].sort((a, b) => a.end - b.end);
}

/** Where a spoiler opens that has no end. */
export function findOpenSpoiler(text: string): number | undefined {
  return spoilersIn(text, signsIn(text)).unclosed;
}
