import { SPOILER } from "./find-marks.js";
import { marked, withoutSpoilers } from "./marks.js";

/** With its brackets, and with Chinese where a part of its path or query starts with that. */
const ADDRESS =
  /https?:\/\/(?:(?<=[/=#_-])[^\P{L}\0-~]+|\([^\s()]*\)|(?!\|\||~~)[!-'*-;=?-~])+(?<![.,;:!?])/u;
/** Code, links, mentions, custom emoji, timestamps, and anything that already looks like a placeholder. */
const LITERAL = new RegExp(
  [/```[\s\S]*?```|`[^`\n]+`/, ADDRESS, /<(?:[@#][!&]?\d+|a?:\w+:\d+|t:-?\d+(?::\w)?)>|(?<!\w)@\w{2,}|⟦\d+⟧/]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);

/** Swaps what a translation must not touch for placeholders, and gives the way to put it back. */
export function shield(original: string): { text: string; restore(translation: string): string } {
  const literals: string[] = [];
  const text = original.replace(LITERAL, (literal) => `⟦${literals.push(literal)}⟧`);
  return {
    text,
    restore(translation: string): string {
      const restored = translation.replace(
        /⟦(\d+)⟧/g,
        (mark, number: string) => literals[Number(number) - 1] ?? mark,
      );
      // What the model dropped is still shown.
      const dropped = literals.filter((literal) => !restored.includes(literal));
      const open = withoutSpoilers(original);
      const added = dropped.map((literal) => (open.includes(literal) ? literal : marked(literal, SPOILER)));
      return [restored, ...added].join("\n");
    },
  };
}
