// HTML, JSX and templates' tags in Markdown. The tags go, and what they show stays.
import { oneLine } from "../../../base/text/clip.js";
import { isWarningKind, WARNING_END, WARNING_START } from "../../../files/landmarks.js";
import { missingMark } from "../missing.js";
import { labelOf } from "./callouts.js";

/** Without braces, unless they are in a string. A quotation mark with no partner on its line is an apostrophe. */
const SCRIPT = String.raw`[^{}'"]+(?![^{}'"])|'[^'\n]*'|"[^"\n]*"|'(?![^'\n]*')|"(?![^"\n]*")`;
/** A JSX expression, to four levels. */
const BRACES = [1, 2, 3].reduce(
  (inner) => String.raw`\{(?:${SCRIPT}|${inner}){0,500}\}`,
  String.raw`\{(?:${SCRIPT}){0,500}\}`,
);
const ATTRIBUTE = String.raw`\s+(?:([\w:@#.-]+)(?: ?= ?("[^"]*"|'[^']*'|${BRACES}|[^\s"'<>{}=]+))?|${BRACES})`;
const ELEMENT = String.raw`<(?<closes>/?)(?<name>[A-Za-z][\w.-]*)(?<attributes>(?:${ATTRIBUTE}){0,40})\s*(?<empty>/?)>`;
/** Hugo's `{{< name >}}` and `{{% name %}}`, and the `{% name %}` of Jekyll, GitBook and Markdoc. */
const SHORTCODE = String.raw`(?:\{\{[<%]|\{%)-? *(?<ends>/ ?|end)?(?<code>[\w./-]+)(?<settings>\s[^{}]*?)?(?:[>%]\}\}|%\})`;
const TAG = new RegExp(`${ELEMENT}|${SHORTCODE}`, "g");
const ATTRIBUTES = new RegExp(ATTRIBUTE, "g");
const ELEMENTS = new RegExp(ELEMENT, "g");

const NEVER_CLOSED = /^(?:br|hr|wbr|img|p|li|t[rdh]|d[td]|div|center)$/i;
const BLOCKS = /^(?:p|div|d[ltd]|[uo]l|hr|summary|details|section|blockquote|figure|figcaption|center)$/;
/** What stands for an element's opening and closing tags. */
const MARKS = new Map(
  Object.entries({ br: [" ", ""], li: ["\n- ", ""], sup: ["^", ""], del: ["~~", "~~"], s: ["~~", "~~"] }),
);
/** The attributes of a component that are words on the page. */
const SHOWN =
  /^(?:title|label|header|heading|caption|text|summary|description|question|file-?name|alt|term|version)$/i;
/** Those of Mintlify's descriptions of parameters. */
const SHOWN_OF_FIELD = /^(?:name|path|query|body|header|type|default|required|deprecated)$/;
const KIND = /^(?:type|kind|style|color|variant|severity|class(?:Name)?)$/;

type Attributes = [name: string, value: string | undefined][];

interface Tag {
  name: string;
  isClosing: boolean;
  isEmpty: boolean;
  isHtml: boolean;
  attributes: Attributes;
  /** A shortcode's first argument, if it has no name. */
  argument?: string;
}

export function withoutTags(text: string): string {
  const closed = closedNames(text);
  return text.replace(ELEMENTS, (written: string, ...rest) => (parse(rest.at(-1), closed) ? "" : written));
}

export function replaceTags(prose: string): string {
  const closed = closedNames(prose);
  let warning: { name: string; depth: number } | undefined;
  return withTablesAsRows(prose).replace(TAG, (written: string, ...rest) => {
    const tag = parse(rest.at(-1), closed);
    if (!tag) return written;
    if (warning?.name === tag.name && !tag.isEmpty) {
      warning.depth += tag.isClosing ? -1 : 1;
      if (warning.depth === 0) {
        warning = undefined;
        return `${WARNING_END}\n`;
      }
    }
    if (tag.isClosing) return tag.isHtml && BLOCKS.test(tag.name) ? "\n" : (MARKS.get(tag.name)?.[1] ?? "");
    const kinds = tag.attributes.flatMap(([name, value]) => (KIND.test(name) && value) || []);
    const isBox =
      !tag.isEmpty &&
      !/badge|button|tag|label/i.test(tag.name) &&
      (!tag.isHtml || /^(?:div|aside|blockquote)$/.test(tag.name));
    if (warning || !isBox || !isWarningKind([tag.name, tag.argument, ...kinds].join(" ")))
      return shownOf(tag);
    warning = { name: tag.name, depth: 1 };
    const label = shownOf(tag).trim();
    return `\n${WARNING_START}${labelOf(tag.name, "") ? label : labelOf("warning", label)} `;
  });
}

