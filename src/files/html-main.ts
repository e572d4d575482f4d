// A docs site repeats its whole sidebar in every page. Parsing that would take most of a sync's time,
// so it is cut out of the source first.

/** What looks like a tag in these is none. */
const UNPARSED = String.raw`<!--[^]*?(?:-->|$)|<(script|style|textarea|template|noscript)[\s>][^]*?(?:</\1|$)`;
const BODY = new RegExp(String.raw`${UNPARSED}|<body[\s>]`, "gi");
const MAIN = new RegExp(
  String.raw`${UNPARSED}|<main(?=[\s>])|role=["']?main\b(?<=<[a-z]+\s[^<>]{0,500})`,
  "gi",
);

/** A page with only its head and its main element. Undefined unless it has exactly one. */
export function headAndMain(html: string): string | undefined {
  const marker = find(html, MAIN, 0).next().value;
  if (!marker) return undefined;
  const start = html.lastIndexOf("<", marker.index);
  const name = /[a-z]+/i.exec(html.slice(start))?.[0] ?? "";
  const end = spansOf(html, name, start).next().value?.end ?? html.length;
  if (find(html, MAIN, end).next().value) return undefined;
  const before = html.slice(0, start);
  const head = before.slice(0, find(before, BODY, 0).next().value?.index);
  return `${withoutMenus(head)}<body>${withoutMenus(html.slice(start, end))}`;
}

export function withoutMenus(html: string): string {
  const menus = [...spansOf(html, "nav", 0)];
  return [0, ...menus.map(({ end }) => end)].map((from, at) => html.slice(from, menus[at]?.start)).join(" ");
}

/** The outermost elements of a name that are closed. */
function* spansOf(
  html: string,
  name: string,
  from: number,
): Generator<{ start: number; end: number }, undefined> {
  const tags = new RegExp(String.raw`${UNPARSED}|<${name}[\s>]|</${name}\s*>`, "gi");
  let [depth, start] = [0, 0];
  for (const { 0: tag, index } of find(html, tags, from)) {
    if (!tag.startsWith("</")) {
      if (depth++ === 0) start = index;
    } else if (depth > 0 && --depth === 0) yield { start, end: index + tag.length };
  }
}

function* find(html: string, pattern: RegExp, from: number): Generator<RegExpExecArray, undefined> {
  pattern.lastIndex = from;
  for (const match of html.matchAll(pattern)) if (!match[1] && !match[0].startsWith("<!--")) yield match;
}
