// SheetJS reads a sheet's cells, and leaves out all that lies on top of them.
import { drawingToText, isDecoration, paragraphsOf } from "./drawing.js";
import { PICTURE_MARK } from "./notation.js";
import type { Part } from "./part.js";
import { sheetJs } from "./sheetjs.js";
import { childOf, findAll, isTrue, parseXml } from "./xml.js";

export interface Drawings {
  /** `isValue` if the picture is in the cell, and not over it. Such a cell's saved value is an error. */
  pictures: { row: number; column: number; isValue: boolean }[];
  /** Text boxes, charts and the like, which belong to no cell. */
  floating: string[];
}

export function drawingsOf(sheet: Part | undefined): Drawings {
  const drawings: Drawings = { pictures: [], floating: [] };
  // A sheet may be too large to parse twice. Excel's pictures in cells are values with metadata, `vm`.
  const xml = sheet?.bytes.includes(' vm="') ? sheet.bytes.toString() : "";
  for (const [cell] of xml.matchAll(/<c [^>]*\bvm="[^>]*>(?=<v>#VALUE!)/g)) {
    const { r: row, c: column } = sheetJs().utils.decode_cell(/ r="(\w+)"/.exec(cell)?.[1] ?? "A1");
    drawings.pictures.push({ row, column, isValue: true });
  }
  if (sheet?.bytes.includes("<oleObjects")) drawings.floating.push(PICTURE_MARK);

  const part = sheet?.linked("drawing");
  if (part === undefined) return drawings;
  // A fallback repeats what stands beside it, or only says that it needs a newer Excel.
  for (const anchor of parseXml(part.bytes.toString(), new Set(["Fallback"])).children) {
    if (isTrue(findAll(anchor, "cNvPr")[0]?.attribs.hidden)) continue;
    const hasPicture = findAll(anchor, "pic").some((picture) => !isDecoration(picture));
    const [row, column] = ["row", "col"].map((name) =>
      Number(childOf(findAll(anchor, "from")[0], name)?.text ?? 0),
    );
    if (hasPicture) drawings.pictures.push({ row: row ?? 0, column: column ?? 0, isValue: false });
    const graphics = findAll(anchor, "graphicData").map((graphic) => drawingToText(graphic, part));
    drawings.floating.push(...[paragraphsOf(anchor), ...graphics].filter((text) => text !== ""));
  }
  return drawings;
}
