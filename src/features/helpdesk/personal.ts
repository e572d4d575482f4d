// A taught answer outlives its asker's `/forget`, so none of their own words may get into it.

import { oneLine } from "../../base/text/clip.js";
import { escapeRegExp, holdsName, lettersOf } from "../../base/text/names.js";

/** The question that staff were replying to. */
export interface Asked {
  name: string;
  text: string;
  /** False once it has been erased. */
  isThere(): Promise<boolean>;
}

/** Addresses, handles, paths, and anything with a long number in it. */
const IDENTIFYING = /[!-~]*(?:@\w|\w[/\\]\w|\d{4})[!-~]*/g;
/** So long a stretch of the same letters was copied, not reworded. */
const COPIED_BYTES = 60;

function hasCopiedStretch(wording: string, original: string): boolean {
  const [own, source] = [[...lettersOf(wording)], lettersOf(original)];
  return own.some((_, start) => {
    let stretch = "";
    for (let at = start; at < own.length && Buffer.byteLength(stretch) < COPIED_BYTES; at++)
      stretch += own[at];
    return Buffer.byteLength(stretch) >= COPIED_BYTES && source.includes(stretch);
  });
}

/**
 * Whether the model has carried something of the asker's into a wording, although it was told not to.
 * @param ofStaff what staff wrote, which they may repeat of it
 */
export function isPersonal(wording: string, { name, text }: Asked, ofStaff: string): boolean {
  if (holdsName(wording, name) && !holdsName(ofStaff, name)) return true;
  const tokens = (wording.match(IDENTIFYING) ?? []).map((token) => token.replace(/^\W+|\W+$/g, ""));
  return tokens.some((token) => !ofStaff.includes(token)) || hasCopiedStretch(wording, text);
}

/** A reply without its address to the asker, and without the lines that quote them. */
export function withoutAsker(reply: string, { name, text }: Pick<Asked, "name" | "text">): string {
  const isQuote = (line: string): boolean =>
    /^>+ *\S/.test(line) && oneLine(text).includes(oneLine(line.replace(/^>+/, "")));
  const escaped = escapeRegExp(name);
  const address = new RegExp(
    String.raw`@${escaped}(?!\w)[,，:：]? ?|^(?:(?:hi|hello|hey|你好)[,，]? ?)?${escaped}(?: ?你好)?[,，:：!！] ?`,
    "gi",
  );
  return reply
    .split("\n")
    .filter((line) => !isQuote(line))
    .join("\n")
    .trim()
    .replace(address, "")
    .trim();
}
