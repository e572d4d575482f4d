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
const NUMBERS = String.raw`[[【［]\^?\d{1,3}(?:\s?[,，、]\s?\d{1,3})*[\]】］]`;
const ADDRESS = String.raw`https?://(?:\([^\s()]*\)|(?!\|\||~~)[!#-'*-;=?-_a-~]|(?<=[/=#_-])[^\P{L}\0-~]+)+(?<![.,;:!?*_\]])`;
const MARK = new RegExp(
  [
    CODE.source,
    String.raw`\[(?<label>[^[\]\n]{1,200})\]\(<?(?<target>${ADDRESS})>?\)`,
    `<?(?<address>${ADDRESS})>?`,
    `(?<numbers> ?(?:${NUMBERS})+)`,
    String.raw`(?<unknown>[*_]{0,2}\[unknown\][*_]{0,2} ?)`,
  ].join("|"),
  "gimu",
);
const SENTENCE_END = /^(?:[.,;:!?。，；：！？]+(?:\s|$|\P{ASCII})|\s*$|\n)/u;

export interface Reading {
  /** Without the marks. */
  text: string;
  /** In the order of their first citation. */
  cited: PassageRef[];
  isUnknown: boolean;
}

/** @param shown all that the model was given. An address that is not in it was made up, and is not made a link. */
export function readAnswer(answer: string, passages: readonly PassageRef[], shown: string): Reading {
  const cited = new Set<PassageRef>();
  let isUnknown = false;
  const isReal = (address: string): boolean => {
    const passage =
      passages.find(({ link }) => link === address) ??
      passages.find(({ link }) => link?.split("#")[0] === address);
    if (passage) cited.add(passage);
    return passage !== undefined || shown.includes(address);
  };

  const text = answer.replace(MARK, (whole: string, ...rest: unknown[]) => {
    const { label, target, address, numbers, unknown } = rest.at(-1) as Partial<Record<string, string>>;
    const at = rest.at(-3) as number;
    if (unknown) isUnknown = true;
    if (target)
      return isReal(target) && !/^\d+$/.test(label ?? "") ? whole : (label ?? "").replace(/^\d+$/, "");
    if (address) return isReal(address) ? whole : inlineCode(address);
    if (!numbers) return unknown ? "" : whole;
    const named = (numbers.match(/\d+/g) ?? []).map((digits) =>
      passages.find(({ number }) => number === Number(digits)),
    );
    // As in argv[1], or the list [1, 2] where no such passages were shown.
    const isAttached = /\w/.test(answer.charAt(at - 1)) && !numbers.startsWith(" ");
    const endsSentence = SENTENCE_END.test(answer.slice(at + whole.length, at + whole.length + 4));
    if (isAttached && !endsSentence) return whole;
    for (const passage of named) if (passage) cited.add(passage);
    return isAttached || !(endsSentence || named.every(Boolean)) ? whole : "";
  });
  return { text: text.trim(), cited: [...cited], isUnknown };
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
