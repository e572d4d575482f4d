// Compares what the help desk said with what the operator expects. No model takes part.

import { unescape as decodeAddress } from "node:querystring";
import { escapeRegExp } from "../../base/text/names.js";
import type { Assessment } from "../../features/helpdesk/answer.js";
import { foldHan } from "../../search/chinese.js";

/** A question, and what a right answer to it has. */
export interface Case {
  line: number;
  question: string;
  /** Any one of them must be cited. */
  sources: string[];
  /** The answer must hold one of each list. */
  words: string[][];
  isUncovered: boolean;
}

/** A passage or a taught answer that was cited. */
export interface Citation {
  title: string;
  link?: string | undefined;
  file?: string | undefined;
  /** The id of a taught answer. */
  taught?: string | undefined;
}

export interface Said {
  outcome: Assessment["outcome"];
  answer: string;
  cited: Citation[];
}

export const VERDICTS = ["right", "wrong", "wrongly_silent", "wrongly_answered"] as const;

export interface Judgement {
  verdict: (typeof VERDICTS)[number];
  /** For a wrong answer: the sources of which it cites none, and the words that it lacks. */
  missing?: { sources: string[]; words: string[] };
}

export function judge({ sources, words, isUncovered }: Case, { outcome, answer, cited }: Said): Judgement {
  // Only "I don't know" is right. An answer that merely cites nothing may be made up.
  if (isUncovered) return { verdict: outcome === "unknown" ? "right" : "wrongly_answered" };
  if (outcome !== "answered") return { verdict: "wrongly_silent" };
  const names = cited
    .flatMap((citation) => Object.values(citation).flatMap((name) => name ?? []))
    .map(foldPath);
  const isCited = sources.some((source) => names.some((name) => name.includes(foldPath(source))));
  const text = fold(answer);
  const missing = {
    sources: isCited ? [] : sources,
    words: words.filter((any) => !any.some((word) => holds(text, fold(word)))).map((any) => any.join("|")),
  };
  return missing.sources.length + missing.words.length > 0
    ? { verdict: "wrong", missing }
    : { verdict: "right" };
}

/** One spelling, whatever the case, width, Chinese script, emphasis and spacing. */
export function fold(text: string): string {
  return foldHan(text.normalize("NFKC").toLowerCase())
    .replace(/[*`\p{Default_Ignorable_Code_Point}]/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, "")
    .replace(/\s+/g, " ")
    .replace(/ (?=\p{sc=Han})|(?<=\p{sc=Han}) /gu, "")
    .trim();
}

/** A browser gives Chinese in an address encoded, and Windows gives a path with backslashes. */
function foldPath(text: string): string {
  return fold(decodeAddress(text))
    .replaceAll("\\", "/")
    .replace(/^(https?:\/\/|\.\/)(?=.)|(?<=.)\/$/g, "");
}

/** "day" is in "days" but not in "today", and 7 is in neither 17 nor 7.5. */
function holds(text: string, word: string): boolean {
  const before = /^\d/.test(word) ? String.raw`(?<!\d\.?)` : /^[a-z]/.test(word) ? "(?<![a-z])" : "";
  const after = /\d$/.test(word) ? String.raw`(?!\.?\d)` : "";
  return new RegExp(before + escapeRegExp(word) + after).test(text);
}
