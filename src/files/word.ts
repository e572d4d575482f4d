import { oneLine } from "../base/text/clip.js";
import type { Parts } from "./archive.js";
import { drawingToText, isDecoration } from "./drawing.js";
import { officeMathToText } from "./equations.js";
import { itemMarker, PICTURE_MARK, tick } from "./notation.js";
import { Part } from "./part.js";
import { Refusal } from "./problem.js";
import { type Cell, tableToText } from "./table.js";
import { type Item, WordLists } from "./word-lists.js";
import { charactersOf, type Look, lookOf, type Run, runsToText } from "./word-runs.js";
import { isOn, WordStyles } from "./word-styles.js";
import { childOf, childrenOf, findAll, parseXml, settingOf, type XmlElement } from "./xml.js";

/** Most of a document's elements, and they say nothing. */
const FORMATTING = new Set(
  "b bCs i iCs sz szCs color lang kern spacing shd highlight u ind jc tcW tcBorders tcMar vAlign proofErr".split(
    " ",
  ),
);
/** Earlier versions of the text, pinyin above it, and properties. */
const UNREAD = /^(?:del|moveFrom|rt|pPr|rPr|sdtPr)$/;

interface Block {
  text: string;
  isItem?: boolean;
}

/** What the stories of one document share. */
interface Document {
  styles: WordStyles;
  lists: WordLists;
  /** Returns the mark of the footnote or endnote, whose text will follow the document's. */
  cite(reference: XmlElement): string;
}

/** The text as it would print with its tracked changes accepted, and then its notes. */
export function wordToText(parts: Parts): string {
  const main = Part.main(parts, "word/document.xml");
  const body = childOf(parseXml(main?.bytes.toString() ?? "", FORMATTING), "body");
  if (main === undefined || body === undefined) throw new Refusal("unreadable");
  const styles = new WordStyles(main.linked("styles", "styles.xml")?.root);
  const lists = new WordLists(main.linked("numbering", "numbering.xml")?.root, styles);
  const references: XmlElement[] = [];
  const document: Document = {
    styles,
    lists,
    cite: (reference: XmlElement): string => `[${references.push(reference)}]`,
  };
  const blocks = new Story(document, main).blocksOf(body);

  const [footnotes, endnotes] = ["footnotes", "endnotes"].map((kind) => main.linked(kind, `${kind}.xml`));
  const notes = references.map(({ name, attribs }, at) => {
    const part = name === "footnoteReference" ? footnotes : endnotes;
    const note = part?.root.children.find((each) => each.attribs.id === attribs.id);
    return `- [${at + 1}] ${part && note ? joinBlocks(new Story(document, part).blocksOf(note)) : ""}`;
  });
  return joinBlocks([...blocks, { text: notes.join("\n") }]);
}

function joinBlocks(blocks: readonly Block[]): string {
  return blocks
    .filter(({ text }) => text !== "")
    .map(
      ({ text, isItem }, at, all) => (at === 0 ? "" : isItem && all[at - 1]?.isItem ? "\n" : "\n\n") + text,
    )
    .join("");
}

/** Word's name for one flow of text: the body, a text box or a note. Each counts its lists on its own. */
class Story {
  readonly #count: (properties: XmlElement | undefined) => Item | undefined;
  /** Those of the paragraph that is being read. */
  #runs: Run[] = [];
  /** Text boxes and charts, which follow that paragraph. */
  #floating: Block[] = [];

  constructor(
    private readonly document: Document,
    private readonly part: Part,
  ) {
    this.#count = document.lists.counter();
  }

