// A slide lists its shapes from back to front, which says little about the order to read them in.
import { runsOf } from "../base/runs.js";
import type { Box } from "./pdf/geometry.js";
import { isRow, rowToLine } from "./table.js";

export interface Shape extends Box {
  blocks: string[];
}

/** Text seldom fills its box, so boxes may overlap by this share of their size and still stand apart. */
const SLACK = 0.15;

/** From the top, and then from the left. Shapes in a grid are a table, since either way may be the one to read it. */
export function inOrderOfPlace(shapes: readonly Shape[]): string[] {
  const bands = cut(shapes, "top", "bottom");
  if (bands.length === 1) {
    const columns = columnsOf(shapes);
    return columns.length > 1 ? columns.flatMap(inOrderOfPlace) : shapes.flatMap(({ blocks }) => blocks);
  }
  const grids = runsOf(bands, (band, _, above) => {
    const [upper, own, both] = [above.flat(), band, [...above.flat(), ...band]].map(
      (part) => columnsOf(part).length,
    );
    return upper !== 1 && own !== 1 && both === Math.max(upper ?? 0, own ?? 0);
  });
  return grids.flatMap((rows) => {
    const all = rows.flat();
    if (rows.length === 1) return inOrderOfPlace(all);
    const columns = columnsOf(all);
    if (all.some(({ blocks }) => blocks.some(isRow))) return columns.flatMap(inOrderOfPlace);
    const cellsOf = (row: Shape[]): string[] =>
      columns.map((column) => inOrderOfPlace(column.filter((shape) => row.includes(shape))).join(" "));
    return rows.map((row) => rowToLine(cellsOf(row))).join("\n");
  });
}

function columnsOf(shapes: readonly Shape[]): Shape[][] {
  return cut(shapes, "left", "right");
}

/** Parts the shapes wherever a straight line passes between them. Each part keeps their order. */
function cut(shapes: readonly Shape[], start: keyof Box, end: keyof Box): Shape[][] {
  const slack = (box: Box): number => SLACK * (box[end] - box[start]);
  const from = (box: Box): number => box[start] + slack(box);
  const parts = runsOf(
    shapes.toSorted((one, other) => from(one) - from(other)),
    (shape, _, run) => run.some((other) => from(shape) <= other[end] - slack(other)),
  );
  return parts.map((part) => shapes.filter((shape) => part.includes(shape)));
}
