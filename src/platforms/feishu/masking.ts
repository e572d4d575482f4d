// Some organisations have Feishu refuse any message that holds an e-mail address or a phone number.
import { languageOf, localeFor } from "../../base/locale/detect.js";
import { paragraphs } from "../../base/text/markdown.js";
import type { Outgoing } from "../message.js";
import { FEISHU } from "./texts.js";

/** A full-width sign is refused too. */
const AT_IN_ADDRESS = /(?<=[\w+-])\\?[@＠](?=(?:[\w-]+\.)+[a-z]{2})/gi;
const PHONE_FORMS = [
  /\+\d(?:[ ()-]{0,2}\d){7,14}/,
  // China's mobile and fixed lines, Taiwan's mobile ones, and North America's.
  /(?:86)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}/,
  /0\d{1,3}[ -]\d{3,4}[ -]?\d{4}/,
  /09\d\d-?\d{3}-?\d{3}/,
  /\(?\d{3}\)?[ -]\d{3}-\d{4}/,
];
const PHONE = new RegExp(
  String.raw`(?<!\d)(?:${PHONE_FORMS.map(({ source }) => source).join("|")})(?!\d)`,
  "g",
);
/** The four digits before the last four. Asterisks in their place would be taken for Markdown. */
const MIDDLE_DIGIT = /\d(?=(?:\D*\d){4,7}$)/g;

function mask(text: string): string {
  return text.replace(AT_IN_ADDRESS, "[at]").replace(PHONE, (number) => number.replace(MIDDLE_DIGIT, "x"));
}

/** With a note that says so. Undefined if there is nothing to mask. */
export function withContactsMasked(message: Outgoing): Outgoing | undefined {
  const { text, buttons } = message;
  if ([text, ...(buttons ?? []).map(({ label }) => label)].every((one) => mask(one) === one))
    return undefined;
  return {
    ...message,
    text: paragraphs(mask(text), FEISHU[localeFor(languageOf(text) ?? "zh", undefined)].contactsMasked),
    buttons: buttons?.map((button) => ({ ...button, label: mask(button.label) })),
  };
}