  blocksOf(parent: XmlElement): Block[] {
    const blocks = contentOf(parent, /^(?:p|tbl|altChunk)$/).flatMap((element): Block[] => {
      if (element.name === "p") return this.#paragraph(element);
      // An altChunk is a whole file of another format.
      return [...this.#flush(), { text: element.name === "tbl" ? this.#table(element) : PICTURE_MARK }];
    });
    return [...blocks, ...this.#flush()];
  }

  #paragraph(paragraph: XmlElement): Block[] {
    const properties = childOf(paragraph, "pPr");
    const styleId = settingOf(properties, "pStyle");
    const inherited = this.#runPropertiesOf(styleId);
    this.#read(paragraph, inherited, {});
    // Where its end was deleted, a paragraph runs on into the next and has no number.
    const end = childOf(properties, "rPr");
    if (childOf(end, "del") ?? childOf(end, "moveFrom")) return [];

    const [{ text } = { text: "" }, ...floating] = this.#flush();
    if (text === "" && childOf(properties, "sectPr")) return floating;
    const { label = "", level = 0 } = this.#count(properties) ?? {};
    // A number with no text is shown too, as in a table's first column.
    if (text === "" && (label === "-" || isOn("vanish", end, ...inherited))) return floating;
    const heading = this.document.styles.headingLevel(styleId);
    if (heading > 0 && text + label !== "") {
      // A section "1.2." is cited as "1.2".
      const number = /^-?$/.test(label) ? "" : itemMarker(label.replace(/(?<=\.\d+)\.$/, ""), 0);
      return [{ text: oneLine(`${"#".repeat(heading)} ${number}${text}`) }, ...floating];
    }
    if (label === "") return [{ text }, ...floating];
    return [{ text: (itemMarker(label, level) + text).trimEnd(), isItem: true }, ...floating];
  }

  /** The text that has been read since the last paragraph's end, and what floats beside it. */
  #flush(): Block[] {
    return [{ text: runsToText(this.#runs.splice(0)) }, ...this.#floating.splice(0)];
  }

  #runPropertiesOf(styleId: string | undefined): (XmlElement | undefined)[] {
    return this.document.styles.chain(styleId).map((style) => childOf(style, "rPr"));
  }

  #read(element: XmlElement, inherited: (XmlElement | undefined)[], outerLook: Look): void {
    if (UNREAD.test(element.name)) return;
    let look = outerLook;
    if (element.name === "r") {
      const own = childOf(element, "rPr");
      look = lookOf([own, ...this.#runPropertiesOf(settingOf(own, "rStyle")), ...inherited]);
    }
    if (look.isHidden) return;
    const characters = charactersOf(element, look);
    const text = characters ?? this.#object(element);
    if (text !== undefined) this.#runs.push({ text, look: characters === undefined ? {} : look });
    else for (const child of shownChildrenOf(element)) this.#read(child, inherited, look);
  }

  /** What stands in the line for a note, an equation or a drawing. Undefined if its children are to be read. */
  #object(element: XmlElement): string | undefined {
    switch (element.name) {
      case "footnoteReference":
      case "endnoteReference":
        return this.document.cite(element);
      case "oMath":
        return officeMathToText(element);
      case "oMathPara":
        return ` ${findAll(element, "oMath").map(officeMathToText).join(" ")} `;
      case "sdt": {
        const box = childOf(element, "sdtPr", "checkbox");
        return box && ` ${tick(isOn("checked", box))} `;
      }
      case "txbxContent":
        this.#floating.push({ text: joinBlocks(new Story(this.document, this.part).blocksOf(element)) });
        return "";
      case "textpath":
        return element.attribs.string ?? "";
      case "inline":
      case "anchor":
        return isDecoration(childOf(element, "docPr")) && findAll(element, "txbxContent").length === 0
          ? ""
          : undefined;
      case "graphicData":
        if (!childOf(element, "chart") && !childOf(element, "relIds")) return undefined;
        this.#floating.push({ text: drawingToText(element, this.part) });
        return "";
      case "imagedata":
        // WPS gives every text box an empty one.
        return element.attribs.relationship || element.attribs.src ? ` ${PICTURE_MARK} ` : "";
      case "blipFill":
      case "object":
      case "contentPart":
        return ` ${PICTURE_MARK} `;
      default:
        return undefined;
    }
  }

  #table(table: XmlElement): string {
    /** For each column, the cell that last began in it. */
    const above: Cell[] = [];
    const kept = contentOf(table, /^tr$/).filter((row) => !childOf(row, "trPr", "del"));
    const rows = kept.map((row) => {
      let column = Number(settingOf(row, "trPr", "gridBefore") ?? 0);
      const cells: Cell[] = column > 0 ? [{ text: "", rows: 1, columns: column }] : [];
      for (const element of contentOf(row, /^tc$/)) {
        const columns = Number(settingOf(element, "tcPr", "gridSpan")) || 1;
        const [upper, left] = [above[column], cells.at(-1)];
        if (upper && continues(element, "vMerge")) upper.rows++;
        else if (left && continues(element, "hMerge")) left.columns += columns;
        else {
          const cell = { text: joinBlocks(this.blocksOf(element)), rows: 1, columns };
          above[column] = cell;
          cells.push(cell);
        }
        column += columns;
      }
      return cells;
    });
    return tableToText(rows);
  }
}

function continues(cell: XmlElement, merge: string): boolean {
  const setting = childOf(cell, "tcPr", merge);
  return setting !== undefined && setting.attribs.val !== "restart";
}

/** The outermost elements with such names, through content controls and whatever else wraps them. */
function contentOf(parent: XmlElement, names: RegExp): XmlElement[] {
  return shownChildrenOf(parent).flatMap((child) => {
    if (names.test(child.name)) return child;
    return UNREAD.test(child.name) ? [] : contentOf(child, names);
  });
}

/** Where a thing is saved in a new form and an old one, only one is read. */
function shownChildrenOf(element: XmlElement): XmlElement[] {
  if (element.name !== "AlternateContent") return element.children;
  const choice = childOf(element, "Choice");
  const isKnown = /^wp[sgc]$/.test(choice?.attribs.Requires ?? "");
  return childrenOf((isKnown ? choice : childOf(element, "Fallback")) ?? choice);
}
