import type { Locale } from "../../base/locale/catalogue.js";
import { oneLine, wellFormed } from "../../base/text/clip.js";
import { code, plain, preview } from "../../base/text/markdown.js";
import { hasSpoiler } from "../../base/text/marks.js";
import type { Fact } from "./table.js";
import { FACTS } from "./texts.js";

export const MAX_FACT_LENGTH = 200;

/** Without the characters that a model can read and a member cannot see. */
export function visible(text: string): string {
  return oneLine(oneLine(wellFormed(text)).replace(/[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, ""));
}

/** The whole text, even if every character needs an escape. */
export function lineOf({ id, text }: Fact, show: typeof plain = plain): string {
  return `${show(text, 2 * MAX_FACT_LENGTH)} · ${code(id, 20)}`;
}

/** @param asked the member's message. Only they may hide part of a receipt, or a page could plant a fact unseen. */
export function receiptOf(fact: Fact, locale: Locale, asked: string): string {
  return FACTS[locale].remembered(lineOf(fact, hasSpoiler(asked) ? preview : plain));
}