function closedNames(text: string): Set<string> {
  return new Set(text.match(/(?<=<\/)[A-Za-z][\w.-]*(?=\s*>)/g));
}

/** Undefined for what only looks like a tag, as in `Vec<T>` and `<your name>`. */
function parse(groups: Record<string, string | undefined>, closed: ReadonlySet<string>): Tag | undefined {
  const { closes, name = "", attributes = "", empty, ends, code, settings = "" } = groups;
  if (code) {
    const argument = /^\s*(?:"([^"]*)"|([\w./-]+)(?![\w./=-]))/.exec(settings)?.slice(1).find(Boolean);
    const isEmpty = /\/ ?$/.test(settings);
    return {
      name: code,
      isClosing: Boolean(ends),
      isEmpty,
      isHtml: false,
      attributes: attributesIn(settings),
      argument,
    };
  }
  if (!closes && !empty && !closed.has(name) && !NEVER_CLOSED.test(name) && !/=["'{]/.test(attributes))
    return undefined;
  // A type parameter stays one, though the page has a paragraph's closing tag.
  if (/^[A-Z]$/.test(name) && !closed.has(name) && attributes === "" && !empty) return undefined;
  const isHtml = /^[a-z\d]+$/.test(name);
  return {
    name,
    isClosing: Boolean(closes),
    isEmpty: Boolean(empty),
    isHtml,
    attributes: attributesIn(attributes),
  };
}

/** An expression has a value only if it is a literal. */
function attributesIn(written: string): Attributes {
  return [...oneLine(written).replace(/^/, " ").matchAll(ATTRIBUTES)].map(([, name = "", value]) => [
    name,
    value?.replace(/^\{(["'].*["']|[\w.-]+)\}$|^\{.*/, "$1").replace(/^["']|["']$/g, ""),
  ]);
}

function shownOf({ name, isHtml, isEmpty, attributes, argument }: Tag): string {
  const named = new Map(attributes);
  if (isHtml) {
    if (name === "img") return named.get("alt") ?? "";
    return BLOCKS.test(name) ? "\n" : isEmpty && name !== "br" ? "" : (MARKS.get(name)?.[0] ?? "");
  }
  if (/^(?:include\w*|readfile|snippet|partial)$/i.test(name))
    return missingMark(named.get("file") ?? named.get("path") ?? argument ?? name);
  if (name === "embed") return named.get("url") ?? "";
  const isField = /Field$/.test(name);
  const words = attributes.flatMap(([key, value]) => {
    if (!isField) return (SHOWN.test(key) && value) || [];
    return SHOWN_OF_FIELD.test(key)
      ? /^(?:default|required|deprecated)$/.test(key)
        ? `${key} ${value ?? ""}`.trim()
        : (value ?? [])
      : [];
  });
  const fallback = /^(?:tab|details|expand)/i.test(name)
    ? (argument ?? named.get("value") ?? named.get("name"))
    : undefined;
  const label = labelOf(name, words.join(", ") || (fallback ?? ""));
  return label === "" || isEmpty ? label : `${label} `;
}

/** Puts each row of an HTML table on a line, with bars between its cells. */
function withTablesAsRows(prose: string): string {
  return prose
    .replace(/<tr(?:\s[^<>]*)?>((?:[^<]+(?![^<])|<(?!\/?(?:tr|table)\b)){0,5000})/gi, (_, row: string) => {
      const cells = row
        .replace(/<\/?(?:p|div|[uo]l|li)(?:\s[^<>]*)?>/gi, " ")
        .split(/<t[dh](?=[\s>])([^<>]*)>/i);
      const spanned = (at: number): string =>
        " |".repeat(Math.min(20, Number(/colspan=["']?(\d+)/i.exec(cells[at - 1] ?? "")?.[1] ?? 1)));
      return `\n|${cells.map((cell, at) => (at > 0 && at % 2 === 0 ? ` ${oneLine(cell)}${spanned(at)}` : "")).join("")}`;
    })
    .replace(/<\/tr>\s*(?:<\/?t(?:head|body|foot)>\s*){0,2}(?=\n\|)/gi, "");
}
