// A post is rich text: paragraphs of spans.
import { addressAfter, fromSpans, type Span } from "../spans.js";
import { type Fields, fields, list, unsupported, words } from "./fields.js";
import { fromCardMarkdown } from "./markdown.js";

export function postText({ title, content }: Fields): string {
  const paragraphs = list(content).map((paragraph) => paragraphText(list(paragraph)));
  return [fromSpans([{ text: words(title) }]), ...paragraphs].join("\n").trim();
}

export function paragraphText(parts: readonly unknown[]): string {
  const spans = parts.map(fields);
  // Markdown always has a paragraph to itself.
  const markdown = spans.find(({ tag }) => tag === "md");
  return markdown ? fromCardMarkdown(words(markdown.text)) : fromSpans(spans.map(spanOf));
}

function spanOf(span: Fields): Span {
  if (span.tag === "code_block")
    return { text: words(span.text).trimEnd(), language: words(span.language).toLowerCase() };
  const styles = list(span.style);
  return {
    text: textOf(span),
    isStruck: styles.includes("lineThrough"),
    isCode: styles.includes("codeInline"),
  };
}

function textOf({ tag, text, href, user_id, user_name, emoji_type }: Fields): string {
  switch (tag) {
    case "a":
      return words(text) + addressAfter(words(text), words(href));
    case "at":
      return words(user_id).startsWith("@_") ? words(user_id) : `@${words(user_name) || words(user_id)}`;
    case "emotion":
      return `[${words(emoji_type)}]`;
    case "hr":
      return "---";
    // The last two are passed on as files.
    case "text":
    case "img":
    case "media":
      return words(text);
    default:
      return words(text) || (words(tag) && unsupported(words(tag)));
  }
}
