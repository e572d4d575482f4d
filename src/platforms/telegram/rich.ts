// A rich message is a tree of blocks and has no `text`. Here it is read as Markdown-like text.
import type { RichBlock, RichMessage, RichText } from "grammy/types";
import { STRUCK } from "../../base/text/find-marks.js";
import { lines, quoted } from "../../base/text/markdown.js";
import { hidden, inlineCode, marked } from "../../base/text/marks.js";
import { addressAfter, withGapAfterLink } from "../spans.js";

function inline(text: RichText | undefined): string {
  if (typeof text !== "object") return text ?? "";
  if (Array.isArray(text))
    return text
      .map(inline)
      .map((part, index, all) => withGapAfterLink(part, all[index + 1]))
      .join("");
  if (text.type === "custom_emoji") return text.alternative_text;
  if (text.type === "mathematical_expression") return `$${text.expression}$`;
  if (text.type === "button") return inline(text.button.text);
  const words = "text" in text ? inline(text.text) : "";
  if (text.type === "spoiler") return hidden(words);
  if (text.type === "strikethrough") return marked(words, STRUCK);
  if (text.type === "code") return inlineCode(words);
  return text.type === "url" ? words + addressAfter(words, text.url) : words;
}

function blockText(block: RichBlock): string {
  switch (block.type) {
    case "heading":
      return `${"#".repeat(block.size)} ${inline(block.text)}`;
    case "pre":
      return `\`\`\`${block.language ?? ""}\n${inline(block.text)}\n\`\`\``;
    case "blockquote":
      return quoted(lines([...block.blocks.map(blockText), inline(block.credit)]));
    case "mathematical_expression":
      return `$$${block.expression}$$`;
    case "list":
      return lines(
        block.items.map(({ label, has_checkbox, is_checked, blocks }) => {
          const box = has_checkbox ? `[${is_checked ? "x" : " "}] ` : "";
          return `${label} ${box}${lines(blocks.map(blockText)).replaceAll("\n", "\n  ")}`;
        }),
      );
    case "table":
      return lines([
        inline(block.caption),
        ...block.cells.map((row) => row.map(({ text }) => inline(text)).join(" | ")),
      ]);
    case "map":
      return lines([
        `[Location: ${block.location.latitude}, ${block.location.longitude}]`,
        inline(block.caption?.text),
      ]);
    default:
      return lines([
        "summary" in block && inline(block.summary),
        "text" in block && inline(block.text),
        "blocks" in block && lines(block.blocks.map(blockText)),
        "caption" in block && inline(block.caption?.text),
        "credit" in block && inline(block.credit),
      ]);
  }
}

export function richText({ blocks }: RichMessage): string {
  return lines(blocks.map(blockText));
}

/** The blocks at every depth, in the order they are read. */
export function allBlocks(blocks: readonly RichBlock[]): RichBlock[] {
  return blocks.flatMap((block) => {
    if (block.type === "list") return block.items.flatMap((item) => allBlocks(item.blocks));
    return "blocks" in block ? allBlocks(block.blocks) : block;
  });
}
