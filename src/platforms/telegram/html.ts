// Markdown as the HTML that Telegram takes. Whatever has no tag there stays text.
import { Marked, type MarkedToken, type Token, type TokenizerExtension, type Tokens } from "marked";
import { SPOILER, STRUCK } from "../../base/text/find-marks.js";
import { MARKS } from "./marks.js";
import { withoutPings } from "./pings.js";
import { MOST_ENTITIES, withSentinels, withTags } from "./sentinels.js";

/** A bound on parsing work, equal to 200 formatted spans in one paragraph that fills a message. */
const MOST_SCANNED = 400_000;
/** Links by reference repeat their address, so a short text could give any amount. */
const LONGEST_HTML = 64_000;

/** A noncharacter that stands for a space. */
const INDENT = "\ufdd4";

const scanned = new WeakMap<object, number>();

/** The parser may read to the end of the paragraph from every opening mark, which is quadratic. */
const SCAN_LIMIT: TokenizerExtension = {
  name: "scanLimit",
  level: "inline",
  tokenizer(source: string): undefined {
    if (!/^[*_~$]/.test(source)) return;
    const total = (scanned.get(this.lexer) ?? 0) + source.length;
    if (total > MOST_SCANNED) throw new RangeError("Too many marks");
    scanned.set(this.lexer, total);
  },
};

const markdown = new Marked({
  extensions: [...MARKS, SCAN_LIMIT],
  // Telegram has no tables, and the parser would fill every row up to the width of the first.
  tokenizer: { table: (): undefined => undefined },
});

export function escapeHtml(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;");
}

export function toHtml(text: string): string {
  const unformatted = (): string => withTags(prose(withSentinels(text, [SPOILER])));
  try {
    const source = withIndentsKept(withSentinels(text, [SPOILER, STRUCK]));
    const html = withTags(blocks(markdown.lexer(source)).trimEnd()).replaceAll(INDENT, " ");
    const losesMarks = /<(tg-spoiler|s)>/.test(html) && html.split("</").length > MOST_ENTITIES;
    return html.length > LONGEST_HTML || losesMarks ? unformatted() : html;
  } catch {
    // Too many marks, or nested deeper than the stack goes.
    return unformatted();
  }
}

/** The parser drops the indentation of pasted code. Beside lists and fences, indentation is Markdown's own. */
function withIndentsKept(text: string): string {
  if (/^[ \t]*(?:[-*+] |\d+[.)] |>|```|~~~)/m.test(text)) return text;
  return text.replace(/(?<=\n) +(?=\S)/g, (spaces) => INDENT.repeat(spaces.length));
}

/** For places that show no formatting. */
export function toPlainText(text: string): string {
  return toHtml(text)
    .replace(/<[^>]*>/g, (tag) => (/^<\/?s>/.test(tag) ? STRUCK : ""))
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&");
}

function prose(text: string): string {
  return escapeHtml(withoutPings(text));
}

/** Blocks keep the line breaks that their author put between them. */
function blocks(tokens: readonly Token[], indent = ""): string {
  return tokens
    .map((token, index) => {
      if (token.type === "space") return token.raw.replace(/[^\n]/g, "");
      const html = block(token as MarkedToken, indent);
      const breaks = /(?<!\n)\n*$/.exec(token.raw)?.[0];
      const next = tokens[index + 1];
      return html + (breaks || (next && next.type !== "space" && token.type !== "checkbox" ? "\n" : ""));
    })
    .join("");
}

function block(token: MarkedToken, indent: string): string {
  switch (token.type) {
    case "heading":
      return `<b>${spans(token.tokens)}</b>`;
    case "paragraph":
      return spans(token.tokens);
    case "code": {
      const language = /^[\w+#-]+/.exec(token.lang ?? "")?.[0];
      const code = escapeHtml(token.text);
      return language ? `<pre><code class="language-${language}">${code}</code></pre>` : `<pre>${code}</pre>`;
    }
    case "blockquote":
      // Telegram's quotes do not nest.
      return `<blockquote>${blocks(token.tokens)
        .replace(/<\/?blockquote>/g, "")
        .trimEnd()}</blockquote>`;
    case "list":
      return token.items
        .map((item, index) => {
          const marker = token.ordered ? `${Number(token.start) + index}.` : "•";
          return `${indent}${marker} ${blocks(item.tokens, `${indent}  `).trimEnd()}`;
        })
        .join(token.loose ? "\n\n" : "\n");
    case "hr":
      return "———";
    default:
      return span(token).replace(/(?<!\n)\n+$/, "");
  }
}

function spans(tokens: readonly Token[]): string {
  return tokens
    .map((token) => (token.type === "address" ? address(token.raw) : span(token as MarkedToken)))
    .join("");
}

function address(raw: string): string {
  const href = /^www/i.test(raw) ? `https://${raw}` : raw;
  return `<a href="${escapeHtml(href)}">${prose(raw)}</a>`;
}

function span(token: MarkedToken): string {
  switch (token.type) {
    case "strong":
      return `<b>${spans(token.tokens)}</b>`;
    case "em":
      return `<i>${spans(token.tokens)}</i>`;
    case "del":
      // A single tilde is far more often a range, as in 3~5.
      return token.raw.startsWith("~~") ? `<s>${spans(token.tokens)}</s>` : `~${spans(token.tokens)}~`;
    case "codespan":
      return `<code>${escapeHtml(token.text)}</code>`;
    case "link":
    case "image":
      return link(token);
    case "br":
      return "\n";
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "escape":
      return prose(token.text);
    case "text":
      return token.tokens ? spans(token.tokens) : prose(token.raw);
    default:
      return prose(token.raw);
  }
}

/** Only the web is linked: a tg:// link can mention a member. */
function link({ raw, href, tokens }: Tokens.Link | Tokens.Image): string {
  // Telegram finds bare addresses itself. An @ in one is encoded, which keeps it working.
  if (/^(https?:\/\/|www\.)/i.test(raw)) return prose(raw.replaceAll("/@", "/%40"));
  if (!/^https?:\/\//i.test(href)) return prose(raw);
  const label = spans(tokens).replace(/<\/?(a|code)\b[^>]*>/g, "");
  return `<a href="${escapeHtml(href)}">${label || prose(href)}</a>`;
}
