import { oneLine, wellFormed } from "../../../base/text/clip.js";
import { RESERVED, WARNING_END, WARNING_START } from "../../../files/landmarks.js";
import { markAnchors } from "./anchors.js";
import { markCallouts } from "./callouts.js";
import { CodeScanner } from "./code.js";
import { decodeEntities } from "./entities.js";
import { replaceTags } from "./tags.js";

const MAX_ADDRESS_LENGTH = 300;
/** Mintlify puts this before each page that it serves as Markdown. */
const INDEX_NOTICE = /^\s*> (?:#+ )?Documentation Index\n(?:>.*\n?){1,10}/;
const HTML_HEADING = /<h([1-6])(\s[^<>]*)?>((?:[^<]+(?![^<])|<(?!\/?h[1-6])){0,100})<\/h\1>/gi;
const HTML_LINK = /<a\s(?:[^<>]{0,200}\s)?href=["'](https?:[^"'\s<>]+)["'][^<>]*>([^<>[\]\n]+)<\/a>/gi;
const TARGET = String.raw`\(((?:[^()\n]+(?![^()\n])|\([^()\n]*\)){0,20})\)`;
const PICTURE = new RegExp(String.raw`!\[([^[\]]*)\](?:${TARGET}|\[[^[\]]*\])`, "g");
const LINK = new RegExp(String.raw`\[((?:[^[\]]+(?![^[\]])|\[[^[\]]*\]){0,20})\]${TARGET}`, "g");
const DEFINITION = /^ {0,3}\[(?!\^)[^[\]\n]+\]: *<?((?:[a-z]+:|[#./]|[\w-]+[./][a-z])\S*)(?: +["'(].*)?$/gim;
const UNSEEN = new RegExp(
  [
    // Tables of contents, and mdBook's title of the browser's tab.
    /^(?:\[\[_?toc_?\]\]|\[TOC\]|\{\{#title [^\n]*\}\})$/,
    // Lists of attributes.
    /\{:[^{}\n]{1,200}\}|(?<=[)\]\uFDD5])\{ ?(?:[.#][a-z]|[a-z-]+=)[^{}\n]{0,200}\}|^\{[.#][\w .#-]+\}$/,
    // MkDocs's icons, and JSX's spaces.
    /:(?:material|octicons|fontawesome|simple)-[\w-]+:(?:\{[^{}\n]{0,200}\})?|\{["'] ["']\}|<\/?>/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gim",
);

/** What a reader sees of Markdown as docs generators take it, with the marks of files/landmarks.ts. */
export function withoutMarkup(markdown: string, isMdx: boolean): string {
  const source = markdown.replace(RESERVED, "").replace(INDEX_NOTICE, "");
  const code = new CodeScanner(source, isMdx || /^import .* from ["']@(?:theme|site)\//m.test(source));
  const anchored = markAnchors(withPlainHeadings(code.scan()), code.restore);
  const untagged = replaceTags(markCallouts(anchored).replace(HTML_LINK, "[$2]($1)"));
  const shown = decodeEntities(withoutAddresses(untagged.replace(UNSEEN, "")));
  return wellFormed(code.restore(tidy(shown)));
}

/** Headings in HTML, or indented within a component or a box. */
function withPlainHeadings(prose: string): string {
  return prose
    .replace(HTML_HEADING, (_, level: string, attributes = "", title: string) => {
      const id = /\sid=["']([^"']+)/.exec(attributes)?.[1];
      return `\n${"#".repeat(Number(level))} ${oneLine(title)}${id ? ` {#${id}}` : ""}\n`;
    })
    .replace(/^[ \t]+(?=#{2,6} )/gm, "");
}

/** An address stays only if a member could open it, and it is short enough to quote. */
function withoutAddresses(prose: string): string {
  const isUseful = (address: string): boolean =>
    /^<?(?:https?:\/\/|mailto:)/i.test(address) && address.length <= MAX_ADDRESS_LENGTH;
  return prose
    .replace(PICTURE, "$1")
    .replace(LINK, (link, label: string, target: string) => {
      // Brackets that are followed by a remark in parentheses make no link.
      if (/^[^\s<]+ +[^\s"']/.test(target.trim()) && !/[./]/.test(target)) return link;
      return isUseful(target.trim()) && label.trim() !== "" ? link : label;
    })
    .replace(DEFINITION, (line, address: string) => (isUseful(address) ? line : ""))
    .replace(/\b(?:https?:\/\/|data:\w+\/)[!-~]+/g, (address) =>
      address.length > MAX_ADDRESS_LENGTH + 20 ? `${/^.{0,8}[^/;,]{0,100}/.exec(address)?.[0]}/…` : address,
    );
}

/** Closes the gaps that markup left. A warning's marks move up to its words. */
function tidy(text: string): string {
  return text
    .replace(new RegExp(String.raw`(?<!\s)(\s+)${WARNING_END}`, "g"), `${WARNING_END}$1`)
    .replace(new RegExp(String.raw`${WARNING_START}(\s+)`, "g"), `$1${WARNING_START}`)
    .replace(/(?<![ \t])[ \t]+(?=$|\uFDD0)/gm, "")
    .replace(/^#+(?:\uFDD0.*)?$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
