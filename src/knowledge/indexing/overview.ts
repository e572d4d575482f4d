import { basename, extname } from "node:path/posix";
import { clip, head, oneLine } from "../../base/text/clip.js";
import { CHAT_CODE_BLOCK } from "../../base/text/fences.js";
import { withoutMarks } from "../../files/notation.js";
import type { Document } from "../documents/document.js";
import { type About, hashOf } from "./segment.js";

/** What the model is told of some documents. It starts every prompt, so a change voids the prompt cache. */
export interface Overview {
  /** The commonest first. */
  languages: string[];
  folders: string[];
  titles: string[];
}

const MAX_FOLDERS = 10;
const MAX_TITLES = 20;
const MAX_NAME_LENGTH = 40;
const SAMPLE_CHARACTERS = 4000;

/**
 * The first that has a tenth of the letters decides, as Chinese has Latin names and Japanese has Han.
 * Any language in Latin letters counts as English.
 */
const SCRIPTS: [language: string, letters: RegExp][] = [
  ["Japanese", /[\p{sc=Hiragana}\p{sc=Katakana}]/gu],
  ["Korean", /\p{sc=Hangul}/gu],
  ["Chinese", /\p{sc=Han}/gu],
  ["English", /[a-z]/gi],
];

export function about({ text, title }: Document): About {
  const sample = withoutMarks(head(text, SAMPLE_CHARACTERS))
    .replace(CHAT_CODE_BLOCK, "")
    .replace(/https?:\S+/g, "");
  const letters = sample.replace(/\P{L}+/gu, "").length;
  const [language] = SCRIPTS.find(([, script]) => (sample.match(script)?.length ?? 0) > letters / 10) ?? [];
  return { title: title && shorten(title), language };
}

export function overviewOf(documents: readonly (About & { file: string })[]): Overview {
  // By the hash of their paths: that reaches every part, and a new document seldom changes the choice.
  const sample = documents
    .map((document) => ({ document, order: hashOf(document.file) }))
    .sort((a, b) => a.order - b.order)
    .slice(0, MAX_TITLES)
    .map(({ document: { file, title } }) => title ?? shorten(basename(file, extname(file))));
  const folders = documents.flatMap(({ file }) =>
    file.includes("/") ? file.slice(0, file.indexOf("/")) : [],
  );
  return {
    languages: byFrequency(documents.flatMap(({ language }) => language ?? [])),
    folders: byFrequency(folders).slice(0, MAX_FOLDERS).map(shorten).sort(),
    titles: [...new Set(sample)],
  };
}

/** The sources take turns, so that a large one does not hide the others. */
export function joinOverviews(overviews: readonly Overview[]): Overview {
  const inTurn = (pick: (overview: Overview) => string[], most: number): string[] => {
    const rounds = Array.from({ length: most }, (_, at) => overviews.flatMap((one) => pick(one)[at] ?? []));
    return [...new Set(rounds.flat())].slice(0, most);
  };
  return {
    languages: inTurn(({ languages }) => languages, SCRIPTS.length),
    folders: inTurn(({ folders }) => folders, MAX_FOLDERS),
    titles: inTurn(({ titles }) => titles, MAX_TITLES),
  };
}

function shorten(name: string): string {
  return clip(oneLine(name), MAX_NAME_LENGTH);
}

function byFrequency(values: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).map(([value]) => value);
}
