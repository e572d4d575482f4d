import { defaultTreeAdapter as tree } from "parse5";
import { fenced } from "../base/text/fences.js";
import { mathMlToText } from "./equations.js";
import { HtmlList } from "./html-lists.js";
import { pictureToText } from "./html-pictures.js";
import { type Attributes, attributesOf, type HtmlElement, type HtmlPage, parseHtml } from "./html-tree.js";
import { itemMarker, SCRIPTS_MARK, struck, subscript, superscript, tick, withoutMarks } from "./notation.js";
import { Refusal } from "./problem.js";
import { fromSymbolFont, SYMBOL_FONTS } from "./symbols.js";
import { type Cell, tableToText } from "./table.js";

type Gap = "" | " " | "\n" | "\n\n";

/** Less than this is a notice, a menu or a footer, and not what a page was opened for. */
const MIN_CONTENT_BYTES = 200;
const WAITING =
  /^(?:(?:正在|页面|頁面)?(?:loading|please wait|加载|載入|请稍[候等后]|請稍[候等後])中?|[^\p{L}\p{N}])*$/iu;
const MAX_COLUMN_SPAN = 1000;
const GAPS: readonly Gap[] = ["", " ", "\n", "\n\n"];
const UNSEEN = /^(?:script|style|template|noembed|noframes|svg|nav|iframe|rt|rp|annotation|annotation-xml)$/;
const HEADINGS = /^(?:h[1-6]|title)$/;
const LISTS = /^(?:ul|ol|menu|dir)$/;
const LINES = /^(?:br|li|tr|dt|dd|option)$/;
const BLOCKS =
  /^(?:p|div|h[1-6]|title|pre|dl|table|caption|center|blockquote|section|article|main|aside|header|footer|figure|figcaption|details|summary|address|hr)$/;

/** What a reader would see, with headings, lists and code marked as in Markdown, and a table's row on a line. */
export function htmlToText(html: string): string {
  const page = new Page(parseHtml(html));
  const { text } = page;
  const body = text.replace(page.title, "");
  if (!isShort(body)) return text;
  if (page.scripts.length > 0 && isWaiting(body)) throw new Refusal("needs_scripts");
  // What it does say may be all there is, so it is kept.
  return page.scripts.some(({ src }) => src) ? `${text}\n\n${SCRIPTS_MARK}` : text;
}

/** Like `htmlToText`, with no judgement of whether the page needs scripts. */
export function treeToText(root: HtmlPage): string {
  return new Page(root).text;
}

/** Whether a text says nothing, or only that the page is loading. */
export function isWaiting(text: string): boolean {
  return WAITING.test(text);
}

function isShort(text: string): boolean {
  return Buffer.byteLength(withoutMarks(text)) < MIN_CONTENT_BYTES;
}

/** Builds up text. Where several separators fall between two pieces, the largest is kept. */
class Flow {
  readonly #pieces: string[] = [];
  gapBefore: Gap = "";
  gap: Gap = "";
  marker = "";

  widen(gap: Gap): void {
    if (GAPS.indexOf(gap) > GAPS.indexOf(this.gap)) this.gap = gap;
  }

  write(text: string): void {
    if (text === "") return;
    if (this.#pieces.length === 0) this.gapBefore = this.gap;
    else this.#pieces.push(this.gap);
    this.#pieces.push(this.marker, text);
    this.gap = this.marker = "";
  }

  /** Removes the marker, and returns it if it is a number. */
  takeNumber(): string {
    const { marker } = this;
    this.marker = "";
    return marker.trim() === "-" ? "" : marker;
  }

  /** For an item that is empty, or starts with something that needs lines of its own. */
  writeNumber(): void {
    this.write(this.takeNumber().trimEnd());
  }

  text(): string {
    return this.#pieces.join("");
  }
}

class Page {
  readonly text: string;
  /** The title's line in the text. */
  title = "";
  readonly scripts: Attributes[] = [];
  /** For each open element, what to do when it closes. */
  readonly #open: (() => void)[][] = [];
  #flow = new Flow();
  #isUnseen = false;
  #isPreformatted = false;
  readonly #lists: HtmlList[] = [];
  #rows: Cell[][] | undefined;
  #mathParts: string[] | undefined;

