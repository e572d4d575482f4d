// Reads a web page for the knowledge index: what the page itself says, without the site around it.
import { type DefaultTreeAdapterTypes, defaultTreeAdapter as tree } from "parse5";
import { head, oneLine } from "../base/text/clip.js";
import { isBoilerplate, isDocsBoilerplate } from "./boilerplate.js";
import { isWaiting, treeToText } from "./html.js";
import { headOf } from "./html-head.js";
import { headAndMain, withoutMenus } from "./html-main.js";
import { attributesOf, descendantsOf, type HtmlElement, parseHtml, textOf } from "./html-tree.js";
import {
  anchorMark,
  isWarningKind,
  RESERVED,
  startsAsWarning,
  WARNING_END,
  WARNING_START,
} from "./landmarks.js";
import { withoutMarks } from "./notation.js";
import { type PageHead, Refusal } from "./problem.js";

type Parent = DefaultTreeAdapterTypes.ParentNode;

const HEADING = /^h[1-6]$/;
const BOXES = /^(?:div|aside|section|blockquote|details)$/;
const QUOTE_SAMPLE_CHARACTERS = 300;
const MAX_SHELL_BYTES = 600;
const MAX_NOTICE_BYTES = 100;
const MOUNT_POINT =
  /<div\s[^<>]{0,200}?\bid=["']?(?:app|root|__next|__nuxt)\b[^<>]{0,200}>\s*<\/div|\$docsify/i;
const ASKS_FOR_SCRIPTS =
  /(?:enable|turn on|requires?|needs?|without|启用|啟用|开启|開啟|需要)\s*javascript|javascript\s*(?:is |must be |to be )?(?:required|enabled|disabled|not (?:available|enabled))/i;

/** The text has the marks of landmarks.ts. */
export function htmlToArticle(source: string): { text: string; head: PageHead } {
  const html = source.replace(RESERVED, "");
  const hasScripts = /<script(?![^<>]{0,200}json)[\s>]/i.test(html);
  const main = headAndMain(html);
  let article = read(main ?? withoutMenus(html));
  if (main && article.text === "" && !hasScripts) article = read(html);
  if (article.head.isRedirect) return article;
  if (isShell(article.text, html, hasScripts)) throw new Refusal("needs_scripts");
  return article;
}

function read(html: string): { text: string; head: PageHead } {
  const page = parseHtml(html);
  const pageHead = headOf(page);
  prune(page);
  markLandmarks(page);
  const text = treeToText(page);
  return { text, head: { ...pageHead, isRedirect: pageHead.isRedirect && text.length < MAX_SHELL_BYTES } };
}

/** Whether it is only the frame that scripts would fill in a browser. */
function isShell(marked: string, html: string, hasScripts: boolean): boolean {
  const text = withoutMarks(marked);
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_SHELL_BYTES) return false;
  if (isWaiting(text)) return hasScripts || ASKS_FOR_SCRIPTS.test(html);
  if (/^#+ /m.test(text)) return bytes < MAX_NOTICE_BYTES && ASKS_FOR_SCRIPTS.test(text);
  return ASKS_FOR_SCRIPTS.test(text) || (hasScripts && MOUNT_POINT.test(html));
}

function prune(page: Parent): void {
  // Whatever its name, what holds the main heading is no menu.
  const needed = new Set<Parent>();
  for (const node of descendantsOf(page)) {
    if (!tree.isElementNode(node) || !/^(?:h1|main)$/.test(node.tagName)) continue;
    for (let at: Parent | null = node; at && !needed.has(at); at = tree.getParentNode(at)) needed.add(at);
  }
  const left: [parent: Parent, isInArticle: boolean][] = [[page, false]];
  for (const [parent, isInArticle] of left) {
    parent.childNodes = parent.childNodes.filter((node) => {
      if (!tree.isElementNode(node)) return true;
      const { tagName: name } = node;
      const attributes = attributesOf(node);
      // A section's id is made of its heading, which may well be "Sidebar".
      const names = HEADING.test(name) || name === "section" ? { ...attributes, id: "" } : attributes;
      const isSurrounding = isBoilerplate(name, names, isInArticle) || isDocsBoilerplate(node, attributes);
      if (name === "title" || (isSurrounding && !needed.has(node))) return false;
      left.push([node, isInArticle || /^(?:main|article)$/.test(name) || attributes.role === "main"]);
      return true;
    });
  }
}

function markLandmarks(page: Parent): void {
  const left: [parent: Parent, isInWarning: boolean][] = [[page, false]];
  for (const [parent, isInWarning] of left) {
    for (const node of parent.childNodes.filter(tree.isElementNode)) {
      const opensWarning = !isInWarning && isWarning(node);
      if (opensWarning) surround(node, WARNING_START, WARNING_END);
      if (node.tagName === "pre") flattenCode(node);
      else if (HEADING.test(node.tagName)) markHeading(node);
      else left.push([node, isInWarning || opensWarning]);
    }
  }
}

function markHeading(heading: HtmlElement): void {
  const id = anchorOf(heading);
  for (const node of descendantsOf(heading)) {
    if (tree.isElementNode(node) && isPermalink(node)) node.childNodes = [];
  }
  surround(heading, "", anchorMark(id ?? ""));
}

function isPermalink(element: HtmlElement): boolean {
  const { href = "", class: names = "" } = attributesOf(element);
  if (element.tagName !== "a" || !href.includes("#")) return false;
  const text = oneLine(textOf(element));
  return (
    !/[\p{L}\p{N}]/u.test(text) || (/anchor|permalink/.test(names) && /^(?:Section titled|link$)/.test(text))
  );
}

/** Its own id, one inside it, or that of the section that it opens. */
function anchorOf(heading: HtmlElement): string | undefined {
  const inside = [heading, ...descendantsOf(heading)].filter(tree.isElementNode).map(attributesOf);
  const section = heading.parentNode;
  const isFirst = section?.childNodes.find((node) => !/^(?:#|span$|a$)/.test(node.nodeName)) === heading;
  const around = isFirst && section && tree.isElementNode(section) ? [attributesOf(section)] : [];
  return [...inside, ...around].map(({ id, name }) => id || name).find(Boolean);
}

function isWarning(element: HtmlElement): boolean {
  if (!BOXES.test(element.tagName)) return false;
  const attributes = attributesOf(element);
  if (isWarningKind(`${attributes.class} ${attributes["data-callout-type"]}`)) return true;
  if (element.tagName !== "blockquote") return false;
  let opening = "";
  for (const node of descendantsOf(element, /^blockquote$/)) {
    if (tree.isTextNode(node)) opening += head(node.value, QUOTE_SAMPLE_CHARACTERS);
    if (opening.length >= QUOTE_SAMPLE_CHARACTERS) break;
  }
  return startsAsWarning(oneLine(opening));
}

/** Writes into the first and the last of an element's words, so that the marks add no lines. */
function surround(element: HtmlElement, before: string, after: string): void {
  const texts = [...descendantsOf(element, /^(?:svg|style|script|math)$/)]
    .filter(tree.isTextNode)
    .filter(({ value }) => value.trim() !== "");
  const [first, last] = [texts[0], texts.at(-1)];
  if (!first || !last) return;
  first.value = first.value.replace(/\S/, (letter) => before + letter);
  const words = last.value.trimEnd();
  last.value = words + after + last.value.slice(words.length);
}

/** Highlighters make an element of each line, and end it with a break, a newline or nothing. */
function flattenCode(code: HtmlElement): void {
  const pieces: string[] = [];
  for (const node of descendantsOf(code, /^(?:svg|style|script)$/)) {
    const startsLine = node.nodeName === "div" && !(pieces.at(-1) ?? "\n").endsWith("\n");
    if (tree.isTextNode(node)) pieces.push(node.value);
    else if (node.nodeName === "br" || startsLine) pieces.push("\n");
  }
  code.childNodes = [];
  tree.insertText(code, pieces.join("").trimEnd());
}
