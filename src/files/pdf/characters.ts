// Fonts name a glyph after any character that looks like it. These are the ones that a reader would type.
import { runsOf } from "../../base/runs.js";
import { holdsCentreOf } from "./geometry.js";
import type { Glyph } from "./glyphs.js";
import { normalizeUnicode } from "./library.js";

export const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\u3000-\\u303F\\uFE10-\\uFE4F\\uFF00-\\uFFEF";

/** For U+2E80 to U+2EF3, as Unicode's EquivalentUnifiedIdeograph.txt has them. Two have no equivalent. */
const RADICALS = [
  ..."⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛",
  ..."犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑",
  ..."钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
];
/** Compatibility ideographs, and the Kangxi radicals but for ⼾, which is 户 in Simplified text. */
const LOOK_ALIKES = /[\u2F00-\u2F3D\u2F3F-\u2FDF\uF900-\uFAFF\u{2F800}-\u{2FA1F}]/gu;
/** Noto Sans and Source Han Sans draw 胶 and this with one glyph. They do so with no other character of GB 2312. */
const RARE_TWIN = "\u3B35";
/** NFKC would make most of them ASCII. */
const VERTICAL_FORMS = "︐︑︒︓︔︕︖︙︱︵︶︷︸︹︺︻︼︽︾︿﹀﹁﹂﹃﹄";
const HORIZONTAL_FORMS = "，、。：；！？…—（）｛｝〔〕【】《》〈〉「」『』";
/** Titles and labels are often spaced: 会 议 纪 要. */
const SPREAD_OUT = /(?<!\S)(?:\p{sc=Han} ){2,}\p{sc=Han}(?!\p{L})/gu;
const TRADITIONAL = /[這們為個與對時會來說國學開關於號帳]/;

/** TeX's fonts keep their ligatures at control codes, and a file that was saved again may not explain them. */
const TEX_LIGATURES: Record<string, string> = {
  "\x0B": "ff",
  "↵": "ff",
  "\x0C": "fi",
  "\x0E": "ffi",
  "\x0F": "ffl",
  "\x1B": "ff",
  "\x1C": "fi",
  "\x1D": "fl",
  "\x1E": "ffi",
  "\x1F": "ffl",
};
const CODES = `[${Object.keys(TEX_LIGATURES).join("")}]`;
const LIGATURE_IN_WORD = new RegExp(
  `${CODES}(?=[a-z]{2})|(?<=[aiouAEIOU])${CODES}|(?<=[a-z])${CODES}(?=[a-z])`,
  "g",
);

export function spellLigatures(text: string): string {
  return text.replace(LIGATURE_IN_WORD, (code) => TEX_LIGATURES[code] ?? code);
}

/** What each accent is as part of a letter. */
const ACCENTS: Record<string, string> = {
  "`": "\u0300",
  "´": "\u0301",
  ˆ: "\u0302",
  "˜": "\u0303",
  "¯": "\u0304",
  "¨": "\u0308",
  "˚": "\u030A",
  ˇ: "\u030C",
};

/** TeX draws an accent, steps back, and draws the letter under it. */
export function withAccents(glyphs: readonly Glyph[]): Glyph[] {
  const isUnder = (glyph: Glyph, accent: Glyph): boolean =>
    accent.text in ACCENTS && /^[a-zı]$/i.test(glyph.text) && holdsCentreOf(glyph, accent);
  return runsOf(glyphs, isUnder).map(([first, letter]) =>
    letter
      ? { ...letter, text: `${letter.text.replace("ı", "i")}${ACCENTS[first.text]}`.normalize() }
      : first,
  );
}

/** Full-width punctuation, letters and digits stay as they are. */
export function ordinaryIdeographs(text: string): string {
  return text
    .replace(/[\u2E80-\u2EF3]/g, (radical) => RADICALS[radical.charCodeAt(0) - 0x2e80] ?? radical)
    .replace(LOOK_ALIKES, (character) => character.normalize("NFKC"))
    .replaceAll(RARE_TWIN, "胶")
    .replace(/[\uFE10-\uFE44]/g, (form) => HORIZONTAL_FORMS[VERTICAL_FORMS.indexOf(form)] ?? form);
}

/** What can be settled only on a whole page: ligatures in reading order, spread-out words, and the radical ⼾. */
export function ordinaryPage(text: string): string {
  return normalizeUnicode(text)
    .replace(SPREAD_OUT, (word: string) => word.replaceAll(" ", ""))
    .replaceAll("\u2F3E", TRADITIONAL.test(text) ? "戶" : "户");
}

const RIGHT_TO_LEFT = "\\p{sc=Arabic}\\p{sc=Hebrew}";
const RIGHT_TO_LEFT_RUN = new RegExp(
  `[${RIGHT_TO_LEFT}](?:[${RIGHT_TO_LEFT}\\P{L}]*[${RIGHT_TO_LEFT}])?`,
  "gu",
);

/** Arabic and Hebrew are read from the right, apart from their numbers. */
export function inReadingOrder(leftToRight: string): string {
  return leftToRight.replace(RIGHT_TO_LEFT_RUN, (run) =>
    (run.match(/\p{N}+(?:[.,:]\p{N}+)*|./gu) ?? []).reverse().join(""),
  );
}
