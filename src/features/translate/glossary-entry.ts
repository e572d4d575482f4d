import { oneLine, wellFormed } from "../../base/text/clip.js";
import { plain } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import type { Call } from "../../conversation/commands/command.js";
import type { Glossary } from "../../store/tables/records.js";
import { GLOSSARY } from "./glossary-texts.js";

export type Entry = Glossary["entries"][number];

export const MAX_ENTRIES = 500;
const MAX_LENGTH = 80;

/** Without quotation marks around it, or characters that a model can read and a manager cannot see. */
export function tidy(typed: string): string {
  const visible = oneLine(wellFormed(typed)).replace(/[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "");
  return oneLine(visible.trim().replace(/^["“「`](.*)["”」`]$/, "$1"));
}

/** Why an entry cannot be saved, if it cannot. */
export function refusalOf(
  { hooks }: Bot,
  { term, translation }: Entry,
  { locale }: Call,
): string | undefined {
  const wordings = [term, translation];
  if (wordings.some((wording) => [...wording].length > MAX_LENGTH))
    return GLOSSARY[locale].tooLong(MAX_LENGTH);
  return wordings.some((wording) => hooks.censor(wording) !== wording)
    ? GLOSSARY[locale].blockedWords
    : undefined;
}

export function linesOf(entries: readonly Entry[]): string {
  return entries.map(({ term, translation }) => `- ${shown(term)} = ${shown(translation)}`).join("\n");
}

/** The whole wording, even if every character needs an escape. */
export function shown(wording: string): string {
  return plain(wording, 2 * MAX_LENGTH);
}
