// Joins glyphs into spans: text that is drawn in one go, in one font, with no wide gap.
import { runsOf } from "../../base/runs.js";
import { struck } from "../notation.js";
import { CJK, ordinaryIdeographs, spellLigatures, withAccents } from "./characters.js";
import { decodeGbk, isGbk } from "./gbk.js";
import { type Box, boundsOf, groupBy, isNear, median, middle, type Span, turned, width } from "./geometry.js";
import type { Font, Glyph } from "./glyphs.js";
import { MIN_CELL_GAP, MIN_NARROW_GAP, MIN_PLAIN_GAP, spaceBetween } from "./lines.js";
import type { Rules } from "./paths.js";

const IS_CJK = new RegExp(`[${CJK}]`, "u");
/** In ems: three digits. */
const MAX_UPRIGHT_WIDTH = 1.9;
/** Without two control codes, which may be ligatures. */
const BLANK = /^[^\S\v\f]*$/;

/** The glyphs that count, by their direction of writing, the commonest first. */
export function byDirection(glyphs: readonly Glyph[]): [number, Glyph[]][] {
  const groups = groupBy(turnStacks(withAccents(withoutOverprinting(glyphs))), ({ angle }) => angle);
  return [...groups].sort(([, one], [, other]) => other.length - one.length);
}

/** Bold is often faked by printing the same text several times, slightly shifted. */
function withoutOverprinting(glyphs: readonly Glyph[]): Glyph[] {
  const printed = new Map<string, Glyph[]>();
  return glyphs.filter((glyph) => {
    const reach = 0.4 * Math.min(width(glyph), glyph.size);
    const keys = [-reach, reach].map((by) => glyph.text + Math.floor((glyph.top + by) / 32));
    const isCopyOf = ({ left, top }: Glyph): boolean =>
      Math.abs(left - glyph.left) < reach && Math.abs(top - glyph.top) < reach;
    if (keys.some((key) => printed.get(key)?.some(isCopyOf))) return false;
    const key = glyph.text + Math.floor(glyph.top / 32);
    if (!printed.get(key)?.push(glyph)) printed.set(key, [glyph]);
    return true;
  });
}

/** Most programs write vertical text as upright characters, one below the other. */
function turnStacks(glyphs: readonly Glyph[]): Glyph[] {
  const isUpright = ({ angle, text, font }: Glyph): boolean =>
    angle === 0 && !font.vertical && IS_CJK.test(text);
  const stacked = (maxStep: number): Glyph[] =>
    runsOf(glyphs.filter(isUpright), (glyph, above) => {
      const step = (glyph.top - above.top) / glyph.size;
      return Math.abs(glyph.left - above.left) < 0.3 * glyph.size && step > 0.5 && step < maxStep;
    }).flatMap((stack) => (stack.length >= 3 ? stack : []));
  if (stacked(2).length > glyphs.length / 2) return runsOf(glyphs, isAcross).flatMap(inColumn);
  const vertical = new Set(stacked(1.1));
  return glyphs.map((glyph) => (vertical.has(glyph) ? downward(glyph) : glyph));
}

function isAcross({ left, top, size, angle }: Glyph, before: Glyph): boolean {
  return angle === 0 && before.angle === 0 && Math.abs(top - before.top) < 0.2 * size && left > before.left;
}

/** On a vertical page a sign or a short number stands upright in its column. A header still runs across. */
function inColumn(row: [Glyph, ...Glyph[]]): Glyph[] {
  const [first] = row;
  const box = boundsOf(row);
  if (first.angle !== 0 || width(box) > MAX_UPRIGHT_WIDTH * first.size) return row;
  const left = (box.left + box.right - first.size) / 2;
  return [downward({ ...first, left, right: left + first.size, text: row.map(({ text }) => text).join("") })];
}

function downward(glyph: Glyph): Glyph {
  return { ...turned(glyph, 90), angle: 90 };
}

