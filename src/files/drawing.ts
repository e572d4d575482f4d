// DrawingML, in which Word, Excel and PowerPoint all keep their pictures, charts, SmartArt and slides' text.
import { officeMathToText } from "./equations.js";
import { PICTURE_MARK, struck, subscript, superscript } from "./notation.js";
import type { Part } from "./part.js";
import { shownNumber } from "./sheetjs.js";
import { rowToLine } from "./table.js";
import { childOf, findAll, isTrue, settingOf, type XmlElement } from "./xml.js";

/** The words of a chart or of SmartArt, which are in a part of their own. For anything else, a picture's mark. */
export function drawingToText(graphicData: XmlElement, part: Part): string {
  const chart = part.linked(childOf(graphicData, "chart")?.attribs.relationship);
  const smartArt = part.linked(childOf(graphicData, "relIds")?.attribs.dm);
  return (chart ? chartOf(chart.root) : paragraphsOf(smartArt?.root)) || PICTURE_MARK;
}

/** Whether its author has marked it as one. */
export function isDecoration(drawing: XmlElement | undefined): boolean {
  return isTrue(findAll(drawing, "decorative")[0]?.attribs.val);
}

/** @param markerOf is called for each paragraph that has text, in order */
export function paragraphsOf(
  element: XmlElement | undefined,
  markerOf: (paragraph: XmlElement) => string = (): string => "",
): string {
  const lines = findAll(element, "p").flatMap((paragraph) => {
    const text = paragraph.children.map(runOf).join("").trim();
    return text === "" ? [] : markerOf(paragraph) + text;
  });
  return lines.join("\n").replaceAll("~~~~", "");
}

function runOf(run: XmlElement): string {
  if (run.name === "br") return "\n";
  const equations = findAll(run, "oMath");
  if (equations.length > 0) return equations.map(officeMathToText).join(" ");
  const text = childOf(run, "t")?.text ?? "";
  const { strike = "noStrike", baseline = "0" } = childOf(run, "rPr")?.attribs ?? {};
  const raised = Number.parseFloat(baseline);
  if (raised !== 0 && text.trim() !== "")
    return text.replace(/\S(?:.*\S)?/, raised > 0 ? superscript : subscript);
  return strike === "noStrike" ? text : struck(text);
}

/** The title, and the figures that were drawn: a column for each series. */
function chartOf(chart: XmlElement): string {
  const date1904 = isTrue(settingOf(chart, "date1904"));
  const axisFormat = childOf(findAll(chart, "dateAx")[0], "numFmt")?.attribs.formatCode;
  const series = findAll(chart, "ser");
  const columns = series.map((one) => pointsOf(childOf(one, "val") ?? childOf(one, "yVal"), date1904));
  const labels = series.map((one) =>
    pointsOf(childOf(one, "cat") ?? childOf(one, "xVal"), date1904, axisFormat),
  );
  const names = series.map((one) => findAll(childOf(one, "tx"), "v")[0]?.text ?? "");
  const title = paragraphsOf(childOf(chart, "chart", "title"));
  if (columns.every(({ size }) => size === 0)) return `${PICTURE_MARK} ${title}`.trim();

  // Series share a row only where they share its label: those of a scatter chart each have their own.
  const rows = new Map<string, string[]>();
  for (const [column, values] of columns.entries()) {
    const ownLabels = labels[column]?.size ? labels[column] : labels[0];
    for (const place of new Set([...(ownLabels?.keys() ?? []), ...values.keys()])) {
      const label = ownLabels?.get(place) ?? "";
      const row = rows.get(`${place} ${label}`) ?? [label, ...names.map(() => "")];
      rows.set(`${place} ${label}`, row.with(column + 1, values.get(place) ?? ""));
    }
  }
  const header = names.some(Boolean) ? [["", ...names]] : [];
  return [title, ...[...header, ...rows.values()].map(rowToLine)].join("\n").trim();
}

/** By their place in the series. */
function pointsOf(
  source: XmlElement | undefined,
  date1904: boolean,
  axisFormat?: string,
): Map<string | undefined, string> {
  const numbers = findAll(source, "numCache")[0] ?? childOf(source, "numLit");
  const format = axisFormat ?? childOf(numbers, "formatCode")?.text ?? "";
  const points = findAll(findAll(source, "lvl")[0] ?? source, "pt").map(
    (point): [string | undefined, string] => {
      const text = childOf(point, "v")?.text ?? "";
      const isNumber = numbers !== undefined && text.trim() !== "" && Number.isFinite(Number(text));
      return [
        point.attribs.idx,
        isNumber ? shownNumber(Number(text), point.attribs.formatCode ?? format, date1904) : text,
      ];
    },
  );
  return new Map(points);
}
