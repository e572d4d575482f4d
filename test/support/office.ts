// Pieces of Office files, as XML.
import type { Parts } from "../../src/files/archive.js";

const TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

export function partsOf(files: Record<string, string>): Parts {
  return new Map(Object.entries(files).map(([path, xml]) => [path, Buffer.from(xml)]));
}

/** Each link's type is named as its id. */
export function links(targets: Record<string, string>): string {
  const all = Object.entries(targets).map(
    ([id, to]) => `<Relationship Id="${id}" Type="${TYPES}/${id}" Target="${to}"/>`,
  );
  return `<Relationships>${all.join("")}</Relationships>`;
}

export const CHART_FRAME = '<a:graphic><a:graphicData><c:chart r:id="chart"/></a:graphicData></a:graphic>';

export function points(tag: string, values: string[], format?: string): string {
  const all = values.map((value, at) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`).join("");
  const cache = format
    ? `<c:numRef><c:numCache><c:formatCode>${format}</c:formatCode>${all}</c:numCache></c:numRef>`
    : `<c:strRef><c:strCache>${all}</c:strCache></c:strRef>`;
  return `<c:${tag}>${cache}</c:${tag}>`;
}

export function chart(...series: string[]): string {
  return `<c:chartSpace><c:chart>${series.map((one) => `<c:ser>${one}</c:ser>`).join("")}</c:chart></c:chartSpace>`;
}

export const SALES_CHART = chart(
  points("tx", ["销量"]) +
    points("cat", ["一月", "二月"]) +
    points("val", ["4.4000000000000004", "2"], "General"),
);
