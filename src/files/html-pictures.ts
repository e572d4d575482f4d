import { clip } from "../base/text/clip.js";
import type { Attributes, HtmlElement } from "./html-tree.js";
import { PICTURE_MARK } from "./notation.js";

const PICTURES = /^(?:img|object|embed)$/;
/** These are mostly icons, effects and trackers, so only large ones count. */
const IF_LARGE = /^(?:svg|canvas|iframe|video)$/;
const DECORATIONS = /(?<![a-z])(?:icons?|logo|avatar|emoji|badge|bullet|spacer|divider|spinner)(?![a-z])/i;
const FILE_NAME = /\.(?:png|jpe?g|gif|webp|svg|bmp)$/i;
const MAX_LINE_PIXELS = 5;
const MAX_ICON_PIXELS = 48;
const MIN_LARGE_PIXELS = 200;
const MAX_ALT_CHARACTERS = 500;

/** A picture's mark and description. Empty for a decoration, and for any other element. */
export function pictureToText(element: HtmlElement, attributes: Attributes): string {
  const { tagName } = element;
  if (!PICTURES.test(tagName) && !IF_LARGE.test(tagName)) return "";
  const description = (attributes.alt ?? attributes["aria-label"] ?? "").trim();
  const alt = FILE_NAME.test(description) ? "" : clip(description, MAX_ALT_CHARACTERS);
  if (!isDecoration(element, attributes)) return ` ${PICTURE_MARK} ${alt && `(${alt}) `}`;
  // An emoji is a character, and an icon that fills a cell is its value.
  return /^\p{Extended_Pictographic}\P{L}*$/u.test(alt) || isAloneIn(element, /^td$/) ? alt : "";
}

function isDecoration(element: HtmlElement, attributes: Attributes): boolean {
  const { role = "", alt, id, src = "" } = attributes;
  if (/^(?:presentation|none)$/.test(role) || attributes["aria-hidden"] === "true") return true;
  const sides = ["width", "height"].flatMap((side) => pixelsOf(side, attributes) ?? []);
  if (sides.some((side) => side <= MAX_LINE_PIXELS)) return true;
  if (sides.length > 0 && sides.every((side) => side <= MAX_ICON_PIXELS)) return true;
  // Until a script has run, the source may be a placeholder.
  const source = attributes["data-src"] ?? src;
  const fileName = source.startsWith("data:") ? "" : source.split("/").at(-1);
  if (DECORATIONS.test([attributes.class, id, fileName].join()) || /\blogo$/i.test(alt ?? "")) return true;
  if (sides.some((side) => side >= MIN_LARGE_PIXELS)) return false;
  // An empty alt declares a decoration, but editors also give one to every picture in an article.
  return IF_LARGE.test(element.tagName) || (alt === "" && !isAloneIn(element, /^(?:p|figure)$/));
}

function pixelsOf(side: string, attributes: Attributes): number | undefined {
  const styled = new RegExp(`(?<![\\w-])${side}\\s*:([^;]*)`, "i").exec(attributes.style ?? "")?.[1];
  const pixels = /^\s*([\d.]+)(?:px)?\s*(?:!|$)/.exec(styled ?? attributes[side] ?? "")?.[1];
  return pixels === undefined ? undefined : Number(pixels);
}

function isAloneIn({ parentNode }: HtmlElement, parents: RegExp): boolean {
  const isBlank = (node: object): boolean => !("value" in node) || String(node.value).trim() === "";
  return parentNode !== null && parents.test(parentNode.nodeName) && parentNode.childNodes.every(isBlank);
}
