import { oneLine } from "../base/text/clip.js";
import type { Parts } from "./archive.js";
import { drawingToText, isDecoration, paragraphsOf } from "./drawing.js";
import { PICTURE_MARK } from "./notation.js";
import { Part } from "./part.js";
import type { Box } from "./pdf/geometry.js";
import { type Reading, Refusal } from "./problem.js";
import { listMarkers } from "./slide-lists.js";
import { inOrderOfPlace, type Shape } from "./slide-order.js";
import { repeated, rowToLine } from "./table.js";
import { childOf, childrenOf, findAll, isTrue, type XmlElement } from "./xml.js";

/** Placeholders that repeat on every slide, such as its number. */
const BOILERPLATE = new Set(["sldNum", "dt", "ftr", "hdr", "sldImg"]);
const TITLES = /^(?:title|ctrTitle)$/;

/** A section for each slide, in the order of the show, with the speaker's notes. */
export function slidesToText(parts: Parts): Reading {
  const show = Part.main(parts, "ppt/presentation.xml");
  if (show === undefined) throw new Refusal("unreadable");
  const sections: string[] = [];
  const unreadPages: number[] = [];
  let hasText = false;
  for (const [at, { attribs }] of childrenOf(childOf(show.root, "sldIdLst")).entries()) {
    const slide = show.linked(attribs.relationship);
    if (slide === undefined) throw new Refusal("unreadable");
    const heading = `# Slide ${at + 1}`;
    if (/^(?:0|false)$/.test(slide.root.attribs.show ?? "")) {
      sections.push(`${heading} (hidden, not read)`);
      continue;
    }
    const titleShape = findAll(slide.root, "sp").find((shape) => TITLES.test(roleOf(shape)));
    const title = titleShape ? oneLine(shapeOf(titleShape, slide).replace(/^- /, "")) : "";
    const body = blocksOf(slide.root, slide, titleShape);
    const isWordless = title === "" && body.every((block) => block === PICTURE_MARK);
    // A scan may also be the slide's background.
    if (isWordless && (body.length > 0 || findAll(slide.root, "blip").length > 0)) unreadPages.push(at + 1);
    const notesPart = slide.linked("notesSlide");
    const notes = notesPart ? blocksOf(notesPart.root, notesPart).join("\n") : "";
    if (notes !== "") body.push(`Speaker notes: ${notes}`);
    if (title === "" && body.length === 0) continue;
    hasText ||= !isWordless || notes !== "";
    sections.push(title === "" ? heading : `${heading}: ${title}`, ...body);
  }
  return { text: hasText ? sections.join("\n\n") : "", unreadPages };
}

function blocksOf(parent: XmlElement, part: Part, title?: XmlElement): string[] {
  const read = (element: XmlElement): string | string[] => {
    const { name } = element;
    // A fallback repeats what stands beside it, for older programs.
    if (element === title || name === "Fallback") return [];
    if (name === "sp" && BOILERPLATE.has(roleOf(element))) return [];
    if (name === "sp" || name === "pic" || name === "contentPart") {
      const isPicture = name !== "sp" || childOf(element, "spPr", "blipFill") !== undefined;
      return shapeOf(element, part) || (isPicture && !isDecoration(element) ? PICTURE_MARK : "");
    }
    if (name === "tbl") return tableOf(element);
    if (name === "graphicData" && !childOf(element, "tbl")) return drawingToText(element, part);
    return blocksOf(element, part, title);
  };
  // A placeholder may have its place from the layout, and then comes first. Pictures often lie under text, and come last.
  const [first, placed, last]: [string[], Shape[], string[]] = [[], [], []];
  for (const element of parent.children) {
    const blocks = [read(element)].flat().filter((block) => block !== "");
    const place = placeOf(element);
    if (!place) first.push(...blocks);
    else if (blocks.every((block) => block === PICTURE_MARK)) last.push(...blocks);
    else placed.push({ ...place, blocks });
  }
  // A template's ornament is often a dozen pictures.
  return [...first, ...inOrderOfPlace(placed), ...last].filter(
    (block, at, all) => block !== PICTURE_MARK || all[at - 1] !== block,
  );
}

function placeOf(element: XmlElement): Box | undefined {
  // An equation's shape is wrapped, and a table has its place outside any properties.
  const shape = childOf(element, "Choice", "sp") ?? element;
  const frame = childOf(childOf(shape, "spPr") ?? childOf(shape, "grpSpPr") ?? shape, "xfrm");
  const { x, y, cx, cy } = { ...childOf(frame, "off")?.attribs, ...childOf(frame, "ext")?.attribs };
  const [left, top] = [Number(x), Number(y)];
  const box = { left, top, right: left + Number(cx), bottom: top + Number(cy) };
  return Number.isFinite(box.right + box.bottom) ? box : undefined;
}

function shapeOf(shape: XmlElement, part: Part): string {
  return paragraphsOf(shape, listMarkers(listStylesOf(shape, part)));
}

/** A placeholder inherits from its like on the slide's layout, then from that on the master, then from the master. */
function listStylesOf(shape: XmlElement, part: Part): (XmlElement | undefined)[] {
  const styleOf = (owner?: XmlElement): XmlElement | undefined => childOf(owner, "txBody", "lstStyle");
  const placeholder = placeholderOf(shape);
  const layout = placeholder && part.linked("slideLayout");
  if (!layout) return [styleOf(shape)];
  const master = layout.linked("slideMaster")?.root;
  const role = TITLES.test(roleOf(shape)) ? "title" : "body";
  const onLayout = findAll(layout.root, "sp").find((each) => {
    const other = placeholderOf(each);
    return other !== undefined && (other.idx ?? "0") === (placeholder.idx ?? "0");
  });
  const onMaster = findAll(master, "sp").find((each) => roleOf(each) === role);
  return [...[shape, onLayout, onMaster].map(styleOf), childOf(master, "txStyles", `${role}Style`)];
}

function placeholderOf(shape: XmlElement): Record<string, string> | undefined {
  return childOf(shape, "nvSpPr", "nvPr", "ph")?.attribs;
}

function roleOf(shape: XmlElement): string {
  return placeholderOf(shape)?.type ?? "";
}

/** The cells that a merge covers are all there, and marked. */
function tableOf(table: XmlElement): string {
  const grid: string[][] = [];
  for (const row of childrenOf(table, "tr")) {
    const texts: string[] = [];
    for (const cell of childrenOf(row, "tc")) {
      if (isTrue(cell.attribs.hMerge)) texts.push(repeated(texts.at(-1) ?? ""));
      else if (isTrue(cell.attribs.vMerge)) texts.push(repeated(grid.at(-1)?.[texts.length] ?? ""));
      else texts.push(paragraphsOf(cell, listMarkers([childOf(cell, "txBody", "lstStyle")])));
    }
    grid.push(texts);
  }
  return grid.map(rowToLine).join("\n");
}
