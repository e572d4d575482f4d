// The model cites messages by number, and the bot makes the links, so that none can be made up.
import { z } from "zod";
import { clip, wellFormed } from "../../base/text/clip.js";
import { code, withoutMaskedLinks } from "../../base/text/markdown.js";

/** In the text, [1] cites the first of the links. */
export const summarySchema = z.object({ text: z.string(), links: z.array(z.string()) });
export type Summary = z.infer<typeof summarySchema>;

/** Well above what the model is asked for. */
const MAX_LENGTH = 5000;
const MAX_CITATIONS = 40;
const CITATION = /\[(\d+)\]/g;
/** As models write them: [1], [1, 2], [1-3], 【1】 and [1](address). */
const WRITTEN_CITATION = / ?[[【［][#^]?(\d+(?: ?[,，、–-] ?\d+)*)[\]】］](?:\(<?http[^\s)]*\))?/g;
const ADDRESS = /`?((?:https?:\/\/|\bwww\.)[!-'*-_a-~]+(?<![.,;:!?]))`?/gi;

/** @param links those of the messages that the model was shown, the first having number 1 */
export function readSummary(answer: string, links: readonly (string | undefined)[]): Summary {
  const cited: string[] = [];
  const cite = (number: string): string => {
    const link = links[Number(number) - 1];
    return link && cited.length < MAX_CITATIONS ? ` [${cited.push(link)}]` : "";
  };
  const text = wellFormed(clip(answer.trim(), MAX_LENGTH)).replace(WRITTEN_CITATION, (_, numbers: string) =>
    [...new Set(numbers.match(/\d+/g))].map(cite).join(""),
  );
  // An address is a member's or the model's, and must not pass for a link of the bot's.
  const unlinked = withoutMaskedLinks(text).replace(ADDRESS, (_, address: string) => code(address, 200));
  return { text: unlinked, links: cited };
}

function replaceCitations({ text, links }: Summary, write: (link: string, number: string) => string): string {
  return text.replace(CITATION, (_, number: string) => {
    const link = links[Number(number) - 1];
    return link ? write(link, number) : "";
  });
}

/** One after the other, with their citations numbered through. */
export function concatenate(summaries: readonly Summary[]): Summary {
  const links: string[] = [];
  const texts = summaries.map((summary) => replaceCitations(summary, (link) => `[${links.push(link)}]`));
  return { text: texts.join("\n\n"), links };
}

export function withLinks(summary: Summary): string {
  return replaceCitations(summary, (link, number) => `[${number}](<${link}>)`);
}
