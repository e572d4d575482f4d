// Sets code aside, so that nothing later takes it for markup, and drops what is never shown.
// A Markdown lexer does not serve here: it takes MDX's and MkDocs's indented prose for code, and
// a code block that follows a tag for HTML.
import { FENCE, fenced } from "../../../base/text/fences.js";
import { decodeEntities } from "./entities.js";

const PLACEHOLDER = /\uFDD4(\d+)\uFDD5/g;
const OPENING = new RegExp(
  [
    String.raw`^(?<lead>[ \t>]*(?:[-*+] +|\d{1,9}[.)] +)?)${FENCE.source}(?<info>.*)`,
    /(?<literal>\\[\\`<>{_*]|(?<!`)(?<ticks>`{1,10})(?!`)(?:(?!\n[ \t>]{0,40}(?:\n|```))[\s\S]){1,2000}?(?<!`)\k<ticks>(?!`))/
      .source,
    /<!--(?! ?#[\w-]+ ?-->)|\{\/\*(?! ?#[\w-]+ ?\*\/)|\{%-? ?(?:comment|raw) ?-?%\}/.source,
    /(?:\{%|\{\{[<%]) ?highlight\b[^\n{}]{0,200}\}\}?/.source,
    /<(?<element>script|style|svg|pre|code)(?:\s[^<>]{0,2000})?(?<!\/)>/.source,
    /^(?<module>import|export) |^(?<indent>(?= {4}|\t))/.source,
  ].join("|"),
  "gm",
);
const CLOSING_FENCE = /^([ \t>]*)(`{3,}|~{3,})[ \t]*$/gm;
const IMPORT = /import (?:[\w\s{},*$]{1,1000} from )?["'][^"'\n]+["'];?[ \t]*$/my;
const EXPORT = /export (?:const|let|var|function|default|async|class|\{)/y;
/** A statement ends before the first paragraph that is neither indented nor closes a bracket. */
const STATEMENT_END = /\n\n(?=[^\s)\]}])/g;

interface Step {
  shown: string;
  end: number;
}

export class CodeScanner {
  readonly #code: string[] = [];
  /** Endings that the rest of the text lacks. Looking for them again would take quadratic time. */
  readonly #missing = new Set<string>();
  /** The closing fence of a block of Docusaurus's whose content is not code. */
  #unwrapped: string | undefined;

  constructor(
    private readonly text: string,
    private readonly isMdx: boolean,
  ) {}

  /** Puts the code back in the place of each placeholder. */
  readonly restore = (prose: string): string =>
    prose.replace(PLACEHOLDER, (_, at) => this.#code[Number(at)] ?? "");

  /** The prose, with a placeholder for each piece of code. */
  scan(): string {
    const pieces: string[] = [];
    const openings = new RegExp(OPENING);
    let from = 0;
    for (let match = openings.exec(this.text); match; match = openings.exec(this.text)) {
      const step = this.#step(match);
      if (step) {
        pieces.push(this.text.slice(from, match.index), step.shown);
        from = step.end;
      }
      openings.lastIndex = Math.max(step?.end ?? 0, match.index + 1);
    }
    return pieces.join("") + this.text.slice(from);
  }

  #step({ 0: opening, index: start, groups = {} }: RegExpExecArray): Step | undefined {
    const { lead = "", fence, info = "", literal, element, module, indent } = groups;
    const end = start + opening.length;
    if (fence) return this.#fenced(lead, fence, info.trim(), start, end);
    if (literal) return { shown: this.#setAside(literal.replace(/^\\(?=[<>{_*])/, "")), end };
    if (module) return this.#statement(start);
    if (indent !== undefined) return this.#indented(start);
    if (element === "pre") return this.#until(/<\/pre>/g, end, (html) => this.#block(codeIn(html)));
    if (element === "code")
      return this.#until(/<\/code>/g, end, (html) => this.#setAside(`\`${codeIn(html)}\``));
    if (element) {
      // In the middle of a sentence, it is being talked about.
      const isMentioned =
        element !== "svg" &&
        /[^\s>] *$/.test(this.text.slice(Math.max(0, start - 2), start).replace(/.*\n/, ""));
      return isMentioned ? undefined : this.#until(new RegExp(`</${element}>`, "g"), end);
    }
    if (opening === "<!--") return this.#until(/-->/g, end);
    if (opening === "{/*") return this.#until(/\*\/ ?\}/g, end);
    if (opening.includes("highlight"))
      return this.#until(/\{% ?endhighlight ?%\}|\{\{[<%] ?\/ ?highlight ?[>%]\}\}/g, end, (code) =>
        this.#block(code),
      );
    if (opening.includes("raw"))
      return this.#until(/\{%-? ?endraw ?-?%\}/g, end, (raw) => this.#setAside(raw));
    return this.#until(/\{%-? ?endcomment ?-?%\}/g, end);
  }

  #setAside(code: string): string {
    return `\uFDD4${this.#code.push(code) - 1}\uFDD5`;
  }

  #block(code: string): string {
    return `\n${this.#setAside(fenced(code.replace(/^\n/, "").trimEnd()))}\n`;
  }

  #until(ending: RegExp, from: number, show = (_inside: string): string => ""): Step | undefined {
    ending.lastIndex = from;
    const match = this.#missing.has(ending.source) ? null : ending.exec(this.text);
    if (match) return { shown: show(this.text.slice(from, match.index)), end: ending.lastIndex };
    this.#missing.add(ending.source);
    return undefined;
  }

  #fenced(lead: string, fence: string, info: string, start: number, bodyStart: number): Step {
    if (info === "mdx-code-block" || (info === "" && fence === this.#unwrapped)) {
      this.#unwrapped = info === "" ? undefined : fence;
      return { shown: "", end: bodyStart };
    }
    let end = this.text.length;
    CLOSING_FENCE.lastIndex = bodyStart;
    for (const { 0: line, 1: before = "", 2: marks = "", index } of this.text.matchAll(CLOSING_FENCE)) {
      if (!marks.startsWith(fence) || before.includes(">") !== lead.includes(">")) continue;
      end = index + line.length;
      break;
    }
    return { shown: lead + this.#setAside(this.text.slice(start + lead.length, end)), end };
  }

  /** Indented lines are code unless a list, a box or a tag above them accounts for it. */
  #indented(start: number): Step | undefined {
    const before = this.text.slice(Math.max(0, start - 1000), start);
    const words = before.trimEnd();
    const isAfterGap = start === 0 || before.slice(words.length).split("\n", 3).length > 2;
    if (this.isMdx || !isAfterGap || !/^[ \t]{1,200}\S/.test(this.text.slice(start, start + 201)))
      return undefined;
    const above = words.slice(words.lastIndexOf("\n") + 1).replaceAll("\t", "    ");
    if (/^ *(?:<|\{[{%]|:::)|>$/.test(above)) return undefined;
    const [, spaces = "", item = "", box] =
      /^( *)(?:([-*+] +|\d+[.)] +)|(!!!|\?\?\?|=== |: |\[\^))?/.exec(above) ?? [];
    const width = spaces.length + (box ? 4 : item.length) + 4;
    const lines = /^([ \t]*)\S.*/gm;
    lines.lastIndex = start;
    let end = start;
    for (const { 0: line, 1: lead = "", index } of this.text.matchAll(lines)) {
      if (lead.replaceAll("\t", "    ").length < width) break;
      end = index + line.length;
    }
    return end > start ? { shown: this.#setAside(this.text.slice(start, end)), end } : undefined;
  }

  #statement(start: number): Step | undefined {
    IMPORT.lastIndex = EXPORT.lastIndex = STATEMENT_END.lastIndex = start;
    const imported = IMPORT.exec(this.text)?.[0];
    // Docusaurus takes .md files for MDX too, but what they import is a component.
    if (imported && (this.isMdx || /^import [{ ]*[A-Z]/.test(imported)))
      return { shown: "", end: IMPORT.lastIndex };
    if (!this.isMdx || !EXPORT.test(this.text)) return undefined;
    return { shown: "", end: STATEMENT_END.exec(this.text)?.index ?? this.text.length };
  }
}

function codeIn(html: string): string {
  return decodeEntities(
    html.replace(/<br ?\/?>/g, "\n").replace(/<\/?(?:code|span|a|b|i|em|strong|var)(?:\s[^<>]*)?>/g, ""),
  );
}
