import { stemmer } from "stemmer";
import { head } from "../base/text/clip.js";
import { UNSPACED } from "../base/text/unspaced.js";
import { foldHan, regionalSynonyms } from "./chinese.js";

/** Terms with how much each counts: occurrences in a passage, importance in a query. */
export type Terms = Map<string, number>;

const MAX_QUERY_CHARACTERS = 1000;
const MAX_QUERY_TERMS = 400;
const MAX_WORD_LENGTH = 64;
const MAX_WORDS_REMEMBERED = 50_000;
const SPACED_WORD = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]{1,200}|\p{Extended_Pictographic}`;
/** `Intl.Segmenter` takes quadratic time on Node 20, so it is only given short runs. */
const TOKEN = new RegExp(`([${UNSPACED}ー]{1,200})|${SPACED_WORD}`, "gv");

// A term's first character tells its kind, so that each kind has its own statistics and weight.
const CHARACTER = "c";
const PAIR = "p";
const WORD = "w";
const STEM = "s";
const FRAGMENT = "f";
/** A word has several fragments. Together they should count about as much as its stem. */
const FRAGMENT_WEIGHT = 0.25;
/** For a regional term that the query did not use, such as 軟體 beside 软件. */
const SYNONYM_WEIGHT = 0.5;

const QUESTION_WORDS =
  /请问|为什么|为何|什么时候|什么|怎么样|怎么|怎样|如何|多少|哪里|哪儿|哪些|哪个|哪一|[哪谁吗呢啥]|\b(?:what|which|who|whom|whose|when|where|why|how(?: many| much)?|do|does|did)\b/g;

/** Words that any text has, whatever it is about. */
const EMPTY_CHARACTERS =
  /[的地得了着过是在有和与或及就都也还又把被给对从到向于为我你他她它们这那个些不没很吧啊呀嘛请要会能]/;
const EMPTY_WORDS = new Set(
  `a about am an and any are as at be been but by can could for from get had has have hello hi i if in into is it its
  me my no not of on or our please s should so t than thanks that the their them then there these they this those to
  us was we were will with would you your 可以 一个 一下 我们 你们 他们 这个 那个 这样 没有 是否 是不是 有没有 能不能 如果 因为 所以 但是
  还是 或者 以及 应该 需要 知道 你好 谢谢 大家`
    .split(/\s+/)
    .flatMap((word) => [STEM + stemmer(word), WORD + word, PAIR + word]),
);

const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

function normalize(text: string): string {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036F\p{Default_Ignorable_Code_Point}]/gu, "")
    .normalize("NFC")
    .toLowerCase();
  // Chinese has no spaces, so a wrapped line can end in the middle of a word.
  return foldHan(plain.replace(/(?=[ \t\n])(?<=\p{sc=Han})[ \t]*\n[ \t]*(?=\p{sc=Han})/gu, ""));
}

function analyze(normalized: string): Terms {
  const terms: Terms = new Map();
  const add = (term: string): void => void terms.set(term, (terms.get(term) ?? 0) + 1);
  for (const [token, unspaced] of normalized.matchAll(TOKEN)) {
    if (unspaced === undefined) {
      addSpacedWord(token, add);
    } else {
      addCharactersAndPairs(unspaced, add);
      for (const { segment } of segmenter.segment(unspaced)) add(WORD + segment);
    }
  }
  return terms;
}

/** Words alone would miss 发票 in 开发票, which can be cut as 开发 and 票. Characters and pairs cannot. */
function addCharactersAndPairs(run: string, add: (term: string) => void): void {
  let previous = "";
  for (const character of run) {
    add(CHARACTER + character);
    if (previous !== "") add(PAIR + previous + character);
    previous = character;
  }
}

/** Fragments of four letters match what stemming misses: compounds, identifiers and misspellings. */
function addSpacedWord(token: string, add: (term: string) => void): void {
  const word = token.slice(0, MAX_WORD_LENGTH);
  add(STEM + stemmer(word));
  if (/^\d+$/.test(word)) return;
  const padded = `_${word}_`;
  for (let start = 0; start + 4 <= padded.length; start++) add(FRAGMENT + padded.slice(start, start + 4));
}

export function passageTerms(text: string): Terms {
  return analyze(normalize(text));
}

/**
 * Counts only the wanted terms, which is many times quicker than analysing a text. It does without
 * segmented words, and analyses each spaced word once, however many texts hold it.
 */
export function termFinder(wanted: ReadonlySet<string>): (text: string) => Terms {
  const unspaced = [...wanted].filter((term) => term.startsWith(CHARACTER) || term.startsWith(PAIR));
  const stretches = new RegExp(`[${unspaced.map((term) => term.slice(1)).join("")}]+`, "gu");
  const words = new RegExp(SPACED_WORD, "gv");
  const seeksWords = [...wanted].some((term) => term.startsWith(STEM));
  const termsOfWord = new Map<string, string[]>();

  function wantedIn(word: string): string[] {
    const found: string[] = [];
    addSpacedWord(word, (term) => wanted.has(term) && found.push(term));
    if (termsOfWord.size < MAX_WORDS_REMEMBERED) termsOfWord.set(word, found);
    return found;
  }

  return (text) => {
    const normalized = normalize(text);
    const terms: Terms = new Map();
    const add = (term: string): unknown => wanted.has(term) && terms.set(term, (terms.get(term) ?? 0) + 1);
    for (const stretch of normalized.match(stretches) ?? []) addCharactersAndPairs(stretch, add);
    for (const word of (seeksWords && normalized.match(words)) || []) {
      for (const term of termsOfWord.get(word) ?? wantedIn(word)) add(term);
    }
    return terms;
  };
}

export function queryTerms(query: string): Terms {
  const normalized = normalize(head(query, MAX_QUERY_CHARACTERS));
  const topical = analyze(normalized.replace(QUESTION_WORDS, " "));
  const asked = topical.size > 0 ? topical : analyze(normalized);
  const weights: Terms = new Map();
  for (const term of asked.keys()) {
    weights.set(term, term.startsWith(FRAGMENT) ? FRAGMENT_WEIGHT : 1);
  }
  for (const term of analyze(regionalSynonyms(normalized).join(" ")).keys()) {
    if (!weights.has(term) && !term.startsWith(CHARACTER)) weights.set(term, SYNONYM_WEIGHT);
  }
  return new Map([...weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_QUERY_TERMS));
}

/**
 * Those of a query's terms of which a passage needs one, to match at all. Fragments, lone characters and
 * empty words are found in any text, so they only help to rank, unless the query has nothing better.
 */
export function requiredTerms(terms: Terms): Set<string> {
  const ofKind = (...kinds: string[]): string[] =>
    [...terms.keys()].filter((term) => kinds.includes(term.charAt(0)));
  const isLone = (term: string): boolean => term.startsWith(WORD) && [...term].length === 2;
  const saysSomething = (term: string): boolean =>
    !EMPTY_WORDS.has(term) && !((isLone(term) || term.startsWith(PAIR)) && EMPTY_CHARACTERS.test(term));
  const telling = ofKind(STEM, WORD, PAIR).filter(saysSomething);
  const hasLongerWord = telling.some((term) => !isLone(term) && !term.startsWith(PAIR));
  const lone = telling.filter(isLone);
  // As in 猫是什么. A run of characters that make no word is something else.
  if (!hasLongerWord && lone.length === 1) return new Set([...telling, `${CHARACTER}${lone[0]?.slice(1)}`]);
  // Another text may be cut into other words, but it has the same pairs.
  const pairs = telling.flatMap((term) =>
    term.startsWith(WORD) && term.length === 3 ? PAIR + term.slice(1) : [],
  );
  const longer = [...telling, ...pairs].filter((term) => !isLone(term));
  if (longer.length > 0) return new Set(longer);
  return new Set(telling.length > 0 ? telling : ofKind(STEM, WORD));
}

/** A passage's length, as BM25 counts it. */
export function lengthOf(terms: Terms): number {
  let length = 0;
  for (const count of terms.values()) length += count;
  return length;
}
