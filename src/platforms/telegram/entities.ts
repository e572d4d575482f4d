import type { MessageEntity } from "grammy/types";
import { addressAfter, fromSpans, type Span } from "../spans.js";

/**
 * A text and its entities as Markdown.
 * @param omitted entities whose words are left out
 */
export function toMarkdown(
  text: string,
  entities: readonly MessageEntity[] = [],
  omitted: readonly MessageEntity[] = [],
): string {
  const endOf = ({ offset, length }: MessageEntity): number => offset + length;
  const edges = new Set([0, text.length, ...entities.flatMap((entity) => [entity.offset, endOf(entity)])]);
  const spans = [...edges]
    .sort((a, b) => a - b)
    .flatMap((start, index, sorted): Span[] => {
      const end = sorted[index + 1] ?? start;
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
  return fromSpans(spans);
}
