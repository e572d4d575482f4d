import { setImmediate as nextTick } from "node:timers/promises";
import { Parser } from "htmlparser2";
import { MEBIBYTE } from "../base/bytes.js";
import type { Attributes, HtmlElement } from "./html-tree.js";

const CHUNK = 16_384;
/** This runs in the bot's own process. What comes later in a page stays as it is. */
const MAX_BYTES = 2 * MEBIBYTE;
/** The parser slows with the square of the depth. */
const MAX_DEPTH = 1000;
const TAGS = /^(?:header|footer|aside|dialog)$/;
const ROLES = /^(?:navigation|banner|contentinfo|complementary|search|dialog|alertdialog)$/;
const NAMES =
  /(?:^|\s)(?:(?:site|page|main|top)[-_]?)?(?:nav|navbar|sidebar|footer|breadcrumbs?|cookie[-_](?:banner|notice|consent)|ads?|advertisement)(?:\s|$)/i;
/** The classes that docs generators give to what they put in and around an article. */
const DOCS_CLASSES = new RegExp(
  `(?:^|\\s)(?:${[
    "toc|table-of-contents|on-this-page|theme-doc-toc-\\w+|theme-doc-version-badge|md-sidebar|breadcrumbs?",
    "prev-next(?:-\\w+)?|pagination(?:-links)?|pager|page-nav|rst-footer-buttons|nav-chapters",
    "edit-link|page-edit|page-meta|last-updated|md-content__button|md-source-file|md-feedback|md-top",
    "line-numbers-wrapper|line-numbers-rows|line-number|linenos?|linenodiv|lnt|rouge-gutter",
    "headerlink|hash-link|viewcode-link|sr-only|visually-hidden|skip-link|VPSkipLink",
  ].join("|")})(?:\\s|$)`,
);
const COPY = /copy|clipboard|复制|複製/i;

/** An article's own header, notes and asides are part of what it says. */
export function isBoilerplate(name: string, attributes: Attributes, isInArticle: boolean): boolean {
  if (name === "html" || name === "body") return false;
  if (ROLES.test(attributes.role ?? "")) return true;
  return !isInArticle && (TAGS.test(name) || NAMES.test(`${attributes.id ?? ""} ${attributes.class ?? ""}`));
}

/** Tables of contents, links to the next page, line numbers, copy buttons and the like. */
export function isDocsBoilerplate({ tagName, parentNode }: HtmlElement, attributes: Attributes): boolean {
  const { class: names = "", title, "aria-label": label } = attributes;
  if (tagName === "html" || tagName === "body") return false;
  // A quotation's footer names its author.
  if (tagName === "footer") return !/^(?:blockquote|figure)$/.test(parentNode?.nodeName ?? "");
  if (tagName === "button" && COPY.test(`${names} ${title} ${label}`)) return true;
  // VitePress's label of a code block's language, mdBook's hidden lines, and Hugo's line numbers.
  if (tagName === "span" && /^(?:lang|boring|ln)$/.test(names)) return true;
  return DOCS_CLASSES.test(names);
}

/**
 * A page without its menus, sidebars and footers. In doubt a part stays: if it is never closed, or holds the
 * main heading. It cuts bytes, as tags are ASCII in GBK and Big5 too, and leaves decoding to the reader.
 */
export async function withoutBoilerplate(page: Buffer, signal: AbortSignal): Promise<Buffer> {
  const open: { start: number; isInArticle: boolean; isBoilerplate: boolean }[] = [];
  const cuts: { start: number; end: number }[] = [];
  let lastContentAt = -1;
  const parser = new Parser({
    onopentag(name: string, attributes: Attributes): void {
      const isMain = name === "main" || attributes.role === "main";
      const isInArticle = isMain || name === "article" || (open.at(-1)?.isInArticle ?? false);
      const start = parser.startIndex;
      if (isMain || name === "h1") lastContentAt = start;
      open.push({ start, isInArticle, isBoilerplate: isBoilerplate(name, attributes, isInArticle) });
    },
    onclosetag(_name: string, isImplied: boolean): void {
      const element = open.pop();
      if (!element?.isBoilerplate || isImplied || lastContentAt >= element.start) return;
      while ((cuts.at(-1)?.start ?? -1) > element.start) cuts.pop();
      cuts.push({ start: element.start, end: page.indexOf(">", parser.endIndex) + 1 || page.length });
    },
  });
  for (let at = 0; at < Math.min(page.length, MAX_BYTES) && open.length < MAX_DEPTH; at += CHUNK) {
    parser.write(page.toString("latin1", at, at + CHUNK));
    await nextTick(undefined, { signal });
  }
  const starts = [0, ...cuts.map(({ end }) => end)];
  return Buffer.concat(starts.map((start, index) => page.subarray(start, cuts[index]?.start)));
}
