import type { MessageEntity } from "grammy/types";
import { quoted } from "../../base/text/markdown.js";
import { addressAfter, fromSpans, type Span } from "../spans.js";

const endOf = ({ offset, length }: MessageEntity): number => offset + length;

/**
 * A text and its entities as Markdown.
 * @param omitted entities whose words are left out
 */
export function toMarkdown(
  text: string,
  entities: readonly MessageEntity[] = [],
  omitted: readonly MessageEntity[] = [],
): string {
  const between = (from: number, to: number): string => fromSpans(spansOf(text, from, to, entities, omitted));
  let [written, from] = ["", 0];
  for (const quote of entities.filter(({ type }) => type.endsWith("blockquote"))) {
    const before = written + between(from, quote.offset);
    // Without a blank line, Markdown takes what follows for more of the quote.
    written = `${before}${/[^\n]$/.test(before) ? "\n" : ""}${quoted(between(quote.offset, endOf(quote)).trimEnd())}\n\n`;
    from = endOf(quote) + text.slice(endOf(quote)).search(/[^\n]|$/);
  }
  return written + between(from, text.length);
}

function spansOf(
  text: string,
  from: number,
  to: number,
  entities: readonly MessageEntity[],
  omitted: readonly MessageEntity[],
): Span[] {
  const inner = entities
    .flatMap((entity) => [entity.offset, endOf(entity)])
    .filter((at) => from < at && at < to);
  return [...new Set([from, ...inner])]
    .sort((a, b) => a - b)
    .flatMap((start, index, sorted): Span[] => {
      const end = sorted[index + 1] ?? to;
      const around = entities.filter((entity) => entity.offset <= start && start < endOf(entity));
      if (around.some((entity) => omitted.includes(entity))) return [];
      const has = (type: MessageEntity["type"]): boolean => around.some((entity) => entity.type === type);
      const block = around.find((entity) => entity.type === "pre");
      const link = around.find((entity) => entity.type === "text_link");
      const marks = { isStruck: has("strikethrough"), isSpoiler: has("spoiler") };
      const address = link && endOf(link) === end ? addressAfter(text.slice(link.offset, end), link.url) : "";
      return [
        {
          ...marks,
          text: text.slice(start, end),
          isCode: has("code"),
          language: block && (block.language ?? ""),
        },
        { ...marks, text: address },
      ];
    });
}