  constructor(root: HtmlPage) {
    // Without recursion, which would overflow the stack at the greatest depth.
    const open = [root.childNodes.values()];
    for (let children = open[0]; children !== undefined; children = open.at(-1)) {
      const node = children.next().value;
      if (node === undefined) {
        open.pop();
        for (const finish of this.#open.pop()?.reverse() ?? []) finish();
      } else if (tree.isTextNode(node)) this.#add(node.value);
      else if (tree.isElementNode(node)) {
        this.#openElement(node, attributesOf(node));
        open.push(node.childNodes.values());
      }
    }
    this.text = this.#flow.text();
  }

  #add(text: string): void {
    if (this.#isUnseen) return;
    if (this.#mathParts) {
      if (text.trim() !== "") this.#mathParts.push(text.trim());
    } else if (this.#isPreformatted) {
      this.#flow.write(text);
    } else {
      if (/^\s/.test(text)) this.#flow.widen(" ");
      this.#flow.write(text.replace(/\s+/g, " ").trim());
      if (/\s$/.test(text)) this.#flow.widen(" ");
    }
  }

  #openElement(element: HtmlElement, attributes: Attributes): void {
    const name = element.tagName;
    this.#open.push([]);
    if (name === "script" && !/json/i.test(attributes.type ?? "")) this.scripts.push(attributes);
    if (this.#isUnseen) return;
    this.#add(pictureToText(element, attributes));
    // KaTeX draws each equation a second time, beside its MathML.
    if (UNSEEN.test(name) || attributes.class === "katex-html") this.#hide();
    else if (name === "noscript") this.#openNoscript();
    else if (name === "math" || this.#mathParts) this.#openMath(name);
    else {
      if (LISTS.test(name)) this.#openList(new HtmlList(element, attributes));
      else this.#openStructure(name, attributes);
      this.#openMarks(name, attributes);
    }
  }

  #atClose(finish: () => void): void {
    this.#open.at(-1)?.push(finish);
  }

  /** Collects the element's text separately, and writes the result of `change`. */
  #rewrite(change: (text: string) => string): void {
    const outer = this.#flow;
    const inner = new Flow();
    this.#flow = inner;
    this.#atClose(() => {
      this.#flow = outer;
      outer.widen(inner.gapBefore);
      outer.write(change(inner.text()));
      outer.widen(inner.gap);
    });
  }

  #hide(): void {
    this.#isUnseen = true;
    this.#atClose(() => {
      this.#isUnseen = false;
    });
  }

  #openStructure(name: string, attributes: Attributes): void {
    const gap = BLOCKS.test(name) ? "\n\n" : LINES.test(name) ? "\n" : "";
    if (name === "pre" || name === "table") this.#flow.writeNumber();
    this.#flow.widen(gap);
    this.#atClose(() => this.#flow.widen(gap));
    if (HEADINGS.test(name)) this.#openHeading(name);
    else if (name === "li") this.#openItem(attributes);
    else if (name === "pre" && !this.#isPreformatted) {
      this.#isPreformatted = true;
      this.#rewrite((text) => {
        this.#isPreformatted = false;
        return fenced(text);
      });
    } else if (name === "table") this.#openTable();
    else if (name === "tr") this.#rows?.push([]);
    else if (name === "td" || name === "th") this.#openCell(attributes);
  }

  /** Mostly a request to switch scripts on, but some forums put the whole thread there. It comes unparsed. */
  #openNoscript(): void {
    const wasPreformatted = this.#isPreformatted;
    this.#isPreformatted = true;
    this.#rewrite((html) => {
      this.#isPreformatted = wasPreformatted;
      const { text } = new Page(parseHtml(html.replace(/<noscript/gi, "<div")));
      return isShort(text) ? "" : text;
    });
  }

  #openHeading(name: string): void {
    const mark = "#".repeat(Number(name[1]) || 1);
    const flow = this.#flow;
    this.#rewrite((text) => {
      if (text === "") return "";
      const line = `${mark} ${flow.takeNumber().trimStart()}${text.replace(/^#+ /gm, "").replace(/\s+/g, " ")}`;
      if (name === "title") this.title = line;
      return line;
    });
  }

  #openList(list: HtmlList): void {
    const gap = this.#lists.length === 0 ? "\n\n" : "\n";
    this.#flow.writeNumber();
    this.#flow.widen(gap);
    this.#lists.push(list);
    this.#atClose(() => {
      this.#lists.pop();
      this.#flow.widen(gap);
    });
  }

  #openItem(attributes: Attributes): void {
    const label = this.#lists.at(-1)?.next(attributes) ?? "-";
    this.#flow.marker = itemMarker(label, Math.max(0, this.#lists.length - 1));
    this.#atClose(() => this.#flow.writeNumber());
  }

  #openMarks(name: string, attributes: Attributes): void {
    const { style = "", type = "", id = "", face, checked, value = "" } = attributes;
    if (/^(?:s|del|strike)$/.test(name) || /text-decoration[^;]*line-through/i.test(style))
      this.#rewrite(struck);
    if (name === "sup" || /vertical-align:\s*super/i.test(style)) this.#rewrite(superscript);
    if (name === "sub" || /vertical-align:\s*sub/i.test(style)) this.#rewrite(subscript);
    // Word's web pages draw bullets and ticks this way.
    const font = /font-family:\s*["']?([^"',;]+)/i.exec(style)?.[1] ?? face ?? "";
    if (SYMBOL_FONTS.test(font))
      this.#rewrite((text) => (text.length === 1 ? fromSymbolFont(text, font) : text));
    if (name !== "input") return;
    // VitePress, MkDocs and Sphinx switch tabs with radio buttons, which are nobody's answer.
    if (type === "radio" && /^(?:tab-|__tabbed_|sd-tab-item-)/.test(id)) this.#add(" ");
    else if (/^(?:checkbox|radio)$/i.test(type)) this.#add(` ${tick(checked !== undefined)} `);
    else if (/^(?:|text|number|date|time|email|tel|url)$/i.test(type)) this.#add(` ${value} `);
  }

  #openTable(): void {
    const outer = this.#rows;
    const rows: Cell[][] = [];
    this.#rows = rows;
    this.#rewrite((caption) => {
      this.#rows = outer;
      return [caption, tableToText(rows)].filter((text) => text !== "").join("\n\n");
    });
  }

  #openCell({ rowspan = "", colspan = "" }: Attributes): void {
    const row = this.#rows?.at(-1);
    const span = (text: string): number => Math.max(1, Number.parseInt(text, 10) || 1);
    this.#rewrite((text) => {
      const columns = Math.min(span(colspan), MAX_COLUMN_SPAN);
      row?.push({ text, rows: rowspan === "0" ? Infinity : span(rowspan), columns });
      return "";
    });
  }

  #openMath(name: string): void {
    const outer = this.#mathParts;
    const parts: string[] = [];
    this.#mathParts = parts;
    this.#atClose(() => {
      this.#mathParts = outer;
      const text = mathMlToText(name, parts);
      if (outer) outer.push(text);
      else this.#flow.write(text);
    });
  }
}
