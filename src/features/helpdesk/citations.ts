// Reads the marks in a help desk's answer. Its sources are made here, from what was really retrieved.
import type { PassageRef } from "../../agent/step.js";
import type { Locale } from "../../base/locale/catalogue.js";
import { CODE } from "../../base/text/find-marks.js";
import { plain, preview } from "../../base/text/markdown.js";
import { inlineCode } from "../../base/text/marks.js";
import { linkTo } from "../../delivery/compose.js";
import { DELIVERY } from "../../delivery/texts.js";
import { DESK } from "./texts.js";

/** How the model says that the passages do not answer. */
export const UNKNOWN = "[unknown]";

const MAX_SOURCES = 5;
/** Up to this, a number in brackets that names no passage is a made-up citation. A larger one is text. */
const MOST_MADE_UP = 30;
const NUMBER = String.raw`(?:\^|(?:source|passage|来源|來源|段落)[:：]? ?)?[\d０-９]{1,3}`;
const NUMBERS = String.raw`[[【［]${NUMBER}(?:\s?[-–~～,，、]\s?${NUMBER})*(?:†[^\]】\d\n]{0,40})?[\]】］]`;
const ADDRESS = String.raw`(?:https?://|(?<![\w./@-])www\.)(?:\([^\s()]*\)|(?!\|\||~~)[!#-'*-;=?-_a-~]|(?<=[/=#_-])[^\P{L}\0-~]+)+(?<![.,;:!?*_\]])`;
const MARK = new RegExp(
  [
    String.raw`(?<unknown>^\x60\[unknown\]\x60 ?|[*_]{0,2}[[【［](?:unknown|(?<=^\S{1,3})未知)[\]】］][*_]{0,2} ?)`,
    CODE.source,
    String.raw` ?\[\[?\^?(?<linked>\d{1,3})\]?\]\(<?${ADDRESS}>?\)`,
    String.raw`\[(?<label>[^[\]\n]{1,200})\]\(<?(?<target>${ADDRESS})>?(?: "[^"\n]{0,200}")?\)`,
    `<?(?<address>${ADDRESS})>?`,
    `(?<numbers> ?(?:${NUMBERS})+)`,
  ].join("|"),
  "gimu",
);
const LIST_HEADING =
  /^[#*_ ]*(?:sources?|references?|来源|來源|出处|出處|参考(?:资料|来源)?|參考(?:資料|來源)?)[*_]*(?:[:：][*_]*|$)/i;
const FOOTNOTE = /^\[\^?\d{1,3}\]:/;
const LISTED = new RegExp(
  String.raw`^(?:[-*•\s]|\d+\. )*(?:${NUMBERS}|staff answer|工作人[员員]的解答)`,
  "iu",
);
const RANGE = /[-–~～]/;
const SENTENCE_END = /^(?:[.,;:!?。，；：！？]+(?:\s|$|\P{ASCII})|\s*$|\n)/u;

export interface Reading {
  /** Without the marks. */
  text: string;
  /** In the order of their first citation. */
  cited: PassageRef[];
  isUnknown: boolean;
}

/** @param shown the passages' text. An address that is not in it is the model's or a member's, and is not made a link. */
export function readAnswer(answer: string, passages: readonly PassageRef[], shown: string): Reading {
  const all = answer.trimEnd().split("\n");
  const start = startOfList(all, passages);
  const text = readMarks(all.slice(0, start).join("\n"), passages, shown);
  const list = readMarks(all.slice(start).join("\n"), passages, shown);
  return { ...text, cited: [...new Set([...text.cited, ...list.cited])] };
}

/** Where a list of sources that the model wrote begins. It would pass for the bot's, or stand beside it. */
function startOfList(all: readonly string[], passages: readonly PassageRef[]): number {
  const isItem = (line: string): boolean =>
    LISTED.test(line) || passages.some(({ link }) => link && line.includes(link));
  let start = all.length;
  let hasItems = false;
  for (let at = all.length - 1; at > 0; at--) {
    const line = all[at] ?? "";
    const rest = line.replace(LIST_HEADING, "").trim();
    if (rest !== "" && !isItem(rest)) break;
    hasItems ||= rest !== "";
    if (hasItems && (LIST_HEADING.test(line) || FOOTNOTE.test(line))) start = at;
  }
  return start;
}

function readMarks(answer: string, passages: readonly PassageRef[], shown: string): Reading {
  const cited = new Set<PassageRef>();
  let isUnknown = false;
  const isReal = (address: string): boolean => {
    const passage =
      passages.find(({ link }) => link === address) ??
      passages.find(({ link }) => link?.split("#")[0] === address);
    if (passage) cited.add(passage);
    // Not one that is cut short in mid-word, as example.co is.
    return (
      passage !== undefined || shown.split(address).some((after, at) => at > 0 && !/^\.?[\w-]/.test(after))
    );
  };
  const cite = (numbers: readonly number[]): void => {
    for (const number of numbers) for (const one of passages) if (one.number === number) cited.add(one);
  };

  const text = answer.replace(MARK, (whole: string, ...rest: unknown[]) => {
    const { linked, label, target, address, numbers, unknown } = rest.at(-1) as Partial<
      Record<string, string>
    >;
    const at = rest.at(-3) as number;
    if (unknown) isUnknown = true;
    if (linked) cite([Number(linked)]);
    if (unknown || linked) return "";
    if (target) return isReal(target) ? whole : (label ?? "");
    if (address) return isReal(address) ? whole : inlineCode(address);
    if (!numbers) return whole;
    const named = numbersIn(numbers);
    const isShown = (number: number): boolean => passages.some((one) => one.number === number);
    const endsSentence = SENTENCE_END.test(answer.slice(at + whole.length, at + whole.length + 4));
    const word = numbers.startsWith("[")
      ? /\w+$/.exec(answer.slice(Math.max(0, at - 40), at))?.[0]
      : undefined;
    const isRange = RANGE.test(numbers);
    // The passages tell argv[1] from yuan[1], and the values [1-3] from three passages.
    if (word ? shown.includes(`${word}[`) : isRange && shown.includes(numbers.trim())) return whole;
    const mayBeMadeUp = endsSentence && !word && !isRange;
    const isCitation =
      named.every((number) => isShown(number) || (mayBeMadeUp && number > 0 && number <= MOST_MADE_UP)) &&
      (!word || endsSentence || shown.includes(word));
    if (isCitation) cite(named);
    return isCitation ? "" : whole;
  });
  return { text: text.trim(), cited: [...cited], isUnknown };
}

/** With those that a range spans. */
function numbersIn(marks: string): number[] {
  return [...marks.normalize("NFKC").matchAll(/(\d+)(?:\s?[-–~]\s?(\d+))?/g)].flatMap(
    ([, first, last = first]) => {
      const [from, to] = [Number(first), Number(last)];
      return to < from ? [from, to] : Array.from({ length: to - from + 1 }, (_, step) => from + step);
    },
  );
}

/** A draft waits while its text may still become the mark. */
export function draftOf(text: string, passages: readonly PassageRef[], shown: string): string | undefined {
  const finished = text.replace(/[[【][^\]】\n]{0,12}$|https?:\/\/\S*$/, "");
  return readAnswer(finished, passages, shown).text || undefined;
}

/** The staff's answers come first. */
export function describeSources(
  passages: readonly PassageRef[],
  locale: Locale,
  label = DELIVERY[locale].sources,
): string | undefined {
  const describe = ({ digest, title, link }: PassageRef): string =>
    digest === undefined
      ? DESK[locale].staffAnswer(preview(title, 80))
      : ((link && linkTo({ title, url: link })[0]) ?? plain(title, 80));
  const ordered = passages.toSorted(
    (a, b) => Number(a.digest !== undefined) - Number(b.digest !== undefined),
  );
  const shown = [...new Set(ordered.map(describe))].slice(0, MAX_SOURCES);
  return shown.length > 0 ? label + shown.join(" · ") : undefined;
}
