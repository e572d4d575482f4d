// Only a few plain fields are wanted, and a page whose YAML is faulty must still be read. So no parser is used.
import { oneLine } from "../../base/text/clip.js";

const MAX_CHARACTERS = 50_000;
/** YAML or TOML. Without a field at its start, after any comments, it is text between two rules. */
const FRONT_MATTER =
  /^\s*(---|\+\+\+)[ \t]*\n(?:(?:(?:#.*|[ \t]*)\n){0,50}["']?[\p{L}\w.$-]+["']? *[:=][\s\S]*?\n|\n*)(?:\1|\.\.\.)[ \t]*(?:\n|$)/u;

/** With its fences. Empty if there is none. */
export function frontMatterOf(text: string): string {
  return FRONT_MATTER.exec(text.slice(0, MAX_CHARACTERS))?.[0] ?? "";
}

/** A field at the top level, which may go on over indented lines. */
export function fieldOf(frontMatter: string, name: string): string | undefined {
  const field = new RegExp(String.raw`^["']?${name}["']? *[:=](.*(?:\n[ \t]+.*)*)`, "im");
  const value = field.exec(frontMatter)?.[1];
  // Fields of its own make it a map, such as a title in each language.
  return value === undefined || /^ *\n\s*[\w-]+: /.test(value) ? undefined : scalarOf(value) || undefined;
}

/** VitePress and VuePress draw a home page from its front matter alone. */
export function homePageOf(frontMatter: string): string {
  if (fieldOf(frontMatter, "layout") !== "home" && fieldOf(frontMatter, "home") !== "true") return "";
  const fields = frontMatter.matchAll(/^(?:[ -]+(?:name|text|title|details)| *(?:tagline|heroText)):(.+)/gm);
  return [...fields].map(([, value = ""]) => `${scalarOf(value)}\n\n`).join("");
}

function scalarOf(source: string): string {
  const value = oneLine(source);
  const [, double, single] = /^"((?:[^"\\]|\\.)*)"|^'((?:[^']|'')*)'/.exec(value) ?? [];
  return (
    double?.replace(/\\u([\da-f]{4})|\\(.)/gi, (_, code, letter) => letter ?? JSON.parse(`"\\u${code}"`)) ??
    single?.replaceAll("''", "'") ??
    value.replace(/^[>|][+-]?(?: |$)| #.*/g, "")
  );
}
