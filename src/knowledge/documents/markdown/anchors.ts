import { head } from "../../../base/text/clip.js";
import { anchorMark } from "../../../files/landmarks.js";
import { findHeadings, withoutFormatting } from "../headings.js";
import { decodeEntities } from "./entities.js";
import { withoutTags } from "./tags.js";

const MAX_LINE_CHARACTERS = 1000;
/** `{#id}`, `{: #id .class }` and `[#id]` at a heading's end, and Docusaurus's comments. */
const DECLARED =
  /\\?(?:\{:? ?(?:\.[\w-]+ )*#([^\s{}]+)[^{}]*\}|\[#([\w-]+)\]|(?:\{\/\*|<!--) ?#([\w-]+) ?(?:\*\/\}|-->))[ #]*$/;
const NAMED = /<(?:a|span) [^<>]*?\b(?:id|name)=["']([^"']+)/;
const LINK = /(!?)\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g;

/** Marks each heading with the id that it declares, or else with the one that GitHub would give it. */
export function markAnchors(prose: string, restore: (text: string) => string): string {
  const counts = new Map<string, number>();
  const pieces: string[] = [];
  let from = 0;
  for (const { title, start, end } of findHeadings(prose)) {
    if (title.length > MAX_LINE_CHARACTERS) continue;
    const declared = DECLARED.exec(title);
    const written = title.slice(0, declared?.index).trimEnd().replace(/ #+$/, "");
    const words = written.replace(LINK, (_, isPicture, label) => (isPicture ? "" : label)).trimEnd();
    let id = declared?.slice(1).find(Boolean) ?? NAMED.exec(title)?.[1];
    // What a template writes is not known, and "#标题" is a heading only to its writer.
    if (id === undefined && !/\{[{%]/.test(words) && !/^ *#+[^\s#]/.test(prose.slice(start, end))) {
      const slug = slugOf(restore(decodeEntities(withoutTags(words))));
      const count = counts.get(slug) ?? 0;
      counts.set(slug, count + 1);
      id = count > 0 && slug ? `${slug}-${count}` : slug;
    }
    const lineEnd = start + (prose.slice(start, end).split("\n", 1)[0]?.length ?? 0);
    pieces.push(prose.slice(from, lineEnd - title.length), words, anchorMark(restore(id ?? "")));
    from = lineEnd;
  }
  return pieces.join("") + prose.slice(from);
}

export function slugOf(heading: string): string {
  const words = withoutFormatting(head(heading, MAX_LINE_CHARACTERS)).trim().toLowerCase();
  return words.replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "").replaceAll(" ", "-");
}
