import { Parser } from "htmlparser2";

/** The parser slows with the square of the depth. */
const MAX_DEPTH = 5000;
const UNSEEN = new Set(["script", "style", "template", "noscript", "svg", "nav", "iframe"]);
const LINES = new Set(["br", "li", "tr", "dt", "dd", "option"]);
const BLOCKS =
  /^(?:p|div|h[1-6]|title|pre|ul|ol|dl|table|caption|blockquote|section|article|main|aside|header|footer|figure|figcaption|details|summary|address|hr)$/;

/** What a reader would see, with headings, lists and code marked as in Markdown, and a table's row on a line. */
export function htmlToText(html: string): string {
  const pieces: string[] = [];
  const depth = { all: 0, unseen: 0, pre: 0, cell: 0, heading: 0 };
  let gap = "";
  let marker = "";
  let isRowStart = true;

  const widenGap = (wanted: string): void => {
    const allowed = depth.cell + depth.heading > 0 ? " " : wanted;
    if (gap !== "\n\n" && (gap !== "\n" || allowed === "\n\n")) gap = allowed;
  };
  const write = (text: string): void => {
    pieces.push(pieces.length === 0 ? "" : gap, marker, text);
    gap = marker = "";
  };
  const breakAt = (name: string): void => {
    if (BLOCKS.test(name)) widenGap("\n\n");
    else if (LINES.has(name)) widenGap("\n");
  };

  const parser = new Parser({
    onopentag(name: string): void {
      if (++depth.all > MAX_DEPTH) throw new RangeError(`Elements are nested over ${MAX_DEPTH} deep.`);
      if (UNSEEN.has(name)) depth.unseen++;
      if (depth.unseen > 0) return;
      // Older pages lay everything out in a table, and their headings still start sections.
      if (isHeading(name)) gap = "\n\n";
      else breakAt(name);
      if (isHeading(name) && depth.heading++ === 0) marker = `${"#".repeat(Number(name[1]) || 1)} `;
      if (name === "li" && depth.heading === 0) marker = "- ";
      if (name === "pre" && depth.pre++ === 0) write("```\n");
      if (name === "tr") isRowStart = true;
      if (name === "td" || name === "th") {
        if (!isRowStart) pieces.push(" |");
        depth.cell++;
        widenGap(" ");
        isRowStart = false;
      }
    },
    ontext(text: string): void {
      if (depth.unseen > 0) return;
      const words = depth.pre > 0 ? text : text.replace(/\s+/g, " ").trim();
      if (depth.pre === 0 && /^\s/.test(text)) widenGap(" ");
      if (words !== "") write(words);
      if (depth.pre === 0 && /\s$/.test(text)) widenGap(" ");
    },
    onclosetag(name: string): void {
      depth.all--;
      if (UNSEEN.has(name)) depth.unseen--;
      if (UNSEEN.has(name) || depth.unseen > 0) return;
      if (name === "pre" && --depth.pre === 0) write("\n```");
      if (name === "td" || name === "th") depth.cell--;
      if (name === "li") marker = "";
      if (isHeading(name) && --depth.heading === 0) [gap, marker] = ["\n\n", ""];
      breakAt(name);
    },
  });
  parser.end(html);
  return pieces.join("");
}

function isHeading(name: string): boolean {
  return /^(?:h[1-6]|title)$/.test(name);
}
