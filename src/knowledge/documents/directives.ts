// How each docs generator writes an include, and how it chooses a part of the file.
import { codeFinder, findHeadings } from "./headings.js";
import { slugOf } from "./markdown/anchors.js";

export interface Directive {
  start: number;
  end: number;
  file: string;
  /** Otherwise the path starts at the page's folder. */
  isFromRoot: boolean;
  /** The file becomes a code block. */
  isCode?: boolean;
  /** It stands in a code block, and stays as it is if there is no such file. */
  mayBeExample?: boolean;
  /** What each further line is indented by. */
  indent: string;
  /** Undefined if the file has no such part. */
  choose(text: string): string | undefined;
}

type Target = Omit<Directive, "start" | "end" | "indent">;

const DIRECTIVE = new RegExp(
  [
    // Inline code and escapes are passed over.
    /(?<!`)(?<ticks>`{1,3})(?!`).{1,500}?(?<!`)\k<ticks>(?!`)|\\\{\{#/,
    /\{\{ ?#(?<command>include|rustdoc_include|playground) (?<mdBook>[^{}\n]{1,500})\}\}/,
    /<!-- ?@include:(?<vitePress>[^<>\n]{1,500})-->/,
    /^(?<lead>[ \t]{0,40})(?:<<< ?(?<snippet>[@./\w][^\n]{0,500})$|-+8<-+ +["'](?<mkDocs>[^"'\n]{1,500})["'])/,
    /^(?<listLead>[ \t]{0,40})-+8<-+\n(?<list>(?:[^<\n]{0,500}\n){1,50}?)[ \t]*-+8<-+$/,
    /<(?<component>[A-Z]\w{0,100}) ?\/>/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);
const MDX_IMPORT = /^import ([A-Z]\w*) from ["']([^"'\n]+\.mdx?)["']/gm;
/** The comments that open and close a named part of a file. */
const PART_MARK =
  /\bANCHOR(?<ends>_END)?: *(?<anchor>[\w-]+)|^\W{0,40}#?(?<endsRegion>end)?region\b *(?<region>[\w-]*)|8<-+ \[(?<edge>start|end):(?<section>[\w-]+)\]/;

export function* findDirectives(text: string): Generator<Directive> {
  const isInCode = codeFinder(text, 0);
  const partials = partialsIn(text);
  for (const { 0: written, index, groups = {} } of text.matchAll(DIRECTIVE)) {
    const { command, mdBook, vitePress, snippet, mkDocs, list, component } = groups;
    const indent = groups.lead ?? groups.listLead ?? "";
    const span = { start: index + indent.length, end: index + written.length, indent };
    const partial = partials.get(component);
    if (mdBook) yield { ...span, ...fromMdBook(mdBook), isCode: command === "playground" };
    else if (vitePress) yield { ...span, ...fromVitePress(vitePress), mayBeExample: isInCode(index) };
    else if (snippet?.includes(".") && !isInCode(index)) yield { ...span, ...fromSnippet(snippet) };
    else if (mkDocs) yield { ...span, ...fromMkDocs(mkDocs) };
    else if (partial && !isInCode(index)) yield { ...span, ...fromVitePress(partial.replace(/^@site/, "@")) };
    else if (list) yield* fromList(list, span);
  }
}

/** The Markdown files that MDX imports, by the names of their components. */
function partialsIn(text: string): Map<string | undefined, string | undefined> {
  const isInCode = codeFinder(text, 0);
  const imports = [...text.matchAll(MDX_IMPORT)].filter(({ index }) => !isInCode(index));
  return new Map(imports.map(([, name, file]) => [name, file]));
}

/** `file.rs`, `file.rs:2`, `file.rs:2:10`, `file.rs::10` or `file.rs:name`. */
function fromMdBook(argument: string): Target {
  const [file = "", from = "", to] = (argument.trim().split(" ")[0] ?? "").split(":");
  return { file, isFromRoot: false, choose: (text) => partOf(text, from, to ?? from) };
}

/** `./file.md`, `@/file.md#name` or `file.md{3,10}`. */
function fromVitePress(argument: string): Target {
  const [, path = "", name, from = "", to = ""] =
    /^(.*?)(?:#([^\s#{]+))?(?:\{(\d*),(\d*)\})?$/.exec(argument.trim()) ?? [];
  const choose = (text: string): string | undefined => {
    const part = name ? (namedPart(text, name) ?? sectionOf(text, name)) : text;
    return part && (from || to) ? partOf(part, from, to) : part;
  };
  return { file: path.replace(/^@?\/|^@/, ""), isFromRoot: /^[@/]/.test(path), choose };
}

/** What follows the path in braces and brackets only highlights lines and names the block. */
function fromSnippet(argument: string): Target {
  return { ...fromVitePress(argument.replace(/\{.*| \[.*/, "")), isCode: true };
}

/** `file.md`, `file.md:3`, `file.md:3:10`, `file.md:1:3,7:9` or `file.md:name`. */
function fromMkDocs(argument: string): Target {
  const [, file = "", ranges = ""] = /^(.*?)(?::([\w:,-]*))?$/.exec(argument.trim()) ?? [];
  const choose = (text: string): string | undefined => {
    const parts = ranges.split(",", 10).map((range) => partOf(text, ...range.split(":", 2)));
    return parts.includes(undefined) ? undefined : parts.join("\n");
  };
  return { file, isFromRoot: true, choose };
}

/** A file on each line, between two marks. The first takes in the opening mark, and the last the closing one. */
function* fromList(list: string, span: Pick<Directive, "start" | "end" | "indent">): Generator<Directive> {
  const files = list.split("\n").filter((line) => /^\s*[^\s;]/.test(line));
  for (const [at, file] of files.entries()) {
    const target = fromMkDocs(file);
    const choose = (text: string): string | undefined => target.choose(text)?.concat("\n");
    yield { ...span, start: at === 0 ? span.start : span.end, ...target, choose };
  }
}

/** A range of lines counted from 1, or the part that `from` names. */
function partOf(text: string, from = "", to = ""): string | undefined {
  if (!/^\d*$/.test(from)) return namedPart(text, from);
  const lines = text.split("\n").slice(Math.max(0, Number(from) - 1), Number(to) || undefined);
  return lines.length > 0
    ? lines.filter((line) => !/ANCHOR|8</.test(markIn(line)?.mark ?? "")).join("\n")
    : undefined;
}

function namedPart(text: string, name: string): string | undefined {
  let kept: string[] | undefined;
  let depth = 0;
  for (const line of text.split("\n")) {
    const found = markIn(line);
    if (!found) kept?.push(line);
    else if (!kept) kept = found.name === name && !found.isEnd ? [] : undefined;
    else if (!found.isEnd) depth++;
    // A region's end need not repeat its name.
    else if (found.name === name || (found.name === "" && depth === 0)) break;
    else depth--;
  }
  return kept?.join("\n");
}

function markIn(line: string): { mark: string; name: string; isEnd: boolean } | undefined {
  const { 0: mark = "", groups } = PART_MARK.exec(line) ?? {};
  // A line of code may well start with a variable called "region".
  if (!groups || (groups.region !== undefined && !mark.includes("#"))) return undefined;
  const name = groups.anchor ?? groups.region ?? groups.section ?? "";
  return { mark, name, isEnd: Boolean(groups.ends ?? groups.endsRegion ?? groups.edge === "end") };
}

/** What stands under the heading that has this anchor. */
function sectionOf(text: string, anchor: string): string | undefined {
  const headings = [...findHeadings(text)];
  const own = headings.find(({ title }) => title.includes(`{#${anchor}}`) || slugOf(title) === anchor);
  const next = own && headings.find(({ start, level }) => start > own.start && level <= own.level);
  return own && text.slice(own.end, next?.start);
}
