// A post is rich text: paragraphs of spans.
import { unsupported } from "../message.js";
import { addressAfter, fromSpans, type Span } from "../spans.js";
import { type Fields, fields, list, words } from "./fields.js";
import { fromCardMarkdown } from "./markdown.js";

export function postText({ title, content }: Fields): string {
  const paragraphs = [[{ tag: "text", text: title }], ...list(content).map(list)];
  // Markdown always has a paragraph to itself. The others are read together, as a mark may span them.
  const runs: (string | unknown[])[] = [];
  for (const parts of paragraphs) {
    const markdown = parts.map(fields).find(({ tag }) => tag === "md");
    const last = runs.at(-1);
    if (markdown) runs.push(fromCardMarkdown(words(markdown.text)));
    else if (Array.isArray(last)) last.push({ tag: "text", text: "\n" }, ...parts);
    else runs.push([...parts]);
  }
  return runs
    .map((run) => (Array.isArray(run) ? spansText(run) : run))
    .join("\n")
    .trim();
}

export function spansText(parts: readonly unknown[]): string {
  return fromSpans(parts.map(fields).map(spanOf));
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