/** @param gbkFonts the document's fonts that are known to hold GBK, to which this adds */
export function spansOf(glyphs: readonly Glyph[], rules: Rules, gbkFonts: Set<Font>): Span[] {
  const inked = withSignsAtAmounts(
    glyphs.filter(({ text }) => !BLANK.test(text)),
    rules,
  );
  const beforeBlank = new Set(glyphs.filter((glyph, at) => endsWord(glyph, glyphs[at + 1])));
  const struckOut = new Set(rules.horizontal.flatMap((rule) => struckBy(rule, inked)));
  // TeX writes no spaces, so there a narrow gap between letters says nothing.
  const mayEndCell = (glyph: Glyph, next: Glyph): boolean =>
    next.left - glyph.right > MIN_NARROW_GAP * glyph.size &&
    (!beforeBlank.has(glyph) ||
      (/[\d)]/.test(glyph.text) && next.left - glyph.right > MIN_PLAIN_GAP * glyph.size)) &&
    (beforeBlank.size > 0 || IS_CJK.test(glyph.text + next.text) || /^\d\d$/.test(glyph.text + next.text));
  const runs = runsOf(
    inked,
    (glyph, previous) =>
      glyph.font === previous.font &&
      struckOut.has(glyph) === struckOut.has(previous) &&
      goesOn(glyph, previous, rules) &&
      !mayEndCell(previous, glyph),
  ).map((run) => {
    const after = (glyph: Glyph, next?: Glyph): string =>
      beforeBlank.has(glyph) ? " " : next ? spaceBetween(glyph, next) : "";
    return {
      run,
      first: run[0],
      text: run.map((glyph, at) => glyph.text + after(glyph, run[at + 1])).join(""),
    };
  });
  for (const [font, own] of groupBy(runs, ({ first }) => first.font)) {
    if (isGbk(own.map(({ text }) => text).join(""))) gbkFonts.add(font);
  }
  const monospace = new Set(
    [...groupBy(inked, ({ font }) => font)].flatMap(([font, own]) => (isMonospace(own) ? font : [])),
  );
  return runs.map(({ run, first, text: raw }, order) => {
    const { font, size, top, bottom } = first;
    const text = (gbkFonts.has(font) ? decodeGbk(raw) : ordinaryIdeographs(spellLigatures(raw))).replace(
      /\p{Cf}/gu,
      "",
    );
    return {
      ...boundsOf(run),
      top,
      bottom,
      size,
      order,
      isMonospace: monospace.has(font),
      text: struckOut.has(first) ? struck(text) : text,
    };
  });
}

/** The accounting format puts a currency sign at its cell's left edge, where it seems part of the cell before. */
function withSignsAtAmounts(glyphs: readonly Glyph[], { vertical }: Rules): Glyph[] {
  return glyphs.map((sign, at) => {
    const [before, next] = [glyphs[at - 1], glyphs[at + 1]];
    if (!next || !/^[$¥￥£€][-(\d]$/.test(sign.text + next.text) || !isAcross(next, sign)) return sign;
    const isSuffix = before && isAcross(sign, before) && sign.left - before.right < 0.35 * sign.size;
    if (isSuffix || vertical.some((rule) => isNear(rule, { ...sign, left: sign.right, right: next.left })))
      return sign;
    return { ...sign, left: next.left - width(sign), right: next.left };
  });
}

function isMonospace(glyphs: readonly Glyph[]): boolean {
  const ems = glyphs.map((glyph) => width(glyph) / glyph.size);
  const usual = median(ems);
  const letters = glyphs
    .filter((_, at) => Math.abs((ems[at] ?? 0) - usual) < 0.01)
    .map(({ text }) => text)
    .join("");
  return /[fijlrt]/.test(letters) && /[mw]/i.test(letters) && usual < 0.7;
}

function endsWord(glyph: Glyph, next: Glyph | undefined): boolean {
  return (
    next !== undefined &&
    next.text !== "" &&
    BLANK.test(next.text) &&
    Math.abs(next.left - glyph.right) < glyph.size
  );
}

function goesOn(glyph: Glyph, previous: Glyph, { vertical }: Rules): boolean {
  const { size } = glyph;
  const gap = glyph.left - previous.right;
  const isBorder = (rule: Box): boolean =>
    rule.right > previous.right - 0.5 &&
    rule.left < glyph.left + 0.5 &&
    rule.top < middle(glyph) &&
    rule.bottom > middle(glyph);
  return (
    Math.abs(size - previous.size) < 0.05 * size &&
    Math.abs(glyph.top - previous.top) < 0.1 * size &&
    glyph.left > previous.left - 0.2 * size &&
    gap < MIN_CELL_GAP * size &&
    !(gap > 0.05 * size && vertical.some(isBorder))
  );
}

/** A line that strikes text out runs through its middle, and ends where it does. */
function struckBy(rule: Box, glyphs: readonly Glyph[]): Glyph[] {
  const y = middle(rule);
  const crossed = glyphs.filter(
    ({ left, right, top, size }) =>
      y > top + 0.3 * size &&
      y < top + 0.68 * size &&
      left + right > 2 * rule.left &&
      left + right < 2 * rule.right,
  );
  const covered = crossed.reduce((sum, glyph) => sum + width(glyph), 0);
  return covered > 0.7 * width(rule) && crossed.some(({ text }) => /[\p{L}\p{N}]/u.test(text)) ? crossed : [];
}
