import { basename, extname } from "node:path/posix";
import { clip, head, oneLine } from "../../base/text/clip.js";
import { CHAT_CODE_BLOCK } from "../../base/text/fences.js";
import { withoutMarks } from "../../files/notation.js";

/** What the model is told of the folder. Only a change of subject or language alters it. */
export interface Overview {
  /** The commonest first. */
  languages: string[];
  folders: string[];
  titles: string[];
}

/** What one document adds to it. */
export interface About {
  title?: string;
  language?: string;
}

const MAX_FOLDERS = 10;
const MAX_TITLES = 20;
const MAX_NAME_LENGTH = 40;
const SAMPLE_CHARACTERS = 4000;
const TITLE = /^(?:title: *["']?(.+?)["']?|# +(.+))$/m;

/** The first that has a tenth of the letters decides, as Chinese has Latin names and Japanese has Han. */
const SCRIPTS: [language: string, letters: RegExp][] = [
  ["Japanese", /[\p{sc=Hiragana}\p{sc=Katakana}]/gu],
  ["Korean", /\p{sc=Hangul}/gu],
  ["Chinese", /\p{sc=Han}/gu],
  ["English", /[a-z]/gi],
];

export function about(text: string): About {
  const sample = withoutMarks(head(text, SAMPLE_CHARACTERS))
    .replace(CHAT_CODE_BLOCK, "")
    .replace(/https?:\S+/g, "");
  const letters = sample.replace(/\P{L}+/gu, "").length;
  const [language] = SCRIPTS.find(([, script]) => (sample.match(script)?.length ?? 0) > letters / 10) ?? [];
  const [, declared, heading] = TITLE.exec(sample) ?? [];
  const title = declared ?? heading;
  return { title: title && shorten(title), language };
}

export function overviewOf(documents: readonly (About & { file: string })[]): Overview {
  const sorted = documents.toSorted((a, b) => (a.file < b.file ? -1 : 1));
  // Evenly through the folder, so that each part of it is seen.
  const step = Math.max(1, sorted.length / MAX_TITLES);
  const sample = Array.from({ length: MAX_TITLES }, (_, at) => sorted[Math.floor(at * step)] ?? []).flat();
  const folders = sorted.flatMap(({ file }) => (file.includes("/") ? file.slice(0, file.indexOf("/")) : []));
  return {
    languages: byFrequency(sorted.flatMap(({ language }) => language ?? [])),
    folders: byFrequency(folders).slice(0, MAX_FOLDERS).map(shorten).sort(),
    titles: [...new Set(sample.map(({ file, title }) => title ?? shorten(basename(file, extname(file)))))],
  };
}

function shorten(name: string): string {
  return clip(oneLine(name), MAX_NAME_LENGTH);
}

function byFrequency(values: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}
