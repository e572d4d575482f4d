/** Code, links, mentions, custom emoji, timestamps, and anything that already looks like a placeholder. */
const LITERAL =
  /```[\s\S]*?```|`[^`\n]+`|https?:\/\/[!-'*-;=?-~]+(?<![.,;:!?])|<(?:[@#][!&]?\d+|a?:\w+:\d+|t:-?\d+(?::\w)?)>|(?<!\w)@\w{2,}|⟦\d+⟧/g;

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
      return [restored, ...literals.filter((literal) => !restored.includes(literal))].join("\n");
    },
  };
}
